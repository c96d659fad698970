package solver

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

// pointyForTwo solves two-player Pointy, played for the win.
//
// A situation is the rounds to come after this one, the first seat's lead, and
// a mover. The lead includes the first seat's hand once it has played.
type pointyForTwo struct {
	rules  hand.Rules
	points *[256]uint8
	rounds int
	reach  int // no lead beyond this can be overturned

	chance []float64 // the mover's to win the match before its first roll, by situation
}

// The second seat as a mover is its roll limit.
const firstMover = 0

func newPointyForTwo(rules hand.Rules, tables *tables) *pointyForTwo {
	p := &pointyForTwo{rules: rules, points: &rules.Ranking().Points, rounds: rules.Rounds()}
	p.reach = hand.MaxPoints*p.rounds + 1
	p.chance = make([]float64, p.rounds*(2*p.reach+1)*limitSlots)
	*tables = newTables(len(p.chance))
	var w worths
	decided := new(w.choose()) // every hold is as good as another
	for toCome := range p.rounds {
		open := hand.MaxPoints * (toCome + 1)           // the widest lead that can still be overturned
		reached := hand.MaxPoints * (p.rounds - toCome) // the widest that can have arisen
		for _, mover := range append(limits(rules), firstMover) {
			for lead := -p.reach; lead <= p.reach; lead++ {
				s := p.at(toCome, lead, mover)
				width := max(lead, -lead)
				if width > open {
					tables.choices[s].Store(decided)
					moverLeads := (lead > 0) == (mover == firstMover)
					if moverLeads {
						p.chance[s] = 1
					}
					continue
				}
				p.chance[s] = p.goal(s).solve(&w)
				if width <= reached {
					tables.store(s, &w)
				}
			}
		}
	}
	return p
}

// at numbers a situation.
func (p *pointyForTwo) at(toCome, lead, mover int) int {
	lead = min(max(lead, -p.reach), p.reach)
	place := toCome*(2*p.reach+1) + p.reach + lead
	return place*limitSlots + mover
}

// afterRound is the first seat's chance between rounds. The roll-off is even.
func (p *pointyForTwo) afterRound(toCome, lead int) float64 {
	switch {
	case toCome > 0:
		return p.chance[p.at(toCome-1, lead, firstMover)]
	case lead > 0:
		return 1
	case lead < 0:
		return 0
	}
	return 0.5
}

func (p *pointyForTwo) situation(v *view.View) int {
	toCome := min(max(p.rounds-int(v.Round), 0), p.rounds-1)
	lead := int(v.Seats[0].Score) - int(v.Seats[1].Score)
	if v.Seat == 0 {
		return p.at(toCome, lead, firstMover)
	}
	return p.at(toCome, lead+int(p.points[v.Seats[0].Shown()]), limitOf(p.rules, v))
}

func (p *pointyForTwo) goal(situation int) goal {
	mover := situation % limitSlots
	place := situation / limitSlots
	toCome := place / (2*p.reach + 1)
	lead := place%(2*p.reach+1) - p.reach
	var payoffs [limitSlots][hand.MaxPoints + 1]float64
	for rolls := 1; rolls <= hand.MaxRolls; rolls++ {
		for points := range hand.MaxPoints + 1 {
			if mover == firstMover {
				payoffs[rolls][points] = 1 - p.chance[p.at(toCome, lead+points, limitAfter(p.rules, rolls))]
			} else {
				payoffs[rolls][points] = 1 - p.afterRound(toCome, lead-points)
			}
		}
	}
	limit := mover
	if mover == firstMover {
		limit = hand.MaxRolls
	}
	return goal{limit, func(rolls int, h uint8) float64 { return payoffs[rolls][p.points[h]] }}
}

func (*pointyForTwo) toValue(*view.View) (base, scale float64) { return 0, 1 }

func (p *pointyForTwo) start() (worth, value float64) {
	chance := p.afterRound(p.rounds, 0)
	return chance, chance
}
