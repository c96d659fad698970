package bots

import "github.com/dicearena/dicearena/sdk"

// LargestGroup holds the most frequent face, the higher one on a tie. It
// ignores rivals and house rules.
func LargestGroup(v sdk.View) sdk.Hold {
	hold, _ := largestGroup(&v)
	return hold
}

func largestGroup(v *sdk.View) (sdk.Hold, string) {
	var count [8]int
	best := 0 // eight times a count, plus its face
	for _, face := range v.Dice {
		count[face&7]++
		best = max(best, 8*count[face&7]+face)
	}
	var hold sdk.Hold
	for i, face := range v.Dice {
		hold[i] = face == best%8
	}
	return hold, "that is the largest group"
}
