package solver

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

// pokerForMany solves Dice Poker for three or more. Each seat plays for its own chance
// in the round, whatever the score, and counts a draw that it shares in as one
// chance in the number of players.
//
// A situation is the seat, the strength to beat, 0 for none, and the roll limit.
type pokerForMany struct {
	rules     hand.Rules
	ranking   *hand.Ranking
	strengths int

	// The chances that the situation's seat and all later ones end below its
	// strength, and that they end no higher.
	below, notAbove []float64
}

func newPokerForMany(rules hand.Rules, tables *tables) *pokerForMany {
	p := &pokerForMany{rules: rules, ranking: rules.Ranking(), strengths: strengths(rules.Ranking())}
	players := rules.Players()
	size := p.at(players+1, 0, 0)
	p.below = make([]float64, size)
	p.notAbove = make([]float64, size)
	for s := p.at(players, 0, 0); s < size; s++ {
		p.below[s] = 1
		p.notAbove[s] = 1
	}
	*tables = newTables(p.at(players, 0, 0))
	var w worths
	for seat := players - 1; seat > 0; seat-- {
		for target := 1; target < p.strengths; target++ {
			for _, limit := range limits(rules) {
				s := p.at(seat, target, limit)
				p.goal(s).solve(&w)
				p.fillChances(seat, target, limit, tables.store(s, &w))
			}
		}
	}
	return p
}

// fillChances works out how often a hand survives this seat and those after it.
func (p *pokerForMany) fillChances(seat, target, limit int, holds *Choices) {
	s := p.at(seat, target, limit)
	next := p.at(seat+1, target, limit)
	for end, chance := range follow(limit, holds).Endings {
		strength := int(p.ranking.Strength[end.Rolls][end.Hand])
		if strength < target {
			p.below[s] += chance * p.below[next]
		}
		if strength <= target {
			p.notAbove[s] += chance * p.notAbove[next]
		}
	}
}

func (p *pokerForMany) at(seat, target, limit int) int {
	return (seat*p.strengths+target)*limitSlots + limit
}

func (p *pokerForMany) situation(v *view.View) int {
	seat := min(int(v.Seat), p.rules.Players()-1)
	var target uint16
	for _, rival := range v.Seats[:seat] {
		target = max(target, p.ranking.Strength[rival.Rolls&3][rival.Hand])
	}
	return p.at(seat, int(target), limitOf(p.rules, v))
}

func (p *pokerForMany) goal(situation int) goal {
	limit := situation % limitSlots
	place := situation / limitSlots
	seat := place / p.strengths
	target := place % p.strengths
	draw := 1 / float64(p.rules.Players())
	return goal{limit, func(rolls int, h uint8) float64 {
		strength := int(p.ranking.Strength[rolls][h])
		later := limit
		if target == 0 {
			later = limitAfter(p.rules, rolls)
		}
		next := p.at(seat+1, strength, later)
		switch {
		case strength > target:
			return p.below[next] + draw*(p.notAbove[next]-p.below[next])
		case strength == target:
			return draw * p.notAbove[next]
		}
		return 0
	}}
}

func (*pokerForMany) toValue(*view.View) (base, scale float64) { return 0, 1 }

func (p *pokerForMany) start() (worth, value float64) {
	chance := p.goal(p.at(0, 0, hand.MaxRolls)).solve(new(worths))
	return chance, chance
}
