package solver

import (
	"math"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

// A duel is two-player Dice Poker. Every round is the same game, so the score
// changes what a round is worth and never how to play it.
//
// A situation is the strength to beat, 0 in the first seat, and the roll limit.
type duel struct {
	rules   hand.Rules
	ranking *hand.Ranking
	wins    int

	round float64   // the first seat's chance to take a round, draws replayed
	reply []float64 // the second seat's chance, by situation
	match []float64 // the first seat's chance to win, by both scores
}

const limitSlots = hand.MaxRolls + 1

func newDuel(rules hand.Rules, shelf *shelf) *duel {
	d := &duel{rules: rules, ranking: rules.Ranking(), wins: rules.Wins()}
	d.reply = make([]float64, strengths(d.ranking)*limitSlots)

	// A draw is worth a new round, so the round's chance is a fixed point. The
	// function is piecewise linear and nearly flat: secants reach it in a few steps.
	before, excessBefore := 0.5, d.solveRound(0.5, nil)-0.5
	guess := before + excessBefore
	for range 50 {
		excess := d.solveRound(guess, nil) - guess
		if math.Abs(excess) < 1e-15 || excess == excessBefore {
			break
		}
		before, excessBefore, guess = guess, excess, guess-excess*(guess-before)/(excess-excessBefore)
	}
	*shelf = newShelf(len(d.reply))
	d.solveRound(d.round, shelf)

	d.match = make([]float64, (d.wins+1)*(d.wins+1))
	for second := d.wins - 1; second >= 0; second-- {
		*d.matchAt(d.wins, second) = 1
		for first := d.wins - 1; first >= 0; first-- {
			*d.matchAt(first, second) = d.round**d.matchAt(first+1, second) + (1-d.round)**d.matchAt(first, second+1)
		}
	}
	return d
}

// solveRound gives the first seat's chance in a round whose draw is worth so
// much to it. It stocks the shelf, if there is one.
func (d *duel) solveRound(draw float64, shelf *shelf) float64 {
	d.round = draw
	var w worths
	done := make([]bool, len(d.reply))
	for rolls := 1; rolls <= hand.MaxRolls; rolls++ {
		for h := range hand.Count {
			if s := d.after(rolls, uint8(h)); !done[s] {
				d.reply[s], done[s] = d.goal(s).solve(&w), true
				if shelf != nil {
					shelf.stock(s, &w)
				}
			}
		}
	}
	return d.goal(hand.MaxRolls).solve(&w)
}

// after is the second seat's situation once the first has ended its turn.
func (d *duel) after(rolls int, h uint8) int {
	return int(d.ranking.Strength[rolls][h])*limitSlots + limitAfter(d.rules, rolls)
}

func (d *duel) matchAt(first, second int) *float64 { return &d.match[first*(d.wins+1)+second] }

func (d *duel) situation(v *view.View) int {
	if v.Seat == 0 {
		return hand.MaxRolls
	}
	first := &v.Seats[0]
	return int(d.ranking.Strength[first.Rolls&3][first.Hand])*limitSlots + limitOf(d.rules, v)
}

func (d *duel) goal(situation int) goal {
	target, limit := uint16(situation/limitSlots), situation%limitSlots
	if target == 0 {
		return goal{limit, func(rolls int, h uint8) float64 { return 1 - d.reply[d.after(rolls, h)] }}
	}
	return goal{limit, func(rolls int, h uint8) float64 {
		switch strength := d.ranking.Strength[rolls][h]; {
		case strength > target:
			return 1
		case strength == target:
			return 1 - d.round
		}
		return 0
	}}
}

func (d *duel) stakes(v *view.View) (base, scale float64) {
	first, second := min(int(v.Seats[0].Score), d.wins-1), min(int(v.Seats[1].Score), d.wins-1)
	firstTakes, secondTakes := *d.matchAt(first+1, second), *d.matchAt(first, second+1)
	if v.Seat == 0 {
		return secondTakes, firstTakes - secondTakes
	}
	return 1 - firstTakes, firstTakes - secondTakes
}

func (d *duel) start() (worth, value float64) { return d.round, *d.matchAt(0, 0) }
