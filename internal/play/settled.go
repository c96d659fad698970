package play

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/sdk"
)

// Settled says why there is no advice to give among the [Choices] of a view,
// or is empty if there is. Where the holds' figures all read 0.0% or 100.0%, a
// list of them would look like advice.
func Settled(v sdk.View, choices []Choice) string {
	aim := hand.Rules(v.Rules).Aim()
	if len(choices) == 0 || aim == hand.MostPoints {
		return ""
	}
	contest := "The match"
	if aim == hand.TakeRound {
		contest = "The round"
	}
	const unprinted = 0.0005
	best := choices[0].Worth
	worst := choices[len(choices)-1].Worth
	switch {
	case best < solver.Tolerance:
		return contest + " is already lost, whatever you hold."
	case worst > 1-solver.Tolerance:
		return contest + " is already won, whatever you hold."
	case best < unprinted:
		return contest + " is all but lost: no hold has a chance of 1 in 2,000."
	case worst > 1-unprinted:
		return contest + " is all but won: no hold has a risk of 1 in 2,000."
	}
	return ""
}
