package process

import (
	"context"
	"slices"
	"time"
)

// Ask fills in a batch's answers. A fault is one of the answers; the error is
// a *Disqualified, that of Struck, the context's, or a failure of this machine.
//
// A failure in a batch is no verdict. It only causes views to be asked alone, and a view
// that fails then is a fault and a strike. So a bot whose behaviour depends on the view
// alone gets the same faults and strikes however its views are batched.
func (p *Process) Ask(ctx context.Context, batch *Batch) error {
	count := batch.Len()
	batch.Holds = slices.Grow(batch.Holds[:0], count)[:count]
	batch.Faults = batch.Faults[:0]
	batch.Strikes = batch.Strikes[:0]
	for next := 0; next < count; {
		if err := ctx.Err(); err != nil {
			return err
		}
		if batch.Suspect || p.Spec.wary.Load() > 0 {
			if err := p.askAlone(ctx, batch, next); err != nil {
				return err
			}
			next++
			continue
		}
		end, failure, err := p.askPart(ctx, batch, next)
		if failure != nil {
			end, err = p.search(ctx, batch, next, end, failure)
		}
		if err != nil {
			return err
		}
		next = end
	}
	return nil
}

// viewsAfterTimeout are asked alone, so that a bot which often runs out of time
// is waited for once each time, and not in a batch first.
const viewsAfterTimeout = 64

// askAlone judges a view that no batch has asked.
func (p *Process) askAlone(ctx context.Context, batch *Batch, view int) error {
	if err := p.Start(ctx); err != nil {
		return err
	}
	var cause incident
	if p.Spec.wary.Load() > 0 {
		p.Spec.wary.Add(-1)
		cause.reason = Timeout
	}
	_, err := p.judge(ctx, batch, view, &cause)
	return err
}

// askPart asks as many views, from first on, as the bot is known to answer without a long silence.
func (p *Process) askPart(ctx context.Context, batch *Batch, first int) (end int, _ *incident, _ error) {
	most := p.Spec.part.Load()
	if most == 0 || int(most) > batch.Len()-first {
		failure, err := p.try(ctx, batch, first, batch.Len(), false)
		return batch.Len(), failure, err
	}
	end = first + int(most)
	began := time.Now()
	failure, err := p.try(ctx, batch, first, end, false)
	if failure == nil && time.Since(began) < p.Spec.Limits.MoveTime/4 {
		p.Spec.part.CompareAndSwap(most, 2*most)
	}
	return end, failure, err
}

// search looks for the cause of an incident among the views from first to before end, by
// asking them alone. It gives the view from which batches may go on.
func (p *Process) search(ctx context.Context, batch *Batch, first, end int, cause *incident) (next int, _ error) {
	// The cause is seldom further back than the view before that at which it was noticed.
	next = first
	if cause.view-1 > first {
		failure, err := p.try(ctx, batch, first, cause.view-1, true)
		if err != nil {
			return 0, err
		} else if failure == nil {
			next = cause.view - 1
		}
	}
	var spent time.Duration
	found := false
	for from := next; next < end; next++ {
		if err := p.Start(ctx); err != nil {
			return 0, err
		}
		began := time.Now()
		struck, err := p.judge(ctx, batch, next, cause)
		spent += time.Since(began)
		switch {
		case err != nil:
			return 0, err
		case struck:
			found = true // the next view may well fail too
		case found:
			return next + 1, nil
		case cause.reason == Timeout && next >= cause.view && spent > p.Spec.Limits.MoveTime/2:
			// A bot that reads ahead is silent for the sum of its decisions.
			p.Spec.part.Store(int64(next + 1 - from))
			return next + 1, nil
		}
	}
	if !found && p.strikesAnyway(cause) {
		return end, p.strike(batch, cause)
	}
	return end, nil
}

// judge asks one view alone, and reports whether that ended in a strike.
func (p *Process) judge(ctx context.Context, batch *Batch, view int, cause *incident) (struck bool, _ error) {
	used := p.child.used
	failure, err := p.try(ctx, batch, view, view+1, true)
	// A process that has answered other views may have failed for their sake.
	if failure != nil && used && (failure.reason != Timeout || cause.reason != Timeout) {
		earlier := failure
		failure, err = p.try(ctx, batch, view, view+1, true)
		if failure == nil && err == nil && p.strikesAnyway(earlier) {
			return true, p.strike(batch, earlier)
		}
	}
	switch {
	case failure == nil:
		return false, err
	case p.Spec.Program.Builtin:
		return false, p.Spec.builtinFailed(failure.fault().String())
	}
	batch.fail(failure.fault())
	return true, p.strike(batch, failure)
}

// strikesAnyway reports whether an incident is a strike although no view fails alone. Then
// the cause is chance, or something that builds up.
func (p *Process) strikesAnyway(i *incident) bool {
	return i.reason != Timeout && !i.unsure && !p.Spec.Program.Builtin
}

func (p *Process) strike(batch *Batch, failure *incident) error {
	if failure.reason == Timeout {
		p.Spec.wary.Store(viewsAfterTimeout)
	}
	strike := failure.fault()
	batch.Strikes = append(batch.Strikes, strike)
	if p.Struck == nil {
		return nil
	}
	return p.Struck(batch, strike)
}

// try asks for the views from first to before end. After an incident none of their answers
// holds, since a line too many or too few shifts those after it.
func (p *Process) try(ctx context.Context, batch *Batch, first, end int, careful bool) (*incident, error) {
	if err := p.Start(ctx); err != nil {
		return nil, err
	}
	faults := len(batch.Faults)
	at, err := p.child.ask(ctx, p.Core, batch, first, end, careful)
	if err == nil && len(batch.Faults) > faults {
		err = p.child.machineFailure()
	}
	failure, err := p.endAfter(err)
	if failure != nil {
		failure.view = min(at, end-1)
		batch.Faults = batch.Faults[:faults]
	}
	return failure, err
}
