package source

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/dicearena/dicearena/internal/bot/process"
)

// BuiltinArg0 is the argv[0] that makes the arena's own program serve the
// built-in named by its argument.
const BuiltinArg0 = "dicearena-builtin"

// Prepare builds the bot or finds its interpreter. The error is a [*Failure] if
// the bot is to blame, an [*Unavailable] if this machine is, or the context's.
//
// Notice, which may be nil, is told of slow builds and of files that were left
// out. It is called from one goroutine at a time, and not after Prepare returns.
func (e Entrant) Prepare(ctx context.Context, notice func(string)) (process.Program, error) {
	if notice == nil {
		notice = func(string) {}
	}
	for _, warning := range e.origin.Warnings {
		notice(fmt.Sprintf("%s: %s", e.Name, warning))
	}
	switch e.origin.Kind {
	case kindBuiltin:
		self, err := os.Executable()
		if err != nil {
			return process.Program{}, unavailablef("cannot find the arena's own program, which plays %s: %v", e.Name, err)
		}
		return process.Program{Path: self, Args: []string{BuiltinArg0, e.origin.Entry}, Read: []string{self}}, nil
	case kindBroken:
		return process.Program{}, &Failure{"start", e.origin.Problem}
	case kindGo:
		return e.prepareGo(ctx, notice)
	case kindPython:
		return e.prepareScript(ctx, []string{"python3"})
	case kindNode:
		return e.prepareScript(ctx, []string{"node"})
	case kindScript:
		return e.prepareScript(ctx, shebang(readRegular(e.entryPath(), 512)))
	case kindProgram:
		return e.prepareProgram()
	}
	return process.Program{}, unavailablef("%s is a kind of bot (%q) that this release cannot run", e.Name, e.origin.Kind)
}

func (e Entrant) entryPath() string { return filepath.Join(e.snap.dir, e.origin.Entry) }

// program runs a command in the bot's snapshot.
func (e Entrant) program(lines bool, command ...string) process.Program {
	return process.Program{Path: command[0], Args: command, Dir: e.snap.dir, Read: []string{e.snap.dir}, Lines: lines}
}
