package answers

import (
	"math/rand/v2"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/wire"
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

// addHands adds the view of a row's first position once for each of some hands, with seeds
// that follow from some random bits. It is several times as fast as adding them one by one.
func (q *questions) addHands(row position.Number, first *view.View, hands []uint8, bits uint64) {
	packed, size := q.AddCopies(first, len(hands))
	positions := q.positions
	for i, h := range hands {
		bits += 0x9e3779b97f4a7c15 // which spreads them as well as a draw for each would
		v := wire.Packed(packed[i*size:])
		v.SetSeed(position.SeedOf(bits))
		v.SetHand(first.Seat, h)
		positions = append(positions, row+position.Number(h))
	}
	q.positions = positions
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

// missing are the positions that have no answer.
func (q *inquiry) missing() source {
	t := q.table
	var next position.Number
	return func(most int) {
		t.mu.Lock()
		defer t.mu.Unlock()
		q.sent.Terse = len(t.failures) >= mostWorded
		for end := q.added + most; q.added < end && next < t.holds.End(); {
			next = q.addMissingOfRow(next, end-q.added)
		}
	}
}

// addMissingOfRow adds up to so many simplest views, of the hands from a position's on, and gives the position to go on from.
func (q *inquiry) addMissingOfRow(from position.Number, most int) (next position.Number) {
	t := q.table
	row := from.Row()
	if !t.holds.Exists(row) {
		return row + position.NextRoll
	}
	holds := t.holds.Row(row)
	hands := make([]uint8, 0, hand.Count)
	for next = from; next.Hand() < hand.Count && most > 0; next++ {
		h := next.Hand()
		if holds[h] != position.Unknown || t.failsIn(next) {
			continue
		}
		most--
		if q.strikes.has(h) {
			q.add(next, new(q.simplest(next)))
		} else {
			hands = append(hands, h)
		}
	}
	q.sent.addHands(row, new(t.holds.View(row)), hands, q.random.Uint64())
	q.added += len(hands)
	if next.Hand() == hand.Count {
		return row + position.NextRoll
	}
	return next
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
