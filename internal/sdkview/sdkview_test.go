package sdkview

import (
	"testing"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/sdk"
)

func TestCompactUndoesExpand(t *testing.T) {
	for _, text := range []string{"standard", "players=4,roll-limit", "pointy,players=1"} {
		rules, err := hand.ParseRules(text)
		if err != nil {
			t.Fatal(err)
		}
		for want := range position.EveryHand(rules) {
			expanded := Expand(rules, &want)
			if got := Compact(&expanded); got != want {
				t.Fatalf("under %s, %+v came back as %+v", text, want, got)
			}
		}
	}
}

func TestAViewWrittenByHandGetsItsRollsAndRound(t *testing.T) {
	dice := sdk.Dice{1, 2, 2, 4, 6}
	got := Compact(&sdk.View{Seat: 1, Dice: dice, RollsLeft: 1, Rivals: []sdk.Rival{{Dice: dice}}})
	if got.Round != 1 || got.Seats[0].Rolls != 3 || got.Seats[1].Rolls != 2 {
		t.Errorf("got %+v", got)
	}
}
