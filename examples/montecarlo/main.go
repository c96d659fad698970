// Montecarlo plays the rest of its turn many times for each hold, and takes the
// hold that ends best.
//
//	dicearena compare examples/montecarlo
package main

import (
	"math/rand/v2"

	"github.com/dicearena/dicearena/sdk"
)

func main() { sdk.Serve(montecarlo) }

const playouts = 100

func montecarlo(v sdk.View) sdk.Hold {
	random := v.NewRand() // so that the same view always gets the same answer
	best := sdk.Stand()
	most := playouts * worth(&v, v.Dice)
	for hold := range v.Dice.Holds() {
		if hold == sdk.Stand() {
			continue
		}
		total := 0
		for range playouts {
			total += playout(&v, hold, random)
		}
		if total > most {
			best = hold
			most = total
		}
	}
	return best
}

// playout makes a hold, and spends any later roll by a rule of thumb: keep what
// matches, unless the dice are good enough.
func playout(v *sdk.View, hold sdk.Hold, random *rand.Rand) int {
	dice := v.Dice.Roll(hold, random)
	if v.RollsLeft == 2 && !enough(v, dice) {
		dice = dice.Roll(dice.Matching(), random)
	}
	return worth(v, dice)
}

func enough(v *sdk.View, dice sdk.Dice) bool {
	hand := v.Rules.Rank(dice)
	if target, ok := v.ToBeat(); ok && !v.Rules.Pointy() {
		return hand.Beats(target)
	}
	return hand.Category() == sdk.Straight
}

// worth scores the dice that end a turn.
func worth(v *sdk.View, dice sdk.Dice) int {
	hand := v.Rules.Rank(dice)
	target, chasing := v.ToBeat()
	switch {
	case v.Rules.Pointy():
		return hand.Points()
	case !chasing:
		return hand.Strength()
	case hand.Beats(target):
		return 1
	}
	return 0
}
