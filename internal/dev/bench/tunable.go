package main

import "github.com/dicearena/dicearena/sdk"

// A tunable is a bot with three options. This file is also part of that bot's source.
type tunable struct{ face, both, stand float64 }

func (t tunable) decide(v sdk.View) (hold sdk.Hold) {
	worth := func(face int) float64 { return float64(v.Dice.Count(face)) + t.face*float64(face) }
	best := v.Dice[0]
	for _, face := range v.Dice {
		if worth(face) >= worth(best) {
			best = face
		}
	}
	target, last := v.ToBeat()
	if last && v.Hand().Beats(target) {
		return sdk.Stand()
	}
	strength := float64(v.Hand().Category()-sdk.HighCard) + float64(best)/7
	if !last && strength-0.5*float64(v.RollsLeft) >= t.stand {
		return sdk.Stand()
	}
	for i, face := range v.Dice {
		hold[i] = face == best || v.Dice.Count(face) > 1 && worth(face) >= t.both*worth(best)
	}
	return hold
}
