package answers

import (
	"context"
	"errors"

	"github.com/dicearena/dicearena/internal/game/view"
)

// The sample is one real view in densestSample at first, and thins out as the
// bot goes on agreeing with its table, to one in thinnestSample.
const (
	densestSample  = 16
	thinnestSample = 1024
	viewsPerHalf   = 192 // the sample is halved after each so many
)

// Sampled views are asked together: once there are this many if the asker's
// process is running, and otherwise once they are worth a start.
const (
	fewestSampled = 16
	firstStart    = 256 // and later ones wait for more, up to mostSampled
	mostSampled   = 2048
)

// A sample is real views that were answered from the table.
type sample struct {
	waiting []view.View
	checked int
}

// checkSample adds views to the sample, and puts it to the bot when that is due.
func (a *Asker) checkSample(ctx context.Context, views []view.View) error {
	if len(views) == 0 {
		return nil
	}
	due := a.table.addToSample(views, a.copy.Running())
	if len(due) == 0 {
		return nil
	}
	q := &inquiry{Asker: a}
	err := q.ask(ctx, q.listed(due))
	if errors.Is(err, errTooManyStrikes) {
		return nil // they count when they come up in a match
	}
	return err
}

// addToSample gives the views that are due to be asked, if any.
func (t *Table) addToSample(views []view.View, running bool) (due []view.View) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := &t.sample
	s.waiting = append(s.waiting, views...)
	if t.refusal() == nil {
		halvings := min((s.checked+len(s.waiting))/viewsPerHalf, 16)
		t.holds.SetSample(min(uint32(densestSample)<<halvings, thinnestSample))
	}
	enough := fewestSampled
	if !running {
		enough = min(max(firstStart, 4*s.checked), mostSampled)
	}
	if len(s.waiting) < enough {
		return nil
	}
	due = s.waiting
	s.waiting = nil
	s.checked += len(due)
	return due
}
