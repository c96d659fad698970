package bots

import "github.com/dicearena/dicearena/sdk"

// Stand always keeps its first roll.
func Stand(v sdk.View) sdk.Hold {
	hold, _ := stand(&v)
	return hold
}

func stand(*sdk.View) (sdk.Hold, string) { return sdk.Stand(), "it never rolls again" }
