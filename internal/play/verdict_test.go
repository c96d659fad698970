package play

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
	"github.com/dicearena/dicearena/sdk/sdktest"
)

func TestAVerdictSaysWhy(t *testing.T) {
	// A hand is its dice, and after a slash the rolls that it took.
	for _, c := range []struct{ rules, hands, want string }{
		{"", "11234 66234", "Bo won the round: sixes beat ones."},
		{"", "33366 22456", "Ann won the round: full house beats one pair."},
		{"", "44411 33366", "Ann won the round: fours beat threes."},
		{"", "55221 55116", "Ann won the round: equal top pairs; twos beat ones."},
		{"", "44422 44455", "Bo won the round: equal threes of a kind; fives beat twos."},
		{"", "66531 66432", "Ann won the round: the odd dice decide, and a five beats a four."},
		{"", "12345 23456", "Bo won the round: a run up to a six beats a run up to a five."},
		{"", "22334 22334", "A draw: equal hands."},
		{"players=3", "22334 11234 22334", "A draw: equal hands for Ann and Cy."},
		{"players=3", "11234 55666 22666", "Bo won the round: equal threes of a kind; fives beat twos."},
		{"fewer-rolls", "22334/3 22334/2", "Bo won the round: equal hands; Bo used fewer rolls."},
		{"fewer-rolls", "22334/2 22334/2", "A draw: equal hands, in as many rolls."},
		{"dead-busts", "12346 13456", "A draw: equal hands, since all busts are equal."},
		{"aces-wild", "12556 13444", "Ann won the round: fives beat fours."},
		{"straight-high", "12345 66655", "Ann won the round: straight beats full house."},
		{"short-straights", "12345 34566", "Ann won the round: five in a row beats four in a row."},
		{"short-straights", "12344 11234", "Ann won the round: the odd dice decide, and a four beats a one."},
		{"wraparound", "12456 12345", "Bo won the round: five in a row beats a straight that wraps around."},
	} {
		rules := sdktest.Rules(t, c.rules)
		var turns []referee.Turn
		for seat, written := range strings.Fields(c.hands) {
			dice, _ := sdk.ParseDice(written[:5])
			turns = append(turns, referee.Turn{Seat: seat, Hand: rules.RankAfter(dice, int((written + "/3")[6]-'0'))})
		}
		if got := handsVerdict(rules, turns, []string{"Ann", "Bo", "Cy"}, Pips).String(); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.rules, c.hands, got, c.want)
		}
	}
	if got := whyBetter(sdk.Rules{}, sdk.Dice{2, 3, 4, 6, 6}, sdk.Dice{1, 1, 2, 3, 4}, Cards); got != "aces beat nines" {
		t.Errorf("with card faces: %q", got)
	}
}

func TestEveryDifferenceHasAReason(t *testing.T) {
	for _, written := range []string{"", "dead-busts,short-straights", "wraparound,short-straights,straight-high"} {
		rules := sdktest.Rules(t, written)
		for _, a := range hand.Faces[:hand.Count] {
			for _, b := range hand.Faces[:hand.Count] {
				x := rules.Rank(a)
				y := rules.Rank(b)
				if !y.Beats(x) && (whyBetter(rules, a, b, Pips) != "") != x.Beats(y) {
					t.Fatalf("%v: %v against %v: %q", rules, a, b, whyBetter(rules, a, b, Pips))
				}
			}
		}
	}
}

func TestTheLogFollowsEveryChip(t *testing.T) {
	said := map[string]bool{}
	for seed := range 60 {
		g := start(t, []string{"ante=10,dead-busts", "pointy,rounds=2,ante=10"}[seed%2], fmt.Sprint(seed), ann, Player{Name: "Bo"})
		finish(t, g, bots.Stand)
		var before []int
		for _, e := range g.Log(Pips) {
			if e.Kind == RoundEnds {
				pot := -before[0] - before[1]
				want := fmt.Sprintf("The pot of %d chips stays.", pot)
				for seat, name := range g.Names() {
					if e.Chips[seat] == before[seat]+pot {
						want = fmt.Sprintf("%s took the pot of %d chips", name, pot)
					}
				}
				said[want[:3]] = true
				if pot > 0 && !strings.HasPrefix(e.Verdict.Pot, want) {
					t.Fatalf("from %v to %v: %q, want %q", before, e.Chips, e.Text, want)
				}
			}
			if e.Chips != nil {
				before = e.Chips
			}
		}
		if !slices.Equal(before, g.Match().Chips()) {
			t.Fatalf("the log ends at %v, and the match at %v", before, g.Match().Chips())
		}
	}
	if len(said) != 3 {
		t.Errorf("the pot went only to %v", said)
	}
}

func TestTheRankingFollowsTheRules(t *testing.T) {
	for written, want := range map[string]string{
		"":              "five four full straight three two one high",
		"straight-high": "five four straight full three two one high",
		"wraparound":    "five four full straight three two one",
	} {
		var got []string
		for _, h := range Ranking(sdktest.Rules(t, written)) {
			got = append(got, strings.Fields(categoryName(h.Category()))[0])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %v, want %s", written, got, want)
		}
	}
	for _, rule := range HouseRules() {
		if terms := Terms(sdktest.Rules(t, rule.Word)); !slices.Equal(terms, []string{"2 players", rule.Meaning}) {
			t.Errorf("%s has the terms %q", rule.Word, terms)
		}
	}
}

func TestASettledPositionHasNoAdvice(t *testing.T) {
	for written, want := range map[string]string{
		"23455":                                  "",
		"23455 rules=pointy round=5 scores=0,30": "The match is already lost, whatever you hold.",
		"23455 rules=pointy round=5 scores=30,0": "The match is already won, whatever you hold.",
		"23455 rules=pointy round=4 scores=0,19": "The match is all but lost: no hold has a chance of 1 in 2,000.",
	} {
		v := sdktest.View(t, written)
		if got := Settled(v, Choices(v)); got != want {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
}
