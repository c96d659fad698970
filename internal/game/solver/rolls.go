package solver

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

// ends has the worths of a situation at which there is no choice.
type ends struct {
	before float64             // the first roll
	after  [hand.Count]float64 // the last roll
}

func (s *Solver) endsIn(situation int) *ends {
	e := s.ends[situation].Load()
	if e == nil {
		g := s.game.goal(situation)
		e = &ends{before: g.solve(new(worths))}
		for h := range e.after {
			e.after[h] = g.payoff(g.limit, uint8(h))
		}
		s.ends[situation].Store(e)
	}
	return e
}

// BeforeRolling is the [Hold.Worth] of the view's turn before its first roll.
func (s *Solver) BeforeRolling(v *view.View) float64 { return s.endsIn(s.game.situation(v)).before }

// AfterRolling is the [Hold.Worth] of ending the view's turn on a hand, with every roll used.
func (s *Solver) AfterRolling(v *view.View, h uint8) float64 {
	return s.endsIn(s.game.situation(v)).after[h]
}

// Survival is the heuristic's chance that the hand to beat takes the round, before
// the view's turn. It is 0 except in Dice Poker for three or more.
func (s *Solver) Survival(v *view.View) float64 {
	if p, ok := s.game.(*pokerForMany); ok {
		return p.below[p.situation(v)]
	}
	return 0
}
