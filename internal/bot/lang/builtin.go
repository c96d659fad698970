package lang

import (
	"context"
	"errors"
	"os"

	"github.com/dustin/go-humanize"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/role"
)

// Builtin returns the arena's own program as one that plays a built-in bot. The
// error is an [*Unavailable] or the context's.
func Builtin(ctx context.Context, name string, o Options) (process.Program, error) {
	b := &Bot{Options: o, Shown: name}
	if err := b.tryGoRuntime(ctx); err != nil {
		return process.Program{}, err
	}
	return b.ownProgram(name)
}

func (b *Bot) ownProgram(builtin string) (process.Program, error) {
	self, err := os.Executable()
	if err != nil {
		return process.Program{}, Unavailablef("cannot find the arena's own program, which plays %s: %v", b.Shown, err)
	}
	args, env := role.Builtin.Command(builtin)
	return process.Program{Path: self, Args: args, Env: append(env, goMemoryLimit(b.Limits.Memory)), Read: []string{self}, Builtin: true}, nil
}

// tryGoRuntime fails if the memory limit is too low for a Go program that does
// nothing, as the arena's own does when it plays no built-in.
func (b *Bot) tryGoRuntime(ctx context.Context) error {
	const ample = 128 << 20
	if b.Limits.Memory == 0 || b.Limits.Memory >= ample {
		return nil
	}
	p, err := b.ownProgram("")
	if err != nil {
		return err
	}
	err = b.runConfined(ctx, p, b.Limits.Memory)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, new(*runFailure)):
		return Unavailablef("%s is a Go program, and none can start in %s of memory; raise --memory to %dMiB",
			b.Shown, humanize.IBytes(uint64(b.Limits.Memory)), ample>>20)
	}
	return nil // any other failure recurs when the bot is started
}
