package process

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
)

// startTries is for a bot that has started before, and so may again.
const startTries = 3

// A Process is a bot's program: started when it is needed, and again after it
// fails. It is for one goroutine at a time.
type Process struct {
	Spec *Spec
	// Struck, if set, is told of each strike. Its error ends Ask.
	Struck func(*Batch, Fault) error
	// InARow counts the strikes since the last answer.
	InARow int
	// Failures counts the restarts. Any goroutine may read it.
	Failures atomic.Int64

	child  *child
	output string // of the child before
}

// An incident is a failure that costs a bot its process.
type incident struct {
	reason, what string
	// shifted means that no answer of the batch can be trusted.
	shifted bool
	view    int // at which it was noticed
	output  string
}

func (i *incident) Error() string { return i.what }

// New gives a process of the bot, which must be ended.
func (s *Spec) New() *Process { return &Process{Spec: s} }

// End ends the program. The next Ask would start it again.
func (p *Process) End() {
	if p.child != nil {
		p.child.kill()
		p.output, p.child = p.child.output.String(), nil
	}
}

// Output is the last 64 KiB that the latest process has printed. It is sure to
// be complete after End.
func (p *Process) Output() string {
	if p.child == nil {
		return p.output
	}
	p.child.output.catchUp()
	return p.child.output.String()
}

// Ask fills in a batch's answers. A fault is one of the answers; the error is
// a *Disqualified, that of Struck, the context's, or a failure of this machine.
func (p *Process) Ask(ctx context.Context, batch *Batch) error {
	count := batch.Len()
	batch.Holds = slices.Grow(batch.Holds[:0], count)[:count]
	batch.Faults, batch.Strikes = batch.Faults[:0], batch.Strikes[:0]
	if count == 0 {
		return nil
	}
	answered, first, err := p.try(ctx, batch, 0, count, false)
	if first == nil || err != nil {
		return err
	}
	if !first.shifted {
		if err := p.strike(batch, first); err != nil {
			return err
		}
	}
	// A stray line may be noticed some views after its own, so its strike waits
	// for the repeat, which tells the position.
	if err := p.askSingly(ctx, batch, answered, first.shifted); err != nil || len(batch.Strikes) > 0 {
		return err
	}
	return p.strike(batch, first)
}

// askSingly finds the views that fail again after an incident.
func (p *Process) askSingly(ctx context.Context, batch *Batch, from int, careful bool) error {
	struck := len(batch.Strikes) > 0 // the next failure is the repeat of one that has its strike
	retrying := false
	for view := from; view < batch.Len(); {
		fresh := p.child == nil
		_, failure, err := p.try(ctx, batch, view, view+1, careful)
		if err != nil {
			return err
		}
		if failure == nil {
			struck, retrying = struck && !retrying, false
			view++
			continue
		}
		careful = careful || failure.shifted
		if !struck {
			if err := p.strike(batch, failure); err != nil {
				return err
			}
		}
		// A process that has answered other views may have failed for their
		// sake, so unless this is a sure repeat the view gets a fresh one.
		if !fresh && (!struck || failure.shifted) {
			struck, retrying = true, true
			continue
		}
		batch.fail(Fault{view, failure.reason, failure.what, failure.output})
		struck, retrying = false, false
		view++
	}
	return nil
}

// try asks for the views from first to before end, and says how far the answers hold.
func (p *Process) try(ctx context.Context, batch *Batch, first, end int, careful bool) (int, *incident, error) {
	if err := p.Start(ctx); err != nil {
		return first, nil, err
	}
	answered, err := p.child.ask(ctx, batch, first, end, careful)
	var failure *incident
	if err != nil && !errors.As(err, &failure) {
		p.End()
		return first, nil, err
	}
	if failure != nil {
		p.End()
		p.Failures.Add(1)
		failure.view, failure.output = min(answered, end-1), lastLines(p.output)
		if failure.shifted {
			answered = first
		}
		batch.forget(answered)
		if failure.reason == Timeout && !p.Spec.started.Load() {
			return first, nil, &Disqualified{p.Spec, Start, withOutput(failure.what, failure.output)}
		}
	}
	if answered > first {
		p.InARow = 0
	}
	return answered, failure, nil
}

func (p *Process) strike(batch *Batch, failure *incident) error {
	strike := Fault{failure.view, failure.reason, failure.what, failure.output}
	batch.Strikes = append(batch.Strikes, strike)
	if p.InARow++; p.Struck == nil {
		return nil
	}
	return p.Struck(batch, strike)
}

// Start starts a process if there is none. Ask does that too.
func (p *Process) Start(ctx context.Context) error {
	for try := 1; p.child == nil; try++ {
		var err error
		var out *Disqualified
		if p.child, err = launch(ctx, p.Spec); err != nil && (!errors.As(err, &out) || !p.Spec.started.Load() || try == startTries) {
			return err
		}
	}
	return nil
}

// Running reports whether the program has been started, and not ended since.
func (p *Process) Running() bool { return p.child != nil }
