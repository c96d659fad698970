package solver

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

// A crowd is Dice Poker for three or more. Each seat plays for its own chance
// in the round, whatever the score, and counts a draw that it shares in as one
// chance in the number of players.
//
// A situation is the seat, the strength to beat, 0 for none, and the roll limit.
type crowd struct {
	rules     hand.Rules
	ranking   *hand.Ranking
	strengths int

	// The chances that the situation's seat and all later ones end below its
	// strength, and that they end no higher.
	below, notAbove []float64
}

func newCrowd(rules hand.Rules, shelf *shelf) *crowd {
	c := &crowd{rules: rules, ranking: rules.Ranking(), strengths: strengths(rules.Ranking())}
	players := rules.Players()
	size := c.at(players+1, 0, 0)
	c.below, c.notAbove = make([]float64, size), make([]float64, size)
	for s := c.at(players, 0, 0); s < size; s++ {
		c.below[s], c.notAbove[s] = 1, 1
	}
	*shelf = newShelf(c.at(players, 0, 0))
	var w worths
	for seat := players - 1; seat > 0; seat-- {
		for target := 1; target < c.strengths; target++ {
			for _, limit := range limits(rules) {
				s := c.at(seat, target, limit)
				c.goal(s).solve(&w)
				c.challenge(seat, target, limit, shelf.stock(s, &w))
			}
		}
	}
	return c
}

// challenge works out how often a hand survives this seat and those after it.
func (c *crowd) challenge(seat, target, limit int, holds *choices) {
	s, next := c.at(seat, target, limit), c.at(seat+1, target, limit)
	for end, chance := range follow(limit, func(rolls int, h uint8) uint8 { return holds[limit-rolls-1][h] }).Endings {
		strength := int(c.ranking.Strength[end.Rolls][end.Hand])
		if strength < target {
			c.below[s] += chance * c.below[next]
		}
		if strength <= target {
			c.notAbove[s] += chance * c.notAbove[next]
		}
	}
}

func (c *crowd) at(seat, target, limit int) int { return (seat*c.strengths+target)*limitSlots + limit }

func (c *crowd) situation(v *view.View) int {
	seat := min(int(v.Seat), c.rules.Players()-1)
	var target uint16
	for _, rival := range v.Seats[:seat] {
		target = max(target, c.ranking.Strength[rival.Rolls&3][rival.Hand])
	}
	return c.at(seat, int(target), limitOf(c.rules, v))
}

func (c *crowd) goal(situation int) goal {
	limit, place := situation%limitSlots, situation/limitSlots
	seat, target := place/c.strengths, place%c.strengths
	draw := 1 / float64(c.rules.Players())
	return goal{limit, func(rolls int, h uint8) float64 {
		strength, later := int(c.ranking.Strength[rolls][h]), limit
		if target == 0 {
			later = limitAfter(c.rules, rolls)
		}
		switch next := c.at(seat+1, strength, later); {
		case strength > target:
			return c.below[next] + draw*(c.notAbove[next]-c.below[next])
		case strength == target:
			return draw * c.notAbove[next]
		}
		return 0
	}}
}

func (*crowd) stakes(*view.View) (base, scale float64) { return 0, 1 }

func (c *crowd) start() (worth, value float64) {
	chance := c.goal(c.at(0, 0, hand.MaxRolls)).solve(new(worths))
	return chance, chance
}
