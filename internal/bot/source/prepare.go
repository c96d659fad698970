package source

import (
	"context"
	"fmt"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/process"
)

// Options say how to prepare a bot.
type Options = lang.Options

// Prepare builds the bot or finds its interpreter. The error is a [*Failure] if
// the bot is to blame, an [*Unavailable] if this machine is, or the context's.
func (e Entrant) Prepare(ctx context.Context, o Options) (process.Program, error) {
	if o.Notice == nil {
		o.Notice = func(string) {}
	}
	for _, warning := range e.origin.Warnings {
		o.Notice(fmt.Sprintf("warning: %s: %s", e.Name, warning))
	}
	switch e.origin.Kind {
	case kindBuiltin:
		return lang.Builtin(ctx, e.origin.Entry, o)
	case kindBroken:
		return process.Program{}, &Failure{Reason: "start", Detail: e.origin.Problem}
	}
	p, err := lang.Prepare(ctx, &lang.Bot{Layout: e.origin.Layout, Snapshot: e.snap, Shown: e.shown, Options: o})
	p.Options = e.origin.Options.Flags()
	if err == nil {
		e.remember()
	}
	return p, err
}

// UsesSolver says how the bot imports or links the built-in bots or the solver,
// or returns "". It needs no build.
func (e Entrant) UsesSolver() string {
	switch {
	case e.Builtin:
		return "it is the built-in " + e.Policy()
	case e.snap == nil:
		return ""
	}
	return lang.UsesSolver(e.snap.Files)
}
