package referee_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

var update = flag.Bool("update", false, "rewrite the saved playthroughs")

func deal(t *testing.T, text string) referee.Deal {
	t.Helper()
	rules, err := sdk.ParseRules(text)
	if err != nil {
		t.Fatal(err)
	}
	return referee.Deal{Rules: rules, Seed: "7", Names: strings.Split("abcdefgh"[:rules.Players()], "")}
}

func start(t *testing.T, d referee.Deal) *referee.Match {
	t.Helper()
	m, err := referee.New(d)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// The saved playthroughs are what stored replays mean. A change that alters
// them breaks those replays.
func TestSavedPlaythroughs(t *testing.T) {
	var text strings.Builder
	for _, rules := range []string{
		"standard", "players=3,wins=2,ante=2,aces-wild,fewer-rolls,roll-limit", "pointy,players=4,rounds=1,wraparound", "pointy,players=1",
	} {
		d := deal(t, rules)
		d.Set = 3
		d.Rotation = d.Rules.Players() - 1
		m := start(t, d)
		for !m.Over() {
			v := m.View()
			hold := sdk.Stand()
			if v.Hand().Category() < sdk.Straight {
				hold = v.Dice.Matching()
			}
			if err := m.Hold(hold); err != nil {
				t.Fatal(err)
			}
		}
		fmt.Fprintf(&text, "%s: seats %v, winner %d, chips %v, moves %x\n", rules, m.Seats(), m.Winner(), m.Chips(), m.Moves())
		for _, round := range m.Rounds() {
			for _, turn := range round.Turns {
				fmt.Fprintf(&text, "    seat %d:", turn.Seat)
				for _, step := range turn.Steps {
					fmt.Fprintf(&text, " %v (seed %x)", step.Dice, step.View.Seed)
				}
				fmt.Fprintf(&text, " %v, die %d\n", turn.Hand.Category(), turn.Die)
			}
			fmt.Fprintf(&text, "  winner %d, scores %v\n", round.Winner, round.Scores)
		}
	}
	const path = "testdata/playthroughs.txt"
	if *update {
		if err := os.WriteFile(path, []byte(text.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || string(want) != text.String() {
		t.Errorf("%s (%v) differs from:\n%s", path, err, &text)
	}
}

func TestASetSeatsEveryBotEverywhereOnTheSameDice(t *testing.T) {
	for _, rules := range []string{"standard", "players=3", "players=8"} {
		d := deal(t, rules)
		for d.Set = range 10 {
			seated := map[string]bool{}
			first := map[sdk.Dice]bool{}
			for d.Rotation = range len(d.Names) {
				m := start(t, d)
				for seat, name := range m.Seats() {
					seated[fmt.Sprint(name, seat)] = true
				}
				first[m.View().Dice] = true
			}
			if len(seated) != len(d.Names)*len(d.Names) || len(first) != 1 {
				t.Errorf("%s, set %d: seatings %v, first rolls %v", rules, d.Set, seated, first)
			}
		}
	}
}

func TestAFinishedMatchRefusesMoves(t *testing.T) {
	m := start(t, deal(t, "standard"))
	if err := m.Forfeit(); err != nil || m.Winner() != 1 || !m.Rounds()[0].Turns[0].Forfeited {
		t.Fatalf("after a forfeit: %v, winner %d", err, m.Winner())
	}
	for _, err := range []error{m.Hold(sdk.Stand()), m.Forfeit()} {
		if !errors.Is(err, referee.ErrOver) {
			t.Errorf("got %v, want ErrOver", err)
		}
	}
	if len(m.Moves()) != 1 || m.View().Dice != (sdk.Dice{}) {
		t.Errorf("moves %v, view %v", m.Moves(), m.View())
	}
}

func TestBadDealsAndMoves(t *testing.T) {
	for _, d := range []referee.Deal{{Names: []string{"a"}}, {Rotation: 2}, {Rotation: -1}, {Set: -1}} {
		if _, err := referee.New(d); err == nil {
			t.Errorf("%+v is accepted", d)
		}
	}
	for _, moves := range [][]byte{{33}, {32, 0}, slices.Repeat([]byte{31}, 1000)} {
		if _, err := referee.Replay(referee.Deal{}, moves); err == nil {
			t.Errorf("the moves %.8x are accepted", moves)
		}
	}
}
