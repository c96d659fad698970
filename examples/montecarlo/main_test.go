package main

import (
	"math"
	"testing"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/sdk"
	"github.com/dicearena/dicearena/sdk/sdktest"
)

func TestPositions(t *testing.T) {
	sdktest.Keeps(t, montecarlo, "16666", 6, 6, 6, 6)
	sdktest.Keeps(t, montecarlo, "12255 to-beat=66432", 1, 2, 2, 5, 5)
	sdktest.TryAll(t, montecarlo, sdktest.Rules(t, "pointy,players=1"))
}

func TestFindsTheBestHoldMoreOftenThanTheReference(t *testing.T) {
	lead := 0.0
	differences := 0.0
	for seed := range uint64(100) {
		for _, d := range sdktest.PlayMatch(sdk.Rules{}, seed, bots.Optimal, bots.Optimal).Decisions {
			best := kept(d.View, d.Hold)
			mine := kept(d.View, montecarlo(d.View)) == best
			theirs := kept(d.View, bots.Reference(d.View)) == best
			if mine == theirs {
				continue
			}
			differences++
			if mine {
				lead++
			} else {
				lead--
			}
		}
	}
	if lead < 3*math.Sqrt(differences) {
		t.Errorf("ahead by %.0f in %.0f positions", lead, differences)
	}
}

func kept(v sdk.View, hold sdk.Hold) (faces sdk.Dice) {
	copy(faces[:], v.Dice.Kept(hold))
	return faces
}
