package sdktest_test

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/sdk"
	"github.com/dicearena/dicearena/sdk/sdktest"
)

func TestViews(t *testing.T) {
	dice := sdk.Dice{2, 3, 4, 5, 5}
	rival := sdk.Dice{1, 2, 6, 6, 6}
	for text, want := range map[string]sdk.View{
		"55432": {Dice: dice, RollsUsed: 1, RollsLeft: 2, Round: 1, Rivals: []sdk.Rival{{Seat: 1}}},
		"2 3 4 5 5  ROLLS_LEFT=1 to-beat=6 6 6 2 1 round=9 seed=7": {
			Dice: dice, RollsUsed: 2, RollsLeft: 1, Round: 9, Seat: 1, Seed: 7, Rivals: []sdk.Rival{{Dice: rival, RollsUsed: 3}},
		},
		"23455 to-beat=66621/2 rules=roll-limit": {
			Rules: sdktest.Rules(t, "roll-limit"), Dice: dice, RollsUsed: 1, RollsLeft: 1, Round: 1, Seat: 1,
			Rivals: []sdk.Rival{{Dice: rival, RollsUsed: 2}},
		},
		"23455 rules=pointy, players=4 to-beat=66621 to-beat=23455/1 scores=1, 12, 3, 4": {
			Rules: sdktest.Rules(t, "pointy,players=4"), Dice: dice, RollsUsed: 1, RollsLeft: 2, Round: 3, Seat: 2, Score: 3,
			Rivals: []sdk.Rival{{Score: 1, Dice: rival, RollsUsed: 3}, {Seat: 1, Score: 12, Dice: dice, RollsUsed: 1}, {Seat: 3, Score: 4}},
		},
	} {
		if got := sdktest.View(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %v\nwant %v", text, got, want)
		}
	}
}

func TestRefusedViews(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "five dice",
		"2345":                                   "five dice",
		"23455 rolls=1":                          `unknown setting "rolls"`,
		"23455 rolls-left=3":                     "must be 1 to 2",
		"23455 to-beat=666":                      "five dice",
		"23455 to-beat=66621/4":                  "must be 1 to 3",
		"23455 to-beat=66621 to-beat=66621":      "rules=players=3",
		"23455 seat=1":                           "add to-beat=DICE",
		"23455 seat=0 to-beat=66621":             "plays before",
		"23455 rules=ace-wild":                   "aces-wild",
		"23455 scores=1":                         "each of the 2 seats",
		"23455 scores=x,1":                       "a score must be",
		"23455 scores=5,0":                       "already won",
		"23455 seed=-1":                          "whole number",
		"23455 rules=pointy round=6":             "only 5 rounds",
		"23455 rules=roll-limit to-beat=66621/1": "not asked",
	} {
		if _, err := sdktest.ParseView(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

// A spy is a test that records its failures.
type spy struct {
	testing.TB
	failures []string
}

func (s *spy) Errorf(format string, args ...any) {
	s.failures = append(s.failures, fmt.Sprintf(format, args...))
}

func TestFailuresNameThePosition(t *testing.T) {
	rare := func(v sdk.View) sdk.Hold {
		if target, _ := v.ToBeat(); target.Dice() == (sdk.Dice{1, 1, 1, 1, 1}) && v.Dice.Count(6) == 5 && v.RollsLeft == 1 {
			return v.Dice.Keep(1)
		}
		return sdk.Stand()
	}
	calls := 0
	fickle := func(sdk.View) sdk.Hold {
		calls++
		return sdk.Hold{calls%2 == 0}
	}
	for want, try := range map[string]func(testing.TB){
		"23455: the bot keeps [2 3 4 5], want [5 5]": func(t testing.TB) { sdktest.Keeps(t, bots.Reference, "23455", 5, 5) },
		"the bot panics: cannot keep [1]":            func(t testing.TB) { sdktest.Keeps(t, rare, "66666 rolls-left=1 to-beat=11111") },
		"6 6 6 6 6 with 1 roll left":                 func(t testing.TB) { sdktest.TryAll(t, rare, sdk.Rules{}) },
		"asked again":                                func(t testing.TB) { sdktest.TryAll(t, fickle, sdk.Rules{}) },
	} {
		s := &spy{TB: t}
		try(s)
		if len(s.failures) != 1 || !strings.Contains(s.failures[0], want) {
			t.Errorf("the failures are %q, want one with %q", s.failures, want)
		}
	}
}

func TestPositionsHaveEveryHandInEverySeat(t *testing.T) {
	seen := map[[3]int]bool{}
	for v := range sdktest.Positions(sdktest.Rules(t, "players=3")) {
		seen[[3]int{v.Seat, v.RollsLeft, v.Dice.Index()}] = true
	}
	if len(seen) != 3*2*252 {
		t.Errorf("%d kinds of position", len(seen))
	}
}

func TestTurnsEndAsTheOddsSay(t *testing.T) {
	const turns, chance = 20_000, 0.296427249 // of reference's ending on a full house
	full := 0.0
	for seed := range uint64(turns) {
		if sdktest.PlayTurn(bots.Reference, sdk.View{}, seed).Hand.Category() == sdk.FullHouse {
			full++
		}
	}
	if math.Abs(full-turns*chance) > 4*math.Sqrt(turns*chance*(1-chance)) {
		t.Errorf("%.0f full houses in %d turns", full, turns)
	}
}

func TestATurnGoesOnFromItsPosition(t *testing.T) {
	v := sdktest.View(t, "12666 rolls-left=1")
	turn := sdktest.PlayTurn(bots.LargestGroup, v, 1)
	if len(turn.Decisions) != 1 || turn.Decisions[0].View.Dice != v.Dice || turn.Hand.Dice().Count(6) < 3 {
		t.Errorf("got %v", turn)
	}
	limited := sdktest.View(t, "12666 rules=roll-limit to-beat=11234/2")
	limited.Dice = sdk.Dice{}
	if turn := sdktest.PlayTurn(bots.LargestGroup, limited, 1); len(turn.Decisions) != 1 {
		t.Errorf("under roll-limit got %v", turn)
	}
}

func TestOneSeedGivesOneMatch(t *testing.T) {
	play := func(seed uint64) sdktest.Match { return sdktest.PlayMatch(sdk.Rules{}, seed, bots.Random, bots.Guide) }
	if m := play(1); !reflect.DeepEqual(m, play(1)) || reflect.DeepEqual(m, play(2)) || m.Scores[m.Winner] != 5 {
		t.Errorf("got %v", m)
	}
}

func TestAViewMayBeAProtocolLine(t *testing.T) {
	got := sdktest.View(t, `{"rules":"pointy","dice":[2,3,4,5,5],"rolls_used":2,"rolls_left":1,"round":3,"seat":1,"score":4,`+
		`"rivals":[{"seat":0,"score":6,"rolls_used":2,"dice":[1,2,6,6,6]}],"seed":7}`)
	if want := sdktest.View(t, "23455 rules=pointy rolls-left=1 to-beat=66621/2 round=3 scores=6,4 seed=7"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
