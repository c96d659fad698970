package hand

import (
	"strings"
	"testing"
)

func TestCanonicalRules(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "standard",
		" Standard ":                         "standard",
		"players=2,wins=5":                   "standard",
		"WRAPAROUND , aces-wild,":            "aces-wild,wraparound",
		"aces wild, players = 3":             "players=3,aces-wild",
		"aces_wild,aces-wild":                "aces-wild",
		"ante=1000 rounds=50 pointy":         "pointy,rounds=50,ante=1000",
		"players=1,rounds=5,pointy":          "pointy,players=1",
		"standard,roll-limit,wins=100":       "wins=100,roll-limit",
		"straight-high,short-straights":      "short-straights,straight-high",
		"fewer-rolls,dead-busts,players=8":   "players=8,dead-busts,fewer-rolls",
		"players=3,players=3,ante=2,wins=01": "players=3,wins=1,ante=2",
	} {
		if got := mustRules(t, text); got.String() != want || got != mustRules(t, want) {
			t.Errorf("%q is %v, want %s", text, got, want)
		}
	}
	if mustRules(t, "standard") != (Rules{}) {
		t.Error("the zero rules are not standard")
	}
}

func TestRefusedRules(t *testing.T) {
	for text, want := range map[string]string{
		"ace-wild":                  `did you mean "aces-wild"?`,
		"wild":                      `did you mean "aces-wild"?`,
		"player=3":                  `did you mean "players"?`,
		"standrad":                  `did you mean "standard"?`,
		"players":                   "as in players=3",
		"players=9":                 "2 to 8",
		"players=0":                 "2 to 8",
		"players=1":                 `needs "pointy"`,
		"wins=101":                  "1 to 100",
		"wins=two":                  `not "two"`,
		"wins=65541":                "1 to 100",
		"ante=0":                    "1 to 1000",
		"ante=-1":                   "1 to 1000",
		"pointy,rounds=51":          "1 to 50",
		"rounds=5":                  "means nothing in Dice Poker",
		"pointy,wins=5":             "means nothing in Pointy",
		"pointy,dead-busts":         "means nothing in Pointy",
		"fewer-rolls,pointy":        "means nothing in Pointy",
		"pointy,players=1,ante=1":   "two players or more",
		"aces-wild=yes":             "takes no value",
		"players=3,players=4":       "given twice",
		strings.Repeat("x", 100000): "unknown rule",
	} {
		if _, err := ParseRules(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %.100v, want %s", text, err, want)
		}
	}
}

func TestDiceAsPeopleTypeThem(t *testing.T) {
	for _, text := range []string{"12456", "6-5-4-2-1", "1 2 4 5 6", " 1, 2,4,5,6 ", "a k q 10 9", "AKQT9", "akq109", "[1,2,4,5,6]", "⚀⚁⚃⚄⚅"} {
		if got := Faces[mustDice(t, text)]; got != [5]int{1, 2, 4, 5, 6} {
			t.Errorf("%q is %v", text, got)
		}
	}
	for text, want := range map[string]string{"": "has 0", "1234": "has 4", "123456": "has 6", "12347": `"7"`, "23450": `"0"`, "1234x": `"x"`, "23459": "mixes"} {
		if _, err := ParseDice(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParseRules(f *testing.F) {
	f.Add("pointy, players = 3, aces wild")
	f.Add("=,= =")
	f.Fuzz(func(t *testing.T, text string) {
		if r, err := ParseRules(text); err == nil && mustRules(t, r.String()) != r {
			t.Errorf("%q is %v, which does not parse to itself", text, r)
		}
	})
}
