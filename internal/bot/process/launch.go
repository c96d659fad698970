package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/sandbox"
)

func launch(ctx context.Context, spec *Spec) (*child, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c := newChild(spec)
	if spec.open != nil {
		spec.open(c)
		return c, nil
	}
	open := c.openPlugin
	if spec.Lines() {
		open = c.openLines
	}
	err := open(ctx)
	if err == nil {
		return c, nil
	}
	c.kill()
	if ours := c.machineFailure(); ours != nil && ctx.Err() == nil {
		return nil, ours
	}
	failure, failed := errors.AsType[*incident](err)
	unrunnable, cannotRun := errors.AsType[*sandbox.ExecError](err)
	switch {
	case failed && failure.unsure && answersLines(ctx, spec):
		spec.onLines.Store(true)
		return launch(ctx, spec)
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case failed:
		return nil, &Disqualified{Spec: spec, Reason: Start, Detail: withOutput(failure.what, LastLines(c.printed()))}
	case cannotRun:
		return nil, &Disqualified{Spec: spec, Reason: Start, Detail: "it cannot be executed: " + unrunnable.Err.Error()}
	}
	return nil, fmt.Errorf("starting %s: %w", spec.Name, err)
}

// answersLines tries the line protocol on a program that made no handshake. It may use the SDK
// for the rules alone.
func answersLines(ctx context.Context, spec *Spec) bool {
	// A trial of its own keeps what happens here from the bot's record.
	trial := &Spec{Name: spec.Name, Program: spec.Program, Rules: spec.Rules, Limits: spec.Limits}
	trial.Program.Lines = true
	p := trial.New()
	defer p.End()
	return p.Start(ctx) == nil && p.child.warm
}

// start runs the program. What it prints goes to c.output, unless s has a Stdout.
func (c *child) start(s sandbox.Spec, handshake chan<- string) (*sandbox.Process, error) {
	program := c.spec.Program
	limits := c.spec.Limits
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer w.Close()
	c.output = drain(r, handshake, c.spec.Log)
	s.Stderr = w
	if s.Stdout == nil {
		s.Stdout = w
	}
	s.Path = program.Path
	s.Args = slices.Concat(program.Args, program.Options)
	s.Dir = program.Dir
	s.Env = append(s.Env, program.Env...)
	s.Read = slices.Concat(program.Read, limits.AllowRead)
	s.Builtin = program.Builtin
	s.Memory = limits.Memory
	s.Mode = limits.Sandbox
	started, err := sandbox.Start(s)
	if err != nil {
		return nil, err
	}
	c.group = started
	c.clock = newClock(started, limits)
	c.output.hideDirs(started.Dir(), program.Dir)
	return started, nil
}
