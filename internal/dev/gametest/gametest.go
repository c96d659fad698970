// Package gametest draws rules for property tests.
package gametest

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dicearena/dicearena/internal/game/hand"
)

// Check tries a property on so many cases, which are the same every time unless
// the test is given -rapid.seed.
func Check(t *testing.T, cases int, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]int{"rapid.seed": 1, "rapid.checks": cases} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			_ = f.Value.Set(fmt.Sprint(value)) // any number is valid
			defer func() { _ = f.Value.Set(f.DefValue) }()
		}
	}
	rapid.Check(t, property)
}

// Words draws the words of any valid rules with matches of modest length.
func Words(t *rapid.T) []string {
	options := []string{"aces-wild", "roll-limit", "short-straights", "straight-high", "wraparound"}
	words := []string{fmt.Sprint("wins=", rapid.IntRange(1, 8).Draw(t, "wins"))}
	fewest := 2
	if rapid.Bool().Draw(t, "pointy") {
		words = []string{"pointy", fmt.Sprint("rounds=", rapid.IntRange(1, 8).Draw(t, "rounds"))}
		fewest = 1
	} else {
		options = append(options, "dead-busts", "fewer-rolls")
	}
	players := rapid.IntRange(fewest, 8).Draw(t, "players")
	words = append(words, fmt.Sprint("players=", players))
	if players > 1 {
		options = append(options, fmt.Sprint("ante=", rapid.IntRange(1, 1000).Draw(t, "ante")))
	}
	for _, option := range options {
		if rapid.Bool().Draw(t, option) {
			words = append(words, option)
		}
	}
	return words
}

// Rules draws the rules of [Words].
func Rules(t *rapid.T) hand.Rules { return Parse(strings.Join(Words(t), ",")) }

// Parse reads rules that are known to be valid.
func Parse(text string) hand.Rules {
	rules, err := hand.ParseRules(text)
	if err != nil {
		panic(err)
	}
	return rules
}
