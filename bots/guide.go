package bots

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/sdk"
)

// Guide follows the usual advice to people. It plays as [Reference] does, but
// holds a pair rather than 1-2-3-4 or 3-4-5-6, and in the last seat of Dice
// Poker stands as soon as it is ahead.
func Guide(v sdk.View) sdk.Hold {
	hold, _ := guide(&v)
	return hold
}

func guide(v *sdk.View) (sdk.Hold, string) {
	if hand.Rules(v.Rules).HasHandToBeat() && v.Seat == v.Rules.Players()-1 {
		if target, ok := v.ToBeat(); ok && v.Hand().Beats(target) {
			return sdk.Stand(), "the hand already takes the round"
		}
	}
	hold, reason := reference(v)
	if low := runOfFour(&v.Dice); (low == 1 || low == 3) && hold != sdk.Stand() && v.Dice.Matching() != (sdk.Hold{}) {
		hold, _ = matching(v)
		return hold, "a pair is worth more than a run that is open at one end"
	}
	return hold, reason
}
