package answers

import (
	"context"
	"errors"
)

// survey probes first, so that a bot which depends on more is soon found out. The matches
// come last, so that they also show a bot that changed its mind while the table was filled.
func (q *inquiry) survey(ctx context.Context) error {
	t := q.table
	if q.Strict {
		clear(t.failures) // they are met again, so that the error is the same every time
	}
	if t.trust == surveyed {
		return q.complete(ctx)
	}
	fill := q.fillAndCheck
	q.planned = t.missing() + checkViews(t.holds.Rules)
	if q.Rough {
		fill = q.fill
		q.planned = t.missing() + probeViews
	}
	if err := q.ask(ctx, q.probes()); err != nil {
		return err
	}
	if err := fill(ctx); err != nil {
		return err
	}
	t.trust = surveyed
	t.changed = true
	return nil
}

// fill asks every position that has no answer.
func (q *inquiry) fill(ctx context.Context) error { return q.ask(ctx, q.missing()) }

// fillAndCheck makes the table whole, and bounds what it has missed. It presumes strikes, unless that proves wrong.
func (q *inquiry) fillAndCheck(ctx context.Context) error {
	err := q.fillPresuming(ctx)
	if err == nil {
		err = q.checkAfresh(ctx)
	}
	if err != nil {
		q.dropPresumed()
	}
	if !errors.Is(err, errMispresumed) {
		return err
	}
	if err := q.fill(ctx); err != nil {
		return err
	}
	return q.checkAfresh(ctx)
}

// checkAfresh holds the table against a new process, which shows a bot that draws its lots as it starts.
func (q *inquiry) checkAfresh(ctx context.Context) error {
	if !q.table.bot.IsSteady() {
		q.copy.End()
	}
	return q.checkAgreement(ctx)
}

func (q *inquiry) fillPresuming(ctx context.Context) error {
	if err := q.askInBatches(ctx, q.missing()); err != nil {
		return err
	}
	if err := q.presumeStrikes(ctx); err != nil {
		return err
	}
	return q.askAllAlone(ctx)
}

// errStale means that a bot no longer answers as its table in the cache, which has been dropped.
var errStale = errors.New("its answers have changed since they were asked")

// complete takes up a whole table from the cache, which lacks only its timeouts and lack of memory.
func (q *inquiry) complete(ctx context.Context) error {
	t := q.table
	if t.missing() > 0 {
		if err := q.fill(ctx); err != nil {
			return err
		}
	}
	if !q.Recheck {
		return nil
	}
	err := q.ask(ctx, q.rehearse(0, recheckMatches).addViews)
	if errors.As(err, new(*Dependent)) {
		t.dependent.Store(&Dependent{}) // not proven, so that saving drops the entry
		return errStale
	}
	return err
}
