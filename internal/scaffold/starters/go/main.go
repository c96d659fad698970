// This bot plays Dice Poker. Change decide, then run: dicearena compare .
package main

import "github.com/dicearena/dicearena/sdk"

func main() { sdk.Serve(decide) }

// decide chooses the dice to hold. The rest are rolled again.
//
// The view has the dice in ascending order, the rolls left, and in v.ToBeat()
// the rival's hand, if the rival has played. Prints are safe.
func decide(v sdk.View) sdk.Hold {
	if v.Hand().Category() == sdk.Straight {
		return sdk.Stand()
	}
	return v.Dice.Matching()
}
