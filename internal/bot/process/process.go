package process

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
)

// startTries is for a bot that has started before, and so may again.
const startTries = 3

// A Process is a bot's program: started when it is needed, and again after it
// fails. It is for one goroutine at a time.
type Process struct {
	Spec *Spec
	// Struck, if set, is told of each strike, once the batch has it. Its error ends Ask.
	Struck func(*Batch, ViewFault) error
	// Core, if set, is that of the goroutine that asks.
	Core *Core
	// Failures counts the restarts. Any goroutine may read it.
	Failures atomic.Int64

	child   *child
	printed string // for the last view of the child before
}

// New gives a process of the bot, which must be ended.
func (s *Spec) New() *Process { return &Process{Spec: s} }

// Start starts a process if there is none, and warms it up. Ask does that too.
func (p *Process) Start(ctx context.Context) error {
	for p.child == nil {
		err := p.launch(ctx)
		if err == nil {
			err = p.warmUp(ctx)
		}
		if out, ok := errors.AsType[*Disqualified](err); ok && out.Reason == Start && len(p.Spec.Program.Options) > 0 {
			out.Detail += "\nit was started with the options " + strings.Join(p.Spec.Program.Options, " ")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Process) launch(ctx context.Context) (err error) {
	for try := 1; ; try++ {
		p.child, err = launch(ctx, p.Spec)
		out, ok := errors.AsType[*Disqualified](err)
		switch {
		case ok && p.Spec.Program.Builtin:
			return p.Spec.builtinFailed(out.Detail)
		case !ok || !p.Spec.Started() || try == startTries:
			return err
		}
	}
}

// Running reports whether the program has been started, and not ended since.
func (p *Process) Running() bool { return p.child != nil }

// End ends the program. The next Ask would start it again.
func (p *Process) End() {
	if p.child != nil {
		p.child.kill()
		p.printed = p.child.printed()
		p.child = nil
	}
}

// Output is what the bot printed while it decided, after an Ask of a single view: the
// last 64 KiB of that.
func (p *Process) Output() string {
	if p.child == nil {
		return p.printed
	}
	return p.child.printed()
}

// endAfter ends the process after an error of its child. It gives the incident, if the bot
// is to blame, or else the error.
func (p *Process) endAfter(err error) (*incident, error) {
	if err == nil {
		return nil, nil
	}
	ended := p.child
	p.End()
	failure, ok := errors.AsType[*incident](err)
	if !ok {
		return nil, err
	}
	if err := ended.machineFailure(); err != nil {
		return nil, err
	}
	p.Failures.Add(1)
	failure.output = LastLines(p.printed)
	return failure, nil
}
