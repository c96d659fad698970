package answers

import (
	"context"
	"time"

	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/view"
)

// In a long tournament the last positions come up one by one, and each may
// cost the start of a process. So a fast bot is asked the rest in bulk.
const (
	// aheadShare is the share of the positions, as one in so many, that must have come up.
	aheadShare = 2
	// aheadTotal is the longest that the rest may take, and aheadEach is one asker's part of it.
	aheadTotal = 2 * time.Second
	aheadEach  = 500 * time.Millisecond
)

// fillAhead asks positions that have not come up, where that pays.
func (a *Asker) fillAhead(ctx context.Context) error {
	for a.table.builtin == nil && a.aheadTime < aheadEach {
		views, began := a.takeAhead(), time.Now()
		if len(views) == 0 {
			return nil
		}
		strike, err := a.askAside(ctx, views...)
		if a.aheadTime += time.Since(began); err != nil {
			return err
		}
		if strike != nil {
			a.table.mu.Lock()
			defer a.table.mu.Unlock()
			a.table.ahead = a.table.holds.End()
			return nil
		}
		if err := a.learn(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (a *Asker) takeAhead() []view.View {
	t := a.table
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ahead == t.holds.End() {
		return nil
	}
	if count := t.holds.Count(); t.known < count/aheadShare || t.timeFor(count-t.known) > aheadTotal {
		return nil
	}
	return a.takeMissing(&t.ahead, largestBatch)
}

// timeFor estimates how long the bot takes over so many views.
func (t *Table) timeFor(views int) time.Duration {
	return time.Duration(min(float64(t.spent)*float64(views)/float64(max(t.timed, 1)), 1<<62))
}

// takeMissing gives at most so many positions that have no answer, from a number
// on, which it advances.
func (a *Asker) takeMissing(next *position.Number, most int) (views []view.View) {
	for t := a.table; *next < t.holds.End() && len(views) < most; *next++ {
		if t.holds.Hold(*next) == position.Unknown && t.holds.Exists(*next) && t.faults[*next] == nil {
			views = append(views, a.simplest(*next))
		}
	}
	return views
}
