package source

import (
	"context"
	"fmt"
	"os"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/role"
)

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
			return process.Program{}, lang.Unavailablef("cannot find the arena's own program, which plays %s: %v", e.Name, err)
		}
		args, env := role.Builtin.Command(e.origin.Entry)
		return process.Program{Path: self, Args: args, Env: env, Read: []string{self}}, nil
	case kindBroken:
		return process.Program{}, &Failure{Reason: "start", Detail: e.origin.Problem}
	}
	p, err := lang.Prepare(ctx, &lang.Bot{Layout: e.origin.Layout, Snapshot: e.snap, Shown: e.shown, Notice: notice})
	p.Options = e.origin.Options.Flags()
	return p, err
}
