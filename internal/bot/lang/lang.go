// Package lang knows how a bot in each language is recognised, built and started.
//
// A language is one file, whose function is listed in languages. Whatever a bot
// can influence runs confined, builds included.
package lang

import (
	"context"
	"errors"
	"path/filepath"
	"regexp"
	"time"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// A Kind names a language in stored records, so its text never changes.
type Kind string

// A language is one way to turn a bot's files into a running program.
type language struct {
	kind Kind
	// name is what users call it, or "" if it is no language of source.
	name string

	// A file is recognised by its extension, or else by its first bytes.
	extensions []string
	recognise  func(f *snapshot.File, head []byte) bool
	// compiled is set if all the source in a folder makes one program.
	compiled bool
	// normalized is set if a snapshot holds this source as plain UTF-8. That changes
	// the version of any bot with such a file, so a new language leaves it unset.
	normalized bool
	// claims, if set, reports whether a file makes its folder a bot in this
	// language, whatever scripts lie beside it.
	claims func(f *snapshot.File) bool

	// complete, if set, changes what is copied to the snapshot. See [Layout.Complete].
	complete func(l *Layout, root string, files []snapshot.File, list Lister) ([]snapshot.File, error)
	// versionText, if set, is [Kind.VersionText].
	versionText func(f *snapshot.File) (string, bool)

	prepare func(ctx context.Context, b *Bot) (process.Program, error)

	// The rest is for a bot's shell scripts, which may call on any language.

	// interpreter finds the program for a name that command matches, or for a path to one.
	interpreter  func(ctx context.Context, b *Bot, name string) (tool, error)
	command      *regexp.Regexp
	usualCommand string
	compiler     func(ctx context.Context, b *Bot) (tool, error)
	// beforeScript, if set, readies the folder in which a build script is about to run.
	beforeScript func(dir string) error
	// memoryEnv is the variable that tells the runtime a limit in bytes, where 0 is none.
	memoryEnv func(memory int64) string
}

// languages is in the order in which they are tried.
func languages() []language {
	return []language{golang(), python(), javascript(), cpp(), c(), rust(), java(), jar(), machineCode(), script()}
}

// find returns the first language that matches, or the zero language.
func find(matches func(language) bool) language {
	for _, l := range languages() {
		if matches(l) {
			return l
		}
	}
	return language{}
}

func (k Kind) language() language { return find(func(l language) bool { return l.kind == k }) }

// Language is what users call the kind, or "" for a script or machine code.
func (k Kind) Language() string { return k.language().name }

// Compiled reports whether all of a folder's source of this kind is one program,
// so that no one file of it is the entry point.
func (k Kind) Compiled() bool { return k.language().compiled }

// VersionText returns what stands for a file in the hash that is a bot's version,
// or false if, as for most files, that is its name and content.
func (k Kind) VersionText(f *snapshot.File) (string, bool) {
	if text := k.language().versionText; text != nil {
		return text(f)
	}
	return "", false
}

// A Layout says how a bot's files are run. It is stored with tournaments, so its
// JSON names never change.
type Layout struct {
	Kind Kind `json:"kind"`
	// Entry is the file to run, or "" if all the source is compiled together.
	Entry string `json:"entry,omitempty"`
	// Source is the absolute path that the snapshot was taken of.
	Source string `json:"source,omitempty"`
	// Lone is set if Source is a file.
	Lone bool `json:"lone,omitempty"`
	// Package is the bot's folder within a larger Go module that it draws on.
	Package string `json:"package,omitempty"`
	// Venv is set if Source holds a working Python virtual environment.
	Venv bool `json:"venv,omitempty"`
	// Python is the version in the .python-version that applies to Source.
	Python string `json:"python,omitempty"`
}

// A Lister lists the file or folder at path under a name in the snapshot. It
// follows no link out of root, and fails once the bot is too large.
type Lister func(root, name, path string) ([]snapshot.File, error)

// Complete finishes a layout whose Kind and Entry are chosen. It returns the files
// that belong in the snapshot, given those found at root, the real path of Source.
func (l *Layout) Complete(root string, files []snapshot.File, list Lister, warn func(format string, args ...any)) ([]snapshot.File, error) {
	if !l.Kind.Compiled() {
		l.Venv = !l.Lone && hasVenv(root, warn)
		l.Python = pinnedPython(root)
	}
	if complete := l.Kind.language().complete; complete != nil {
		return complete(l, root, files, list)
	}
	return files, nil
}

// Options say how to prepare a bot.
type Options struct {
	// Notice is told of slow builds and of what the user may not expect. It is called
	// from one goroutine at a time, and not after the bot is prepared.
	Notice func(string)
	// Limits are those that the bot will play under. Builds are confined alike.
	Limits process.Limits
	// BuildTime, unless 0, replaces the usual limit on each step of a build.
	BuildTime time.Duration
}

// A Bot is a snapshot that is about to be prepared.
type Bot struct {
	Layout
	*snapshot.Snapshot
	Options
	// Shown is the bot's path as the user typed it.
	Shown string
	// IsEntry is set for somebody else's bot. That keeps its build from downloading, and
	// the bot to the interpreters on PATH and in the user's version managers.
	IsEntry bool

	dir     string            // the folder that it plays in: the snapshot's, or what a build made of that
	renamed map[string]string // the author's names of the files that a build calls otherwise
}

// Prepare builds a bot or finds its interpreter. The error is a [*Failure] if the
// bot is to blame, an [*Unavailable] if this machine is, or the context's.
func Prepare(ctx context.Context, b *Bot) (process.Program, error) {
	prepare := b.Kind.language().prepare
	if prepare == nil {
		return process.Program{}, Unavailablef("%s is a kind of bot (%q) that this release cannot run", b.Shown, b.Kind)
	}
	b.dir = b.Dir
	p, err := prepare(ctx, b)
	switch {
	case ctx.Err() != nil:
		return process.Program{}, ctx.Err()
	case err == nil || errors.As(err, new(*Failure)) || errors.As(err, new(*Unavailable)):
		return p, err
	}
	return process.Program{}, Unavailablef("cannot build %s: %v", b.Shown, err)
}

func (b *Bot) entryPath() string { return filepath.Join(b.dir, b.Entry) }

// memoryEnv tells the runtimes of these languages the bot's memory limit.
func (b *Bot) memoryEnv(languages ...language) (env []string) {
	for _, l := range languages {
		if l.memoryEnv != nil {
			env = append(env, l.memoryEnv(b.Limits.Memory))
		}
	}
	return env
}

// markEntryExecutable restores the bit that archives and Windows lose.
func markEntryExecutable(l *Layout, _ string, files []snapshot.File, _ Lister) ([]snapshot.File, error) {
	snapshot.Named(files, l.Entry).Exec = true
	return files, nil
}
