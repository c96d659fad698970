package duel

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/game/solver"
)

// A Match is a finished match, as one of its seats played it.
type Match struct {
	Dice  *match.Dice
	Set   int64
	Moves []byte
	Seat  uint8
}

// A Result is what one seat made of a match.
type Result struct {
	// Score is 1 for a win and 0 for a loss, or the points of a solitaire.
	Score float64
	// Luck is the part of Score that the rolls gave. Its mean is zero whoever plays.
	Luck float64
}

// A Judge tells skill from luck. It is safe for concurrent use.
type Judge struct {
	referee *match.Referee
	solver  *solver.Solver
}

// NewJudge solves the rules.
func NewJudge(rules hand.Rules) Judge { return Judge{match.NewReferee(rules), solver.For(rules)} }

// Result replays a match.
func (j Judge) Result(m Match) (r Result) {
	var end match.State
	var deserved float64
	if j.solver.Exact() {
		end, deserved = j.deserved(m)
	} else {
		end, r.Luck = j.sumRolls(m)
	}
	if j.referee.Rules.Players() == 1 {
		r.Score = float64(end.Seats[0].Score)
	} else if end.Winner == int8(m.Seat) {
		r.Score = 1
	}
	if j.solver.Exact() {
		r.Luck = r.Score - deserved
	}
	return r
}

// deserved gives the score with all its luck removed. Under perfect play every
// position has a value, which only rolls and mistakes change. Rolls change it by
// nothing on average, so that score is the value at the start less the mistakes.
func (j Judge) deserved(m Match) (end match.State, score float64) {
	score = j.solver.Start()
	if m.Seat == 1 {
		score = 1 - score
	}
	end = j.referee.Replay(m.Dice, m.Set, m.Moves, func(s *match.State, move uint8) {
		var loss float64
		if move == match.ForfeitMove {
			loss = j.solver.Value(&s.View)
		} else {
			loss = j.solver.Loss(&s.View, move)
		}
		if s.Seat == m.Seat {
			loss = -loss
		}
		score += loss
	})
	return end, score
}
