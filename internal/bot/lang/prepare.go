package lang

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// Options say how to prepare a bot.
type Options struct {
	// Notice is told of slow builds. It is called from one goroutine at a time, and
	// not after the bot is prepared.
	Notice func(string)
	// Limits are those that the bot will play under. Builds are confined alike.
	Limits process.Limits
	// BuildTime, unless 0, replaces the usual limit on each step of a build.
	BuildTime time.Duration
}

// A Request names the files to prepare, and says how.
type Request struct {
	Layout
	*snapshot.Snapshot
	Options
	// Shown is the bot's path as the user typed it.
	Shown string
	// IsEntry is set for somebody else's bot. It downloads nothing, sees none of the
	// user's own modules, and does not choose its Python.
	IsEntry bool
}

func (r *Request) runner() runner { return runner{r.Limits} }

// hasSource reports whether the bot has a file with one of these extensions.
func (r *Request) hasSource(extensions ...string) bool {
	return slices.ContainsFunc(r.Files, func(f snapshot.File) bool { return slices.Contains(extensions, f.Ext()) })
}

// built says where a bot is, once it is built.
type built struct {
	// dir is the folder that it plays in: the snapshot's, or what a build made of that.
	dir string
	// entry is the file in dir that is run, unless there is a product.
	entry string
	// product is the path of what a compiler made, or "".
	product string
	// libraries are the parts of the compiler's installation that the product may load.
	libraries []string
}

// unbuilt is a bot that plays from its snapshot.
func unbuilt(r *Request) built { return built{dir: r.Dir, entry: r.Entry} }

func (b built) entryPath() string { return filepath.Join(b.dir, b.entry) }

// command runs a tool in the bot's folder, on the line protocol.
func (b built) command(t tool, args ...string) process.Program {
	p := t.command(args...)
	p.Dir = b.dir
	p.Read = append(p.Read, b.dir)
	p.Lines = true
	return p
}

// Prepare builds a bot or finds its interpreter. The error is a [*Failure] if the
// bot is to blame, an [*Unavailable] if this machine is, or the context's.
func Prepare(ctx context.Context, r *Request) (process.Program, error) {
	p, err := buildAndStart(ctx, r)
	switch {
	case ctx.Err() != nil:
		return process.Program{}, ctx.Err()
	case err == nil:
		return p, nil
	case errors.As(err, new(*Failure)), errors.As(err, new(*Unavailable)):
		return process.Program{}, err
	}
	return process.Program{}, Unavailablef("cannot build %s: %v", r.Shown, err)
}

// buildAndStart follows the bot's row of the table. Any error but a [*Failure] is the machine's.
func buildAndStart(ctx context.Context, r *Request) (process.Program, error) {
	l := r.Kind.language()
	if l.start == nil {
		return process.Program{}, Unavailablef("%s is a kind of bot (%q) that this release cannot run", r.Shown, r.Kind)
	}
	if l.build == nil {
		return l.start(ctx, r, unbuilt(r))
	}
	b, err := l.build(ctx, r)
	if err != nil {
		return process.Program{}, err
	}
	return l.start(ctx, r, b)
}
