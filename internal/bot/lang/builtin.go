package lang

import (
	"context"
	"os"

	"github.com/dustin/go-humanize"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/role"
)

// Builtin returns the arena's own program as one that plays a built-in bot. The
// error is an [*Unavailable] or the context's.
func Builtin(ctx context.Context, name string, o Options) (process.Program, error) {
	if err := tryGoRuntime(ctx, name, o.Limits); err != nil {
		return process.Program{}, err
	}
	return ownProgram(name, o.Limits)
}

// ownProgram plays a built-in. With "" for a name it ends at once.
func ownProgram(builtin string, limits process.Limits) (process.Program, error) {
	self, err := os.Executable()
	if err != nil {
		return process.Program{}, Unavailablef("cannot find the arena's own program, which plays the built-in bots: %v", err)
	}
	args, env := role.Builtin.Command(builtin)
	env = append(env, goMemoryLimit(limits.Memory))
	return process.Program{Path: self, Args: args, Env: env, Read: []string{self}, Builtin: true}, nil
}

// tryGoRuntime fails if the memory limit is too low for a Go program that does nothing.
func tryGoRuntime(ctx context.Context, shown string, limits process.Limits) error {
	const ample = 128 << 20
	if limits.Memory == 0 || limits.Memory >= ample {
		return nil
	}
	idle, err := ownProgram("", limits)
	if err != nil {
		return err
	}
	_, err = runner{limits}.run(ctx, idle)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case isRunFailure(err):
		return Unavailablef("%s is a Go program, and none can start in %s of memory; raise --memory to %dMiB",
			shown, humanize.IBytes(uint64(limits.Memory)), ample>>20)
	}
	return nil // any other failure recurs when the bot is started
}
