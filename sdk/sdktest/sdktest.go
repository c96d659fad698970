// Package sdktest tries bots in process, in tests and under a debugger.
//
// [Keeps] asserts what a bot holds in a position written as text, and [TryAll]
// tries it on every kind of position:
//
//	func TestBot(t *testing.T) {
//		sdktest.Keeps(t, decide, "23455", 5, 5)
//		sdktest.Keeps(t, decide, "23455 rolls-left=1 to-beat=66621", 2, 3, 4, 5)
//		sdktest.TryAll(t, decide, sdk.Rules{})
//	}
//
// [PlayTurn] and [PlayMatch] play on seeded dice and return every decision.
// They need no test, so a bot can learn from them.
package sdktest

import (
	"fmt"
	"iter"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/sdkview"
	"github.com/dicearena/dicearena/sdk"
)

// Rules reads rules as [sdk.ParseRules] does, or stops the test.
func Rules(t testing.TB, text string) sdk.Rules {
	t.Helper()
	rules, err := sdk.ParseRules(text)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

// View reads a position as [ParseView] does, or stops the test.
func View(t testing.TB, text string) sdk.View {
	t.Helper()
	v, err := ParseView(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// Keeps fails the test unless the bot keeps just these faces, in any order, in
// a position that [ParseView] reads. No faces is a roll of all five dice, and
// all five are a stand.
func Keeps(t testing.TB, bot sdk.Bot, position string, faces ...int) {
	t.Helper()
	v := View(t, position)
	hold, err := ask(bot, v)
	if err != nil {
		t.Errorf("%s: %v", position, err)
		return
	}
	got := v.Dice.Kept(hold)
	want := slices.Sorted(slices.Values(faces))
	if !slices.Equal(got, want) {
		t.Errorf("%s: the bot keeps %v, want %v", position, got, want)
	}
}

// TryAll asks the bot twice about each of the [Positions]. It fails the test at
// the first in which the bot panics, or keeps other faces the second time.
func TryAll(t testing.TB, bot sdk.Bot, rules sdk.Rules) {
	t.Helper()
	for v := range Positions(rules) {
		var holds [2]sdk.Hold
		for i := range holds {
			var err error
			holds[i], err = ask(bot, v)
			if err != nil {
				t.Errorf("%v: %v", v, err)
				return
			}
		}
		if holds[0] == holds[1] {
			continue
		}
		first := v.Dice.Kept(holds[0])
		second := v.Dice.Kept(holds[1])
		if !slices.Equal(first, second) {
			t.Errorf("%v: the bot keeps %v, and asked again %v; take randomness from View.NewRand, and remember nothing between calls", v, first, second)
			return
		}
	}
}

// Positions yields every hand in each seat and at each roll, and then every
// hand of the last seat against every hand of the first: about 130,000 views
// that a match can reach. Their order, rounds, scores, seeds and other rivals
// are arbitrary, and the same every time.
func Positions(rules sdk.Rules) iter.Seq[sdk.View] {
	return func(yield func(sdk.View) bool) {
		r := hand.Rules(rules)
		for _, views := range []iter.Seq[view.View]{position.EveryHand(r), position.EveryPairing(r)} {
			for v := range views {
				if !yield(sdkview.Expand(r, &v)) {
					return
				}
			}
		}
	}
}

func ask(bot sdk.Bot, v sdk.View) (hold sdk.Hold, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the bot panics: %v\n%s", cause, debug.Stack())
		}
	}()
	return bot(own(v)), nil
}

// own gives a bot a view that it may scribble on, as it may in the arena.
func own(v sdk.View) sdk.View {
	v.Rivals = slices.Clone(v.Rivals)
	return v
}
