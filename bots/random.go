package bots

import "github.com/dicearena/dicearena/sdk"

// Random holds each die with chance one half, drawn from the view's seed.
func Random(v sdk.View) sdk.Hold {
	hold, _ := random(&v)
	return hold
}

func random(v *sdk.View) (sdk.Hold, string) {
	var hold sdk.Hold
	for i := range hold {
		hold[i] = v.Seed>>i&1 == 1
	}
	return hold, "it tossed a coin for each die"
}
