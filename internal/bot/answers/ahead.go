package answers

import (
	"context"
	"errors"
	"time"
)

// aheadDecisions is the number for each position from which most positions come up.
const aheadDecisions = 10

// AskAhead asks the positions that have not come up, if the bot is to make so
// many decisions that most of them will, and needs no more than the time allowed.
// They would otherwise come a few at a time, each at the cost of starting a process.
//
// Only one asker of a table does so. The errors are those of [Asker.Ask].
func (a *Asker) AskAhead(ctx context.Context, decisions float64, allowed time.Duration) error {
	t := a.table
	if !t.claimAhead(decisions, allowed) {
		return nil
	}
	q := &inquiry{Asker: a}
	err := q.ask(ctx, q.missing())
	if err == nil || errors.Is(err, errTooManyStrikes) {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.askedAhead = false
	return err
}

func (t *Table) claimAhead(decisions float64, allowed time.Duration) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	each := t.bot.Pace().Least()
	if t.askedAhead || t.builtin != nil || each == 0 {
		return false
	}
	count := t.holds.Count()
	mostComeUp := decisions >= aheadDecisions*float64(count)
	t.askedAhead = mostComeUp && each <= allowed/time.Duration(max(count-t.known, 1))
	return t.askedAhead
}
