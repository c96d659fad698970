package wire

import (
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
)

func TestALineIsReadBackAsItsView(t *testing.T) {
	for _, name := range []string{"standard", "pointy,players=1", "players=8,roll-limit,fewer-rolls", "pointy,players=3,aces-wild"} {
		rules, err := hand.ParseRules(name)
		if err != nil {
			t.Fatal(err)
		}
		for v := range position.EveryHand(rules) {
			line := Line(rules, &v)
			if gotRules, got, err := ParseLine(line); err != nil || gotRules != rules || got != v {
				t.Fatalf("%s is read as %v, %+v (%v)", line, gotRules, got, err)
			}
		}
	}
}

func TestLinesWrittenByHand(t *testing.T) {
	for line, want := range map[string]string{
		`{"dice":[5,5,4,3,2]}`:                             `"dice":[2,3,4,5,5],"hand":"one-pair","rolls_used":1,"rolls_left":2,"round":1,"seat":0`,
		"\uFEFF {\"dice\":[1,1,1,1,1],\"rolls_left\":1}\r": `"rolls_used":2,"rolls_left":1`,
		`'{"dice":[1,1,1,1,1],"rolls_used":2}'`:            `"rolls_used":2,"rolls_left":1`,
		`"{\"dice\":[1,1,1,1,1],\"seed\":7,\"new\":1}"`:    `"seed":7}`,
		`{"dice":[1,1,1,1,1],"to_beat":[6,6,6,2,1]}`:       `"seat":1,"score":0,"to_beat":[1,2,6,6,6],"ahead":true`,

		``:                                     "not a whole view",
		`23455`:                                "not a whole view",
		`{"dice":[1,1,1,1,1],"rolls_`:          "not a whole view",
		`{}`:                                   `"dice" must be five faces`,
		`{"dice":[1,2,3,4,7]}`:                 `"dice" must be five faces`,
		`{"dice":[1,2,3,4,9]}`:                 `"dice" must be five faces`,
		`{"dice":"12345"}`:                     `"dice" cannot be this string`,
		`{"dice":[1,1,1,1,1],"score":-1}`:      `"score" cannot be this number -1`,
		`{"dice":[1,1,1,1,1],"rolls_left":3}`:  "must each be 1 or 2",
		`{"dice":[1,1,1,1,1],"rolls_used":9}`:  "must each be 1 or 2",
		`{"dice":[1,1,1,1,1],"seat":2}`:        "no seat 2",
		`{"dice":[1,1,1,1,1],"rules":"ponty"}`: `"pointy"`,

		`{"dice":[1,1,1,1,1],"rivals":[{"seat":9}]}`:                           "no rival in seat 9",
		`{"dice":[1,1,1,1,1],"seat":0,"to_beat":[1,2,3,4,5]}`:                  "no dice yet",
		`{"dice":[1,1,1,1,1],"to_beat":[1,2,3,4,5],"rivals":[{"score":1}]}`:    "change both",
		`{"dice":[1,1,1,1,1],"seat":1,"rivals":[{"rolls_used":4,"dice":[1]}]}`: "4 rolls",
	} {
		rules, v, err := ParseLine(line)
		got := Line(rules, &v)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", line, got, want)
		}
	}
}
