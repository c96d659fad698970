package process

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"
)

const (
	strikesInARow = 10
	// startTries is for a bot that has started before, and so may again.
	startTries = 3
)

// A Bot is one copy of a bot: a process that is started when it is needed and
// replaced when it fails. It is for one goroutine at a time.
type Bot struct {
	Spec *Spec
	// Failures counts the processes lost to faults. Any goroutine may read it.
	Failures atomic.Int64

	process *process
	output  string // of the process before
	inARow  int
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

// New gives a copy of the bot, which must be closed.
func (s *Spec) New() *Bot { return &Bot{Spec: s} }

// Close ends the bot's process. The next Ask would start another.
func (b *Bot) Close() {
	if b.process != nil {
		b.process.kill()
		b.output, b.process = b.process.output.String(), nil
	}
}

// Output is the last 64 KiB that the latest process has printed. It is sure to
// be complete after Close.
func (b *Bot) Output() string {
	if b.process == nil {
		return b.output
	}
	b.process.output.catchUp()
	return b.process.output.String()
}

// Ask fills in a batch's answers. A fault is one of the answers; the error is
// a *Disqualified, the context's, or a failure of this machine.
func (b *Bot) Ask(ctx context.Context, batch *Batch) error {
	count := batch.Len()
	batch.Holds = slices.Grow(batch.Holds[:0], count)[:count]
	batch.Faults, batch.Strikes = batch.Faults[:0], batch.Strikes[:0]
	if count == 0 {
		return nil
	}
	answered, first, err := b.try(ctx, batch, 0, count, false)
	if first == nil || err != nil {
		return err
	}
	if !first.shifted {
		if err := b.strike(batch, first); err != nil {
			return err
		}
	}
	// A stray line may be noticed some views after its own, so its strike waits
	// for the repeat, which tells the position.
	if err := b.askSingly(ctx, batch, answered, first.shifted); err != nil || len(batch.Strikes) > 0 {
		return err
	}
	return b.strike(batch, first)
}

// askSingly finds the views that fail again after an incident.
func (b *Bot) askSingly(ctx context.Context, batch *Batch, from int, careful bool) error {
	struck := len(batch.Strikes) > 0 // the next failure is the repeat of one that has its strike
	retrying := false
	for view := from; view < batch.Len(); {
		fresh := b.process == nil
		_, failure, err := b.try(ctx, batch, view, view+1, careful)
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
			if err := b.strike(batch, failure); err != nil {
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
func (b *Bot) try(ctx context.Context, batch *Batch, first, end int, careful bool) (int, *incident, error) {
	if err := b.Start(ctx); err != nil {
		return first, nil, err
	}
	answered, err := b.process.ask(ctx, batch, first, end, careful)
	var failure *incident
	if err != nil && !errors.As(err, &failure) {
		b.Close()
		return first, nil, err
	}
	if failure != nil {
		b.Close()
		b.Failures.Add(1)
		failure.view, failure.output = min(answered, end-1), lastLines(b.output)
		if failure.shifted {
			answered = first
		}
		batch.forget(answered)
		if failure.reason == Timeout && !b.Spec.started.Load() {
			return first, nil, &Disqualified{b.Spec, Start, withOutput(failure.what, failure.output)}
		}
	}
	if answered > first {
		b.inARow = 0
	}
	return answered, failure, nil
}

func (b *Bot) strike(batch *Batch, failure *incident) error {
	batch.Strikes = append(batch.Strikes, failure.view)
	batch.LastStrike = Fault{failure.view, failure.reason, failure.what, failure.output}
	b.inARow++
	reason, limit := failure.reason, b.Spec.StrikeLimit
	detail := batch.Detail(batch.LastStrike)
	b.Spec.LastStrike.Store(&Disqualified{b.Spec, reason, detail})
	var why string
	switch strikes := b.Spec.Strikes.Add(1); {
	case reason == Crash && !b.Spec.started.Load() && b.inARow >= strikesInARow:
		return &Disqualified{b.Spec, Start, withOutput("it never answered: "+failure.what, failure.output)}
	case b.inARow >= strikesInARow:
		why = fmt.Sprintf("a strike on %d views in a row", strikesInARow)
	case limit > 0 && strikes > limit:
		why = TooManyStrikes(limit)
	default:
		return nil
	}
	return &Disqualified{b.Spec, reason, why + ", the last " + detail}
}

// Start starts a process if there is none. Ask does that too.
func (b *Bot) Start(ctx context.Context) error {
	for try := 1; b.process == nil; try++ {
		var err error
		var out *Disqualified
		if b.process, err = launch(ctx, b.Spec); err != nil && (!errors.As(err, &out) || !b.Spec.started.Load() || try == startTries) {
			return err
		}
	}
	return nil
}

// seconds prints a time as a flag would give it.
func seconds(d time.Duration) string { return d.Round(time.Millisecond).String() }

// Forgive forgets the strikes in a row that this copy has earned.
func (b *Bot) Forgive() { b.inARow = 0 }
