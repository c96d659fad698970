package solver

import (
	"math"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

// pokerForTwo solves two-player Dice Poker. Every round is the same game, so the score
// changes what a round is worth and never how to play it.
//
// A situation is the strength to beat, 0 in the first seat, and the roll limit.
type pokerForTwo struct {
	rules   hand.Rules
	ranking *hand.Ranking
	wins    int

	round float64   // the first seat's chance to take a round, draws replayed
	reply []float64 // the second seat's chance, by situation
	match []float64 // the first seat's chance to win, by both scores
}

// limitSlots is the room for a roll limit in the number of a situation.
const limitSlots = hand.MaxRolls + 1

func newPokerForTwo(rules hand.Rules, tables *tables) *pokerForTwo {
	p := &pokerForTwo{rules: rules, ranking: rules.Ranking(), wins: rules.Wins()}
	p.reply = make([]float64, strengths(p.ranking)*limitSlots)

	// A draw is worth a new round, so the round's chance is a fixed point. The
	// function is piecewise linear and nearly flat: secants reach it in a few steps.
	before := 0.5
	excessBefore := p.solveRound(0.5, nil) - 0.5
	guess := before + excessBefore
	for range 50 {
		excess := p.solveRound(guess, nil) - guess
		if math.Abs(excess) < 1e-15 || excess == excessBefore {
			break
		}
		step := excess * (guess - before) / (excess - excessBefore)
		before = guess
		excessBefore = excess
		guess -= step
	}
	*tables = newTables(len(p.reply))
	p.solveRound(p.round, tables) // the last guess, once more, to store its choices

	p.match = make([]float64, (p.wins+1)*(p.wins+1))
	for second := p.wins - 1; second >= 0; second-- {
		*p.matchAt(p.wins, second) = 1
		for first := p.wins - 1; first >= 0; first-- {
			ifTaken := *p.matchAt(first+1, second)
			ifLost := *p.matchAt(first, second+1)
			*p.matchAt(first, second) = p.round*ifTaken + (1-p.round)*ifLost
		}
	}
	return p
}

// solveRound gives the first seat's chance in a round whose draw is worth so
// much to it. It stores the choices in the tables, unless those are nil.
func (p *pokerForTwo) solveRound(draw float64, tables *tables) float64 {
	p.round = draw
	var w worths
	done := make([]bool, len(p.reply))
	for rolls := 1; rolls <= hand.MaxRolls; rolls++ {
		for h := range hand.Count {
			s := p.after(rolls, uint8(h))
			if done[s] {
				continue
			}
			p.reply[s] = p.goal(s).solve(&w)
			done[s] = true
			if tables != nil {
				tables.store(s, &w)
			}
		}
	}
	return p.goal(hand.MaxRolls).solve(&w)
}

// after is the second seat's situation once the first has ended its turn.
func (p *pokerForTwo) after(rolls int, h uint8) int {
	return int(p.ranking.Strength[rolls][h])*limitSlots + limitAfter(p.rules, rolls)
}

func (p *pokerForTwo) matchAt(first, second int) *float64 { return &p.match[first*(p.wins+1)+second] }

func (p *pokerForTwo) situation(v *view.View) int {
	if v.Seat == 0 {
		return hand.MaxRolls
	}
	first := &v.Seats[0]
	return int(p.ranking.Strength[first.Rolls&3][first.Hand])*limitSlots + limitOf(p.rules, v)
}

func (p *pokerForTwo) goal(situation int) goal {
	target := uint16(situation / limitSlots)
	limit := situation % limitSlots
	if target == 0 {
		return goal{limit, func(rolls int, h uint8) float64 { return 1 - p.reply[p.after(rolls, h)] }}
	}
	return goal{limit, func(rolls int, h uint8) float64 {
		strength := p.ranking.Strength[rolls][h]
		switch {
		case strength > target:
			return 1
		case strength == target:
			return 1 - p.round
		}
		return 0
	}}
}

func (p *pokerForTwo) toValue(v *view.View) (base, scale float64) {
	first := min(int(v.Seats[0].Score), p.wins-1)
	second := min(int(v.Seats[1].Score), p.wins-1)
	firstTakes := *p.matchAt(first+1, second)
	secondTakes := *p.matchAt(first, second+1)
	if v.Seat == 0 {
		return secondTakes, firstTakes - secondTakes
	}
	return 1 - firstTakes, firstTakes - secondTakes
}

func (p *pokerForTwo) start() (worth, value float64) { return p.round, *p.matchAt(0, 0) }
