package main

import (
	"math"
	"testing"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/sdk"
	"github.com/dicearena/dicearena/sdk/sdktest"
)

func TestPositions(t *testing.T) {
	sdktest.Keeps(t, expectimax, "12666", 6, 6, 6)
	sdktest.Keeps(t, expectimax, "23455 rolls-left=1 to-beat=66621", 2, 3, 4, 5)
	sdktest.Keeps(t, expectimax, "12255 to-beat=66432", 1, 2, 2, 5, 5)
	sdktest.TryAll(t, expectimax, sdk.Rules{})
}

func TestBeatsTheReference(t *testing.T) {
	const sets = 1000
	wins := 0
	for seed := range uint64(sets) {
		wins += 1 - sdktest.PlayMatch(sdk.Rules{}, seed, expectimax, bots.Reference).Winner
		wins += sdktest.PlayMatch(sdk.Rules{}, seed, bots.Reference, expectimax).Winner
	}
	if float64(wins) < sets+3*math.Sqrt(sets) {
		t.Errorf("won %d of %d matches", wins, 2*sets)
	}
}
