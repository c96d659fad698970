package bots

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/sdkview"
	"github.com/dicearena/dicearena/sdk"
)

// Optimal plays perfectly against a perfect rival: for the win with two
// players, and for the highest mean in solitaire. It solves the rules in force
// on its first call. Of equally good holds it takes the one with the most dice,
// then the lowest faces.
//
// With three players or more it is a strong heuristic. In Dice Poker it plays
// for its best chance in the round, taking later seats to do the same; in
// Pointy, for the most points on average.
func Optimal(v sdk.View) sdk.Hold {
	hold, _ := optimal(&v)
	return hold
}

func optimal(v *sdk.View) (sdk.Hold, string) {
	rules := hand.Rules(v.Rules)
	compact := sdkview.Compact(v)
	hold := sdk.Hold(hand.Unmask(solver.For(rules).Best(&compact)))
	if sorted := sdk.Dice(hand.Faces[compact.Own().Hand]); sorted != v.Dice && v.Dice != (sdk.Dice{}) {
		hold = v.Dice.Keep(hand.Kept[compact.Own().Hand][hand.Mask((*[5]bool)(&hold))].Faces()...)
	}
	return hold, [...]string{
		hand.TakeRound:  "no hold takes the round more often",
		hand.WinMatch:   "no hold wins the match more often",
		hand.MostPoints: "no hold earns more points on average",
	}[rules.Aim()]
}
