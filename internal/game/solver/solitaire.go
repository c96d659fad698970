package solver

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

// A solitaire is Pointy played for the most points on average: perfect alone,
// and the heuristic with three players or more. A situation is the roll limit.
type solitaire struct {
	rules hand.Rules
	mean  float64 // of a full turn
}

func newSolitaire(rules hand.Rules, tables *tables) *solitaire {
	*tables = newTables(limitSlots)
	return &solitaire{rules, MostPoints(rules)}
}

// MostPoints is the highest mean that a full turn can earn.
func MostPoints(rules hand.Rules) float64 {
	return (&solitaire{rules: rules}).goal(hand.MaxRolls).solve(new(worths))
}

func (s *solitaire) situation(v *view.View) int { return limitOf(s.rules, v) }

func (s *solitaire) goal(limit int) goal {
	points := &s.rules.Ranking().Points
	return goal{limit, func(_ int, h uint8) float64 { return float64(points[h]) }}
}

func (s *solitaire) toValue(v *view.View) (base, scale float64) {
	return float64(v.Own().Score) + s.mean*float64(max(s.rules.Rounds()-int(v.Round), 0)), 1
}

func (s *solitaire) start() (worth, value float64) { return s.mean, s.mean * float64(s.rules.Rounds()) }
