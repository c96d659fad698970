package answers

import (
	"math/rand/v2"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/view"
)

// questions are a batch for the bot, with the position of each view.
type questions struct {
	process.Batch
	positions []position.Number
}

func (q *questions) reset(rules hand.Rules) {
	q.Reset(rules)
	q.positions = q.positions[:0]
}

func (q *questions) add(n position.Number, v *view.View) {
	q.Add(v)
	q.positions = append(q.positions, n)
}

// answer gives that to one view, once the batch is answered.
func (q *questions) answer(i int) answer {
	a := answer{hold: q.Holds[i]}
	if a.hold != process.Failed {
		return a
	}
	at, _ := slices.BinarySearchFunc(q.Faults, i, func(f process.ViewFault, view int) int { return f.View - view })
	a.ViewFault = q.Faults[at]
	a.Struck = slices.ContainsFunc(q.Strikes, func(f process.ViewFault) bool { return f.View == i })
	return a
}

// A source chooses views to ask. Each call passes about so many of them to [inquiry.add],
// and the answers are in the table by the next. It ends by passing none.
type source func(most int)

// newRandom gives the same draws every time, so that a bot always gets the same questions.
func newRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 0)) }

// simplest gives the view from which the table takes a position's answer, if no match has given one.
func (a *Asker) simplest(n position.Number) view.View {
	v := a.table.holds.View(n)
	v.Seed = position.NewSeed(a.random)
	return v
}

const (
	// probeViews is how many views are asked whose position has been asked in its simplest.
	probeViews = 1 << 12
	// viewsEach is how many of those a position gets.
	viewsEach = 4
)

// probes are views that real matches seldom reach, and bots often look for. They
// begin with a few, which are enough to find out most bots that depend on more.
func (q *inquiry) probes() source {
	x := q.table.holds.Index
	random := newRandom() // their own, so that a strike changes none of them
	done := 0
	return func(most int) {
		count := min(most, 4*done+1, probeViews-done)
		for end := done + count; done < end; done += viewsEach {
			n := x.Draw(random)
			simplest := x.View(n)
			simplest.Seed = position.NewSeed(random)
			q.add(n, &simplest)
			for range viewsEach {
				varied := x.Vary(simplest, random)
				q.add(n, &varied)
			}
		}
	}
}

// missing are the positions that have no answer.
func (q *inquiry) missing() source {
	t := q.table
	var next position.Number
	var views []view.View
	return func(most int) {
		t.mu.Lock()
		defer t.mu.Unlock()
		q.sent.Terse = len(t.failures) >= mostWorded
		for end := q.added + most; q.added < end && next < t.holds.End(); {
			row := next.Row()
			views, next = q.missingInRow(views[:0], next, end-q.added)
			for i := range views {
				q.add(row+position.Number(views[i].Own().Hand), &views[i])
			}
		}
	}
}

// missingInRow appends up to so many simplest views, of the hands from a position's on, and gives the
// position to go on from. They are all made before any is read, which is twice as fast as one by one.
func (q *inquiry) missingInRow(views []view.View, from position.Number, most int) ([]view.View, position.Number) {
	t := q.table
	row := from.Row()
	if !t.holds.Exists(row) {
		return views, row + position.NextRoll
	}
	shared := t.holds.View(row)
	seed := q.random.Uint64()
	for n := from; n.Hand() < hand.Count; n++ {
		if len(views) == most {
			return views, n
		}
		if t.holds.Hold(n) != position.Unknown || t.failsIn(n) {
			continue
		}
		views = append(views, shared)
		v := &views[len(views)-1]
		v.Seats[shared.Seat].Hand = n.Hand()
		seed += 0x9e3779b97f4a7c15 // which spreads them as well as a draw for each would
		v.Seed = position.SeedOf(seed)
	}
	return views, row + position.NextRoll
}

// listed are some views that are given.
func (q *inquiry) listed(views []view.View) source {
	return func(most int) {
		count := min(most, len(views))
		for i := range views[:count] {
			q.add(q.table.holds.Of(&views[i]), &views[i])
		}
		views = views[count:]
	}
}
