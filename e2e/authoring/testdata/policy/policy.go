// One policy in three languages. It reads every field of the view, so that any
// difference between the protocols changes its results.
package main

import "github.com/dicearena/dicearena/sdk"

func main() { sdk.Serve(decide) }

func decide(v sdk.View) sdk.Hold {
	mix := int(v.Seed%1000) + v.Round + 2*v.Seat + 3*v.Score + 5*v.RollsUsed + 7*v.RollsLeft
	mix += len(v.Rules.String()) + len(v.Hand().Category().String())
	for _, rival := range v.Rivals {
		mix += rival.Seat + 2*rival.Score + 3*rival.RollsUsed + rival.Dice[4]
	}
	target, ok := v.ToBeat()
	mix += target.Dice()[0]
	switch {
	case ok && v.Hand().Beats(target):
		return sdk.Stand()
	case mix%4 == 0:
		return v.Dice.Keep(v.Dice[mix%5])
	}
	return v.Dice.Matching()
}
