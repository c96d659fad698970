package sdk_test

import (
	"fmt"
	"log"

	"github.com/dicearena/dicearena/sdk"
)

// This is a whole bot. It holds whatever is paired, and stops once it is ahead.
func ExampleServe() {
	sdk.Serve(func(v sdk.View) sdk.Hold {
		if target, ok := v.ToBeat(); ok && v.Hand().Beats(target) {
			return sdk.Stand()
		}
		return v.Dice.Matching()
	})
}

func ExampleDice_Keep() {
	dice := sdk.Dice{2, 3, 4, 5, 5}
	fmt.Println(dice.Keep(5, 5))
	fmt.Println(dice.Keep(2, 3, 4, 5))
	// Output:
	// roll roll roll keep keep
	// keep keep keep keep roll
}

func ExampleDice_Matching() {
	dice := sdk.Dice{2, 2, 4, 6, 6}
	fmt.Println(dice.Kept(dice.Matching()))
	// Output: [2 2 6 6]
}

// What is the chance that one more roll turns two pair into a full house?
func ExampleDice_Outcomes() {
	var rules sdk.Rules
	dice := sdk.Dice{2, 2, 4, 6, 6}
	total := 0.0
	for next, chance := range dice.Outcomes(dice.Matching()) {
		if rules.Rank(next).Category() == sdk.FullHouse {
			total += chance
		}
	}
	fmt.Printf("%.3f\n", total)
	// Output: 0.333
}

func ExampleDice_Holds() {
	dice := sdk.Dice{1, 6, 6, 6, 6}
	for hold := range dice.Holds() {
		fmt.Print(dice.Kept(hold))
	}
	// Output: [][1][6][1 6][6 6][1 6 6][6 6 6][1 6 6 6][6 6 6 6][1 6 6 6 6]
}

// A table of something about every hand is an array of 252.
func ExampleDice_Index() {
	var sixes [252]int
	for dice := range sdk.AllDice() {
		sixes[dice.Index()] = dice.Count(6)
	}
	fmt.Println(sixes[sdk.Dice{6, 1, 6, 2, 6}.Index()])
	// Output: 3
}

// A bot that simulates takes its randomness from the view, so that its matches
// can be played again.
func ExampleDice_Roll() {
	v := sdk.View{Dice: sdk.Dice{1, 2, 6, 6, 6}, Seed: 7}
	first := v.Dice.Roll(v.Dice.Matching(), v.NewRand())
	again := v.Dice.Roll(v.Dice.Matching(), v.NewRand())
	fmt.Println(first == again, first.Count(6) >= 3)
	// Output: true true
}

func ExampleParseRules() {
	rules, err := sdk.ParseRules("Aces-Wild, players=3")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rules)
	fmt.Println(rules.Rank(sdk.Dice{2, 2, 5, 6, 6}))

	_, err = sdk.ParseRules("ace-wild")
	fmt.Println(err)
	// Output:
	// players=3,aces-wild
	// four-of-a-kind (2 2 5 6 6)
	// unknown rule "ace-wild"; did you mean "aces-wild"?
}

func ExampleView_ToBeat() {
	v := sdk.View{
		Seat: 1, Dice: sdk.Dice{1, 2, 2, 5, 5}, RollsUsed: 1, RollsLeft: 2,
		Rivals: []sdk.Rival{{Dice: sdk.Dice{1, 1, 5, 5, 6}, RollsUsed: 3}},
	}
	if target, ok := v.ToBeat(); ok {
		fmt.Println(v.Hand(), "beats", target, "is", v.Hand().Beats(target))
	}
	// Output: two-pair (1 2 2 5 5) beats two-pair (1 1 5 5 6) is true
}
