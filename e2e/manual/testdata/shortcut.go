// Shortcut plays any game for two by the best answers to the standard one, as a bot with a
// copied table would. With the option pairs, it holds whatever is paired.
package main

import (
	"flag"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/sdk"
)

var pairs = flag.Bool("pairs", false, "hold whatever is paired")

func main() {
	flag.Parse()
	sdk.Serve(decide)
}

func decide(v sdk.View) sdk.Hold {
	if *pairs {
		return v.Dice.Matching()
	}
	rival := sdk.Rival{Seat: 1 - v.Seat}
	if v.Seat == 1 {
		rival.Dice = v.Rivals[0].Dice
		rival.RollsUsed = 3
	}
	return bots.Optimal(sdk.View{
		Dice: v.Dice, RollsLeft: v.RollsLeft, RollsUsed: 3 - v.RollsLeft,
		Round: 1, Seat: v.Seat, Rivals: []sdk.Rival{rival},
	})
}
