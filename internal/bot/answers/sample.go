package answers

import (
	"context"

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
	t := a.table
	t.mu.Lock()
	s := &t.sample
	s.waiting = append(s.waiting, views...)
	views = nil
	due := fewestSampled
	if !a.copy.Running() {
		due = min(max(firstStart, 4*s.checked), mostSampled)
	}
	if len(s.waiting) >= due {
		views, s.waiting, s.checked = s.waiting, nil, s.checked+len(s.waiting)
	}
	if t.refusal() == nil {
		t.holds.SetSample(min(uint32(densestSample)<<min((s.checked+len(s.waiting))/viewsPerHalf, 16), thinnestSample))
	}
	t.mu.Unlock()
	if len(views) == 0 {
		return nil
	}
	_, err := a.check(ctx, views)
	return err
}
