package sdk_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/sdk"
	"github.com/dicearena/dicearena/sdk/sdktest"
)

func TestDiceInAnyOrder(t *testing.T) {
	count := 0
	for sorted := range sdk.AllDice() {
		mixed := sdk.Dice{sorted[3], sorted[0], sorted[4], sorted[2], sorted[1]}
		if sorted.Index() != count || mixed.Index() != count || (sdk.Rules{}).Rank(mixed) != (sdk.Rules{}).Rank(sorted) {
			t.Fatalf("%v and %v are not both hand %d", sorted, mixed, count)
		}
		count++
		want := 1
		keeps := map[string]bool{}
		for face := 1; face <= 6; face++ {
			want *= mixed.Count(face) + 1
		}
		for hold := range mixed.Holds() {
			keeps[fmt.Sprint(slices.Sorted(slices.Values(mixed.Kept(hold))))] = true
		}
		if len(keeps) != want || len(slices.Collect(mixed.Holds())) != want {
			t.Fatalf("%v has the holds %v, want %d of them", mixed, keeps, want)
		}
		for i, kept := range mixed.Matching() {
			if kept != (mixed.Count(mixed[i]) > 1) {
				t.Fatalf("the matching dice of %v are %v", mixed, mixed.Matching())
			}
		}
	}
	if count != 252 {
		t.Errorf("%d hands", count)
	}
}

func TestRollFollowsOutcomes(t *testing.T) {
	const rolls = 50_000
	dice := sdk.Dice{5, 1, 3, 5, 2}
	random := sdk.View{Seed: 1}.NewRand()
	counts := map[sdk.Dice]float64{}
	for range rolls {
		counts[dice.Roll(dice.Keep(5, 5), random)]++
	}
	for next, chance := range dice.Outcomes(dice.Keep(5, 5)) {
		if math.Abs(counts[next]-rolls*chance) > 4*math.Sqrt(rolls*chance) {
			t.Errorf("%v came %.0f times, want about %.0f", next, counts[next], rolls*chance)
		}
		delete(counts, next)
	}
	if len(counts) > 0 {
		t.Errorf("rolled the impossible %v", counts)
	}
}

func TestMisusePanicsClearly(t *testing.T) {
	for want, misuse := range map[string]func(){
		"cannot keep [5 5 5] from 2 3 4 5 5": func() { sdk.Dice{2, 3, 4, 5, 5}.Keep(5, 5, 5) },
		"have no index":                      func() { sdk.Dice{}.Index() },
		"a face is 1 to 6":                   func() { sdk.Dice{7, 1, 1, 1, 1}.Roll(sdk.Stand(), nil) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("the panic is %q, want %q", got, want)
				}
			}()
			misuse()
		}()
	}
}

func TestUnrolledDiceRankBelowEverything(t *testing.T) {
	for _, text := range []string{"standard", "pointy", "dead-busts,fewer-rolls"} {
		rules := sdktest.Rules(t, text)
		unrolled := rules.Rank(sdk.Dice{})
		for dice := range sdk.AllDice() {
			if h := rules.Rank(dice); !h.Beats(unrolled) || unrolled.Beats(h) || h.Dice() != dice {
				t.Fatalf("%s: %v against %v", text, h, unrolled)
			}
		}
	}
}

func TestToBeatIsTheBestRival(t *testing.T) {
	if h, ok := sdktest.View(t, "23455").ToBeat(); ok {
		t.Errorf("the first seat has to beat %v", h)
	}
	h, ok := sdktest.View(t, "23455 rules=players=5 to-beat=11234 to-beat=44421 to-beat=66554").ToBeat()
	if !ok || h.Dice() != (sdk.Dice{1, 2, 4, 4, 4}) {
		t.Errorf("got %v, %v", h, ok)
	}
}

func TestRulesReadTheirSettings(t *testing.T) {
	for word, read := range map[string]func(sdk.Rules) bool{
		"pointy": sdk.Rules.Pointy, "aces-wild": sdk.Rules.AcesWild, "dead-busts": sdk.Rules.DeadBusts,
		"fewer-rolls": sdk.Rules.FewerRolls, "roll-limit": sdk.Rules.RollLimit, "short-straights": sdk.Rules.ShortStraights,
		"straight-high": sdk.Rules.StraightHigh, "wraparound": sdk.Rules.Wraparound,
	} {
		if !read(sdktest.Rules(t, word)) || read(sdk.Rules{}) {
			t.Errorf("%s is misread", word)
		}
	}
	for text, want := range map[string][4]int{"standard": {2, 5, 0, 0}, "pointy,players=3,rounds=7,ante=9": {3, 0, 7, 9}} {
		var r sdk.Rules
		err := json.Unmarshal([]byte(`"`+text+`"`), &r)
		back, _ := json.Marshal(r)
		if got := [4]int{r.Players(), r.Wins(), r.Rounds(), r.Ante()}; err != nil || got != want || string(back) != `"`+text+`"` {
			t.Errorf("%s: %v, %s, %v; want %v", text, got, back, err, want)
		}
	}
}
