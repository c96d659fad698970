package main

import (
	"testing"

	"github.com/dicearena/dicearena/sdk"
	"github.com/dicearena/dicearena/sdk/sdktest"
)

func TestHolds(t *testing.T) {
	sdktest.Keeps(t, decide, "12466", 6, 6)
	sdktest.Keeps(t, decide, "23456 rolls-left=1 to-beat=66421", 2, 3, 4, 5, 6)
}

func TestEveryPosition(t *testing.T) {
	sdktest.TryAll(t, decide, sdk.Rules{})
}
