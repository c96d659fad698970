// Expectimax looks at everything that can follow each hold, and takes the hold
// whose hand is best on average at the end of the turn.
//
//	dicearena compare examples/expectimax
package main

import "github.com/dicearena/dicearena/sdk"

func main() { sdk.Serve(expectimax) }

// A goal is what a turn is played for. In the first seat its target is the zero hand.
type goal struct {
	rules  sdk.Rules
	target sdk.Hand
}

// A plan has the best hold of all dice, by the rolls left.
type plan [3][252]sdk.Hold

// Matches interleave, so the bot remembers only what is true in all of them.
var plans = map[goal]*plan{}

func expectimax(v sdk.View) sdk.Hold {
	target, _ := v.ToBeat()
	g := goal{v.Rules, target}
	if plans[g] == nil {
		plans[g] = solve(g)
	}
	return plans[g][v.RollsLeft][v.Dice.Index()]
}

// worth scores the dice that end a turn.
func (g goal) worth(dice sdk.Dice) float64 {
	switch hand := g.rules.Rank(dice); {
	case g.rules.Pointy():
		return float64(hand.Points())
	case g.target == sdk.Hand{}:
		return float64(hand.Strength())
	case hand.Beats(g.target):
		return 1
	case g.target.Beats(hand):
		return 0
	}
	return 0.5
}

// solve works back from the last roll.
func solve(g goal) *plan {
	var p plan
	var value [3][252]float64 // of dice, by the rolls left
	for dice := range sdk.AllDice() {
		value[0][dice.Index()] = g.worth(dice)
	}
	for left := 1; left <= 2; left++ {
		for dice := range sdk.AllDice() {
			i := dice.Index()
			p[left][i] = sdk.Stand()
			value[left][i] = value[0][i]
			for hold := range dice.Holds() {
				mean := 0.0
				for next, chance := range dice.Outcomes(hold) {
					mean += chance * value[left-1][next.Index()]
				}
				// Holding all five ends the turn, so it has no later roll to gain from.
				if hold != sdk.Stand() && mean > value[left][i]+1e-9 {
					p[left][i] = hold
					value[left][i] = mean
				}
			}
		}
	}
	return &p
}
