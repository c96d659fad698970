package main

import (
	"testing"

	"github.com/dicearena/dicearena/sdk"
)

func TestHoldsAPair(t *testing.T) {
	dice := sdk.Dice{1, 2, 4, 6, 6}
	if got := decide(sdk.View{Dice: dice, RollsUsed: 1, RollsLeft: 2}); got != dice.Keep(6, 6) {
		t.Errorf("kept %v, want 6 6", dice.Kept(got))
	}
}
