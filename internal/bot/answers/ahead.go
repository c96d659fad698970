package answers

import (
	"context"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/view"
)

const (
	// aheadDecisions is the number for each position from which most positions come up.
	aheadDecisions = 10
	// mostFaults bounds those that are kept of positions which have not come up.
	mostFaults = 1 << 12
)

// AskAhead asks the positions that have not come up, if the bot is to make so
// many decisions that most of them will, and needs no more than the time allowed.
// They would otherwise come a few at a time, each at the cost of starting a process.
//
// Only one asker of a table does so. The errors are those of [Asker.Ask].
func (a *Asker) AskAhead(ctx context.Context, decisions float64, allowed time.Duration) (err error) {
	t := a.table
	if !t.claimAhead(decisions, allowed) {
		return nil
	}
	defer func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.askedAhead = err == nil
	}()
	var avoided []uint8 // hands that cost the bot its process
	for next := position.Number(0); next < t.holds.End() && len(avoided) < probeStrikes; {
		from := next
		views, faults := a.takeMissing(&next, t.viewsAtOnce())
		if faults > mostFaults {
			break
		}
		views = without(views, avoided)
		if len(views) == 0 {
			continue
		}
		strike, err := a.askAside(ctx, views...)
		if strike != nil {
			avoided = append(avoided, views[strike.View].Own().Hand)
			next = from
		} else if err == nil {
			err = a.learn(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *Table) claimAhead(decisions float64, allowed time.Duration) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.askedAhead || t.builtin != nil || t.fastest == 0 {
		return false
	}
	count := t.holds.Count()
	t.askedAhead = decisions >= aheadDecisions*float64(count) && t.fastest <= allowed/time.Duration(max(count-t.known, 1))
	return t.askedAhead
}

// without drops the views of some hands.
func without(views []view.View, hands []uint8) []view.View {
	return slices.DeleteFunc(views, func(v view.View) bool { return slices.Contains(hands, v.Own().Hand) })
}

// takeMissing gives at most so many positions that have no answer, from a number
// on, which it advances. It also counts the positions that fail.
func (a *Asker) takeMissing(next *position.Number, most int) (views []view.View, faults int) {
	t := a.table
	t.mu.Lock()
	defer t.mu.Unlock()
	for ; *next < t.holds.End() && len(views) < most; *next++ {
		if t.holds.Hold(*next) == position.Unknown && t.holds.Exists(*next) && t.faults[*next] == nil {
			views = append(views, a.simplest(*next))
		}
	}
	return views, len(t.faults)
}
