package compare

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/game/solver"
)

// A Judge tells skill from luck.
//
// Under perfect play every position has a value, which only rolls and mistakes
// change. Rolls change it by nothing on average, so the start value less the
// mistakes is the result with all its luck removed.
type Judge struct {
	referee *match.Referee
	solver  *solver.Solver
}

// NewJudge solves rules for one or two players.
func NewJudge(rules hand.Rules) Judge { return Judge{match.NewReferee(rules), solver.For(rules)} }

// Add adds one match to its set. The first bot had the given seat; in solitaire,
// seat 1 means that it was the second bot's match.
func (j Judge) Add(to *Set, dice *match.Dice, set int64, moves []byte, seat uint8) {
	var skill float64
	end := j.referee.Replay(dice, set, moves, func(s *match.State, move uint8) {
		var loss float64
		if move == match.ForfeitMove {
			loss = j.solver.Value(&s.View)
		} else {
			loss = j.solver.Loss(&s.View, move)
		}
		if s.Seat == seat {
			loss = -loss
		}
		skill += loss
	})
	// The start values of a set's two matches cancel.
	if j.referee.Rules.Players() == 1 {
		to.Skill += skill
		to.Lead += float64(end.Seats[0].Score) * (1 - 2*float64(seat))
		return
	}
	to.Skill += skill / 2
	if to.Lead -= 0.25; end.Winner == int8(seat) {
		to.Lead += 0.5
	}
}
