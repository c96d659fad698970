package answers

import (
	"math/rand/v2"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/game/position"
)

// A rehearsal is matches between a table and reference, whose views are put to the table's bot.
type rehearsal struct {
	*inquiry
	referee   *match.Referee
	reference [hand.Count]uint8 // its hold, which depends on its dice alone

	matches []rehearsed // those that go on
	next    int
	wins    int // the table's
	// wanted has the positions without an answer that the present batch asks.
	wanted map[position.Number]bool
}

// A rehearsed is one match. Each has dice of its own, so that they are independent.
type rehearsed struct {
	match.State
	dice  rand.PCG
	seat  uint8 // the table's
	asked bool  // the bot has been given the present view
}

// rehearse sets up the matches from a number to before another. The table takes each seat in turn.
func (q *inquiry) rehearse(first, end int) *rehearsal {
	rules := q.table.holds.Rules
	r := &rehearsal{
		inquiry:   q,
		referee:   match.NewReferee(rules),
		reference: ReferenceHolds(rules),
		matches:   make([]rehearsed, 0, end-first),
		wanted:    map[position.Number]bool{},
	}
	seeds := rand.NewPCG(uint64(first), 1)
	for i := first; i < end; i++ {
		m := rehearsed{State: r.referee.Start(), seat: uint8(i % rules.Players())}
		m.dice.Seed(seeds.Uint64(), seeds.Uint64())
		r.matches = append(r.matches, m)
	}
	return r
}

// addViews is a source. It takes the matches in turn, and each as far as the table can play it.
func (r *rehearsal) addViews(most int) {
	clear(r.wanted)
	end := r.added + most
	for range len(r.matches) {
		if r.added >= end {
			return
		}
		r.next %= len(r.matches)
		m := &r.matches[r.next]
		r.advance(m, end)
		if !m.Over() {
			r.next++
			continue
		}
		if m.Winner == int8(m.seat) {
			r.wins++
		}
		last := len(r.matches) - 1
		*m = r.matches[last]
		r.matches = r.matches[:last]
	}
}

// advance plays a match until it is over, the table lacks an answer, or the batch is full.
func (r *rehearsal) advance(m *rehearsed, end int) {
	for !m.Over() && r.added < end {
		switch {
		case !m.Asking():
			r.referee.Begin(&m.State, match.Draw{Dice: m.dice.Uint64(), Seed: m.dice.Uint64()})
		case m.Seat != m.seat:
			r.referee.Hold(&m.State, r.reference[m.Own().Hand])
		case !r.decide(m):
			return
		}
	}
}

// decide puts the present view to the bot, and makes the table's move. It reports false if that must wait.
func (r *rehearsal) decide(m *rehearsed) bool {
	n := r.table.holds.Of(&m.View)
	move := r.table.holds.Hold(n)
	if m.asked && r.wanted[n] {
		return false
	}
	if !m.asked {
		waits := move == position.Unknown && r.want(n)
		r.add(n, &m.View)
		if waits {
			m.asked = true
			return false
		}
	}
	if move == position.Unknown {
		move = match.ForfeitMove // it fails there, or the hand is one that is not asked
	}
	m.asked = false
	r.referee.Move(&m.State, move)
	return true
}

// want asks a position that has no answer in its simplest view, so that the real
// one has something to agree with. It reports false if the position has an answer.
func (r *rehearsal) want(n position.Number) bool {
	if _, known := r.table.lookUp(n); known {
		return false
	}
	if !r.wanted[n] {
		r.wanted[n] = true
		simplest := r.simplest(n)
		r.add(n, &simplest)
	}
	return true
}
