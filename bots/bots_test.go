package bots_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/sdk"
	"github.com/dicearena/dicearena/sdk/sdktest"
)

// eachBot runs a test on every built-in.
func eachBot(t *testing.T, test func(t *testing.T, name string, bot sdk.Bot)) {
	for _, name := range bots.Names() {
		bot, _ := bots.Named(name)
		t.Run(name, func(t *testing.T) { test(t, name, bot) })
	}
}

func TestEveryBotAnswersEveryPosition(t *testing.T) {
	eachBot(t, func(t *testing.T, _ string, bot sdk.Bot) {
		for _, rules := range []string{"standard", "players=3,aces-wild,fewer-rolls,roll-limit", "pointy,rounds=2,short-straights", "pointy,players=1"} {
			sdktest.TryAll(t, bot, sdktest.Rules(t, rules))
		}
	})
}

func TestEveryBotGivesReasons(t *testing.T) {
	eachBot(t, func(t *testing.T, name string, _ sdk.Bot) {
		for dice := range sdk.AllDice() {
			if v := sdktest.View(t, dice.String()+" to-beat=22334"); bots.Reason(name, v) == "" {
				t.Fatalf("no reason at %v", v)
			}
		}
	})
	if _, ok := bots.Named("mine"); ok || bots.Reason("mine", sdk.View{}) != "" || !slices.IsSorted(bots.Names()) {
		t.Error("an unknown name is taken for a built-in's, or the names are out of order")
	}
}

func TestPolicies(t *testing.T) {
	for name, cases := range map[string]map[string][]int{
		"reference": {
			"12345": {1, 2, 3, 4, 5}, "22555": {2, 2, 5, 5, 5}, "33333": {3, 3, 3, 3, 3},
			"34566": {3, 4, 5, 6}, "13456": {3, 4, 5, 6}, "23455": {2, 3, 4, 5}, "11234": {1, 2, 3, 4},
			"22466": {2, 2, 6, 6}, "44446": {4, 4, 4, 4}, "12456": {},
			"66654 to-beat=11234":         {6, 6, 6},
			"12456 rules=wraparound":      {1, 2, 4, 5, 6},
			"23455 rules=short-straights": {2, 3, 4, 5, 5},
			"12256 rules=aces-wild":       {2, 2, 6},
			"12466 rules=aces-wild":       {1, 2, 4, 6, 6},
			"34566 rules=aces-wild":       {3, 4, 5, 6, 6},
			"22446 rules=aces-wild":       {2, 2, 4, 4, 6},
			"12556 rules=aces-wild":       {5, 5, 6},
		},
		"guide": {
			"11234": {1, 1}, "34566": {6, 6}, "23455": {2, 3, 4, 5}, "13456": {3, 4, 5, 6}, "22466": {2, 2, 6, 6},
			"12255 to-beat=66432":                               {1, 2, 2, 5, 5},
			"12255 to-beat=12255":                               {2, 2, 5, 5},
			"12255 to-beat=12255 rules=fewer-rolls":             {1, 2, 2, 5, 5},
			"12255 to-beat=66432 rules=pointy":                  {2, 2, 5, 5},
			"12255 to-beat=66432 rules=players=3":               {2, 2, 5, 5},
			"12255 to-beat=66432 to-beat=11345 rules=players=3": {1, 2, 2, 5, 5},
			"12255 to-beat=66432 to-beat=11145 rules=players=3": {2, 2, 5, 5},
		},
		"largest-group": {
			"22466": {6, 6}, "22266": {2, 2, 2}, "12345": {5}, "11111": {1, 1, 1, 1, 1}, "11256 rules=aces-wild": {1, 1},
		},
		"optimal": {
			"23455": {5, 5}, "66224": {6, 6}, "44411": {4, 4, 4}, "12456": {6}, "23455 scores=4,0": {5, 5},
			"12255 to-beat=66432": {1, 2, 2, 5, 5},
		},
		"stand": {"12346": {1, 2, 3, 4, 6}},
	} {
		bot, _ := bots.Named(name)
		t.Run(name, func(t *testing.T) {
			for position, faces := range cases {
				sdktest.Keeps(t, bot, position, faces...)
			}
		})
	}
}

func TestRandomMakesEveryHoldEquallyOften(t *testing.T) {
	counts := map[sdk.Hold]float64{}
	total := 0.0
	for seed := range uint64(500) {
		for _, d := range sdktest.PlayMatch(sdk.Rules{}, seed, bots.Random, bots.Random).Decisions {
			counts[d.Hold]++
			total++
		}
	}
	for hold, n := range counts {
		if len(counts) != 32 || math.Abs(n-total/32) > 4*math.Sqrt(total/32) {
			t.Errorf("%v is %.0f of %.0f holds, of %d kinds", hold, n, total, len(counts))
		}
	}
}

// A rated built-in is its name and its policy. If a change to a policy is meant,
// give the bot its next number in internal/bot/builtin, and put the new hash here.
func TestPoliciesNeverChangeUnnoticed(t *testing.T) {
	want := map[string]string{
		"guide":         "9315b5ba96c0f26f",
		"largest-group": "e4f4ec9b15b77d12",
		"optimal":       "3cb2f5172684845a",
		"random":        "f506d6fe6bee2abd",
		"reference":     "60da213994a212bf",
		"stand":         "a6de941c69f2817a",
	}
	var views []sdk.View
	for _, rules := range []string{
		"standard", "aces-wild", "dead-busts,fewer-rolls,roll-limit", "short-straights,straight-high,wraparound",
		"players=3", "pointy,rounds=3 scores=4,1", "pointy,players=3",
	} {
		for _, rival := range []string{"", "to-beat=12346", "to-beat=22455", "to-beat=14555", "to-beat=33444"} {
			for left := 1; left <= 2; left++ {
				v := sdktest.View(t, fmt.Sprintf("11111 rolls-left=%d rules=%s %s", left, rules, rival))
				for v.Dice = range sdk.AllDice() {
					v.Seed = uint64(len(views)) * 0x9e3779b97f4a7c15 >> 11
					views = append(views, v)
				}
			}
		}
	}
	eachBot(t, func(t *testing.T, name string, bot sdk.Bot) {
		hash := sha256.New()
		for _, v := range views {
			fmt.Fprint(hash, v.Dice.Kept(bot(v)))
		}
		if got := fmt.Sprintf("%.8x", hash.Sum(nil)); got != want[name] {
			t.Errorf("the policy's hash is %s, want %s", got, want[name])
		}
	})
}
