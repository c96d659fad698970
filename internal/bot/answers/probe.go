package answers

import (
	"context"
	"time"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/view"
)

const (
	// usualProbes is how many views are asked whose position has been asked in another.
	usualProbes = 1 << 13
	// leastProbes is how many a bot gets however slow it is.
	leastProbes = 24
	// viewsEach is how many of those views a position gets.
	viewsEach = 4
	// probeStrikes is the number of strikes at which a probe ends early.
	probeStrikes = 3
	largestBatch = 1 << 12
)

// probe asks positions in their simplest view and in others, until it has asked
// so many of the others or the bot has taken the time allowed.
func (a *Asker) probe(ctx context.Context, count int, allowed time.Duration) error {
	t := a.table
	var avoided []uint8 // hands that cost the bot its process, which is slow to find out
	var views []view.View
	for done := 0; done < count && len(avoided) < probeStrikes && (done < leastProbes || t.spent < allowed); {
		if len(views) == 0 {
			views = a.drawProbes(views, min(max(done, viewsEach), largestBatch, count-done))
		}
		views = without(views, avoided)
		strike, err := a.check(ctx, views)
		if err != nil {
			return err
		}
		if strike != nil {
			avoided = append(avoided, views[strike.View].Own().Hand)
			continue
		}
		done = done + len(views)*viewsEach/(viewsEach+1)
		views = views[:0]
		t.probes = done
		t.changed = true
	}
	return nil
}

// drawProbes appends so many varied views, and before them the simplest view of each of their positions.
func (a *Asker) drawProbes(views []view.View, count int) []view.View {
	x := a.table.holds.Index
	for range (count + viewsEach - 1) / viewsEach {
		views = append(views, a.simplest(x.Draw(a.random)))
	}
	for range viewsEach {
		for _, v := range views[:(count+viewsEach-1)/viewsEach] {
			views = append(views, x.Vary(v, a.random))
		}
	}
	return views
}

func (a *Asker) simplest(n position.Number) view.View {
	v := a.table.holds.View(n)
	v.Seed = position.NewSeed(a.random)
	return v
}

// check asks views aside, and holds the answers against the table. After a
// strike it does that only for the view that struck, which it gives.
func (a *Asker) check(ctx context.Context, views []view.View) (*process.ViewFault, error) {
	strike, err := a.askAside(ctx, views...)
	if err != nil {
		return nil, err
	}
	if strike == nil {
		return nil, a.learn(ctx)
	}
	// The position's simplest view tells whether the position is to blame.
	struck := views[strike.View]
	n := a.table.holds.Of(&struck)
	if _, ok := a.table.settled(n); !ok {
		if again, err := a.askAside(ctx, a.simplest(n)); again != nil || err != nil {
			return strike, err
		}
		if err := a.learn(ctx); err != nil {
			return nil, err
		}
	}
	a.pack([]view.View{struck})
	if err := a.exchange(ctx, nil); err != nil {
		return nil, err
	}
	if a.sent.Holds[0] != process.Failed {
		return nil, a.table.refuse(unrepeated(&a.sent, process.ViewFault{Reason: strike.Reason, What: strike.What}))
	}
	return strike, a.learn(ctx)
}
