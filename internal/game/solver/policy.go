package solver

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/view"
)

// Fail stands in place of a hold that a policy fails to give, which forfeits the match.
const Fail = hand.Stand + 1

// Choices are the holds of one turn: by the rolls left less one, and by the hand.
type Choices [hand.MaxRolls - 1][256]uint8

// A Policy is a way to play that draws on no randomness.
type Policy struct {
	// Reads is all that its holds depend on.
	Reads position.Kind
	// Choose gives those of a turn.
	Choose func(Turn) Choices
}

// PolicyOf gives that of a function, which must not keep or change the view.
func PolicyOf(reads position.Kind, hold func(*view.View) uint8) Policy {
	choose := func(t Turn) (c Choices) {
		for rolls := 1; rolls < t.Limit; rolls++ {
			for h := range uint8(hand.Count) {
				c[t.Limit-rolls-1][h] = hold(t.At(rolls, h))
			}
		}
		return c
	}
	return Policy{Reads: reads, Choose: choose}
}

// Policy is perfect play.
func (s *Solver) Policy() Policy {
	reads := position.Usual
	if s.rules.Aim() == hand.WinMatch {
		reads = position.WithLead
	}
	choose := func(t Turn) Choices {
		if t.Limit == 1 {
			return Choices{}
		}
		return *s.choicesIn(s.game.situation(t.At(1, 0)))
	}
	return Policy{Reads: reads, Choose: choose}
}

// A Turn is a turn that is about to begin.
type Turn struct {
	// View has the round, the mover's seat, the scores and the rivals' hands.
	View view.View
	// Limit is the number of rolls allowed.
	Limit int
}

// Opening is the first turn of a match.
func Opening() Turn { return Turn{View: view.View{Round: 1}, Limit: hand.MaxRolls} }

// At turns the view to the mover's holding a hand after so many rolls.
func (t *Turn) At(rolls int, h uint8) *view.View {
	own := t.View.Own()
	own.Hand = h
	own.Rolls = uint8(rolls)
	t.View.RollsLeft = uint8(t.Limit - rolls)
	return &t.View
}

// Follow works out how the turn goes under a policy.
func (t Turn) Follow(p Policy) *Course {
	choices := p.Choose(t)
	return follow(t.Limit, &choices)
}

// Reply is the turn of the next seat, once this one has ended.
func (t Turn) Reply(rules hand.Rules, end Ending) Turn {
	own := t.View.Own()
	own.Hand = end.Hand
	own.Rolls = end.Rolls
	if t.View.Seat == 0 {
		t.Limit = limitAfter(rules, int(end.Rolls))
	}
	t.View.Seat++
	return t
}
