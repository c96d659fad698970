package solver

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

// maxPoints is the most that a turn of Pointy earns.
const maxPoints = 10

// A race is two-player Pointy, played for the win.
//
// A situation is the rounds to come after this one, the first seat's lead, and
// a mover. The lead includes the first seat's hand once it has played.
type race struct {
	rules  hand.Rules
	points *[256]uint8
	rounds int
	reach  int // no lead beyond this can be overturned

	chance []float64 // the mover's to win the match before its first roll, by situation
}

// The second seat as a mover is its roll limit.
const firstMover = 0

func newRace(rules hand.Rules, shelf *shelf) *race {
	r := &race{rules: rules, points: &rules.Ranking().Points, rounds: rules.Rounds()}
	r.reach = maxPoints*r.rounds + 1
	r.chance = make([]float64, r.rounds*(2*r.reach+1)*limitSlots)
	*shelf = newShelf(len(r.chance))
	var w worths
	decided := new(w.choose()) // every hold is as good as another
	for toCome := range r.rounds {
		open, reached := maxPoints*(toCome+1), maxPoints*(r.rounds-toCome)
		for _, mover := range append(limits(rules), firstMover) {
			for lead := -r.reach; lead <= r.reach; lead++ {
				if s := r.at(toCome, lead, mover); -open <= lead && lead <= open {
					if r.chance[s] = r.goal(s).solve(&w); -reached <= lead && lead <= reached {
						shelf.stock(s, &w)
					}
				} else {
					shelf.choices[s].Store(decided)
					if (lead > 0) == (mover == firstMover) {
						r.chance[s] = 1
					}
				}
			}
		}
	}
	return r
}

func (r *race) at(toCome, lead, mover int) int {
	return (toCome*(2*r.reach+1)+r.reach+min(max(lead, -r.reach), r.reach))*limitSlots + mover
}

// afterRound is the first seat's chance between rounds. The roll-off is even.
func (r *race) afterRound(toCome, lead int) float64 {
	switch {
	case toCome > 0:
		return r.chance[r.at(toCome-1, lead, firstMover)]
	case lead > 0:
		return 1
	case lead < 0:
		return 0
	}
	return 0.5
}

func (r *race) situation(v *view.View) int {
	toCome := min(max(r.rounds-int(v.Round), 0), r.rounds-1)
	lead := int(v.Seats[0].Score) - int(v.Seats[1].Score)
	if v.Seat == 0 {
		return r.at(toCome, lead, firstMover)
	}
	return r.at(toCome, lead+int(r.points[v.Seats[0].Shown()]), limitOf(r.rules, v))
}

func (r *race) goal(situation int) goal {
	mover, place := situation%limitSlots, situation/limitSlots
	toCome, lead := place/(2*r.reach+1), place%(2*r.reach+1)-r.reach
	var payoffs [limitSlots][maxPoints + 1]float64
	for rolls := 1; rolls <= hand.MaxRolls; rolls++ {
		for points := range maxPoints + 1 {
			if mover == firstMover {
				payoffs[rolls][points] = 1 - r.chance[r.at(toCome, lead+points, limitAfter(r.rules, rolls))]
			} else {
				payoffs[rolls][points] = 1 - r.afterRound(toCome, lead-points)
			}
		}
	}
	limit := mover
	if mover == firstMover {
		limit = hand.MaxRolls
	}
	return goal{limit, func(rolls int, h uint8) float64 { return payoffs[rolls][r.points[h]] }}
}

func (*race) stakes(*view.View) (base, scale float64) { return 0, 1 }

func (r *race) start() (worth, value float64) {
	chance := r.afterRound(r.rounds, 0)
	return chance, chance
}
