package manifest

import (
	"context"
	"errors"
	"fmt"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/process"
)

// Prepare builds the bot or finds its interpreter. The error is a [*lang.Failure] if
// the bot is to blame, an [*lang.Unavailable] if this machine is, or the context's.
func (m Manifest) Prepare(ctx context.Context, o lang.Options) (process.Program, error) {
	if o.Notice == nil {
		o.Notice = func(string) {}
	}
	for _, warning := range m.Record.Warnings {
		o.Notice(fmt.Sprintf("warning: %s: %s", m.Name, warning))
	}
	switch m.Record.Kind {
	case kindBuiltin:
		return lang.Builtin(ctx, m.Record.Entry, o)
	case KindBroken:
		return process.Program{}, &lang.Failure{Reason: "start", Detail: m.Record.Problem}
	}
	p, err := lang.Prepare(ctx, &lang.Request{
		Layout:   m.Record.Layout,
		Snapshot: m.Snapshot,
		Shown:    m.Shown,
		IsEntry:  m.IsEntry(),
		Options:  o,
	})
	p.Options = m.Record.Options.Flags()
	if err == nil {
		m.remember()
	}
	return p, err
}

// LacksModules reports whether a Go bot builds only with modules that it does not carry, and so not as an entry.
func (m Manifest) LacksModules(ctx context.Context, o lang.Options) bool {
	if m.IsEntry() || m.Language() != "go" || !lang.RequiresModules(m.Snapshot.Files) {
		return false
	}
	_, err := m.AsEntry().Prepare(ctx, o)
	if !errors.As(err, new(*lang.Failure)) {
		return false
	}
	_, err = m.Prepare(ctx, o)
	return err == nil
}

// UsesSolver says how the bot imports or links the built-in bots or the solver,
// or returns "". It needs no build.
func (m Manifest) UsesSolver() string {
	switch {
	case m.Builtin:
		return "it is the built-in " + m.Policy()
	case m.Snapshot == nil:
		return ""
	}
	return lang.UsesSolver(m.Snapshot.Files)
}

// IsSteady reports whether the bot's source shows no way to draw lots, so that all its processes are alike.
func (m Manifest) IsSteady() bool {
	return m.Snapshot != nil && lang.IsSteady(m.Record.Layout, m.Snapshot)
}
