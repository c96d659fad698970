package bots

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/sdk"
)

// LargestGroup holds the most frequent face, the higher one on a tie. It
// ignores rivals and house rules.
func LargestGroup(v sdk.View) sdk.Hold {
	hold, _ := largestGroup(&v)
	return hold
}

func largestGroup(v *sdk.View) (sdk.Hold, string) {
	var counts, best uint // four bits for each face; and eight times a count, plus its face
	for i := range v.Dice {
		face := uint(v.Dice[i]) % 8
		counts += 1 << (4 * face)
		best = max(best, counts>>(4*face)&7*8+face)
	}
	var held uint8
	for i := range v.Dice {
		if uint(v.Dice[i]) == best%8 {
			held |= 1 << i
		}
	}
	return hand.Unmask(held), "that is the largest group"
}
