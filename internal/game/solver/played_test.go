package solver_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

const (
	matches = 20_000
	// sigmas is wide enough that a hundred comparisons all pass 99 times in 100.
	sigmas = 4
)

type sample struct{ n, sum, squares float64 }

func (s *sample) add(x float64) {
	s.n++
	s.sum += x
	s.squares += x * x
}

func (s *sample) check(t *testing.T, what string, want float64) {
	t.Helper()
	mean := s.sum / s.n
	near(t, what, mean, want, sigmas*math.Sqrt(max(s.squares/s.n-mean*mean, 0)/s.n)+1e-9)
}

func checkShare(t *testing.T, what string, count, n int, want float64) {
	t.Helper()
	near(t, what, float64(count)/float64(n), want, sigmas*math.Sqrt(want*(1-want)/float64(n)))
}

// quickHoldOf asks a built-in each position once.
func quickHoldOf(rules hand.Rules, name string) func(*view.View) uint8 {
	if name == "optimal" {
		return solver.For(rules).Best
	}
	hold := holdOf(rules, name)
	holds := position.NewHolds(position.NewIndex(rules, position.Usual))
	return func(v *view.View) uint8 {
		n := holds.Of(v)
		if holds.Hold(n) == position.Unknown {
			holds.Set(n, hold(v))
		}
		return holds.Hold(n)
	}
}

// play steps the referee's core through matches, and shows it every decision and every end.
func play(rules hand.Rules, names []string, decided func(*view.View, uint8), ended func(*match.State)) {
	referee := match.NewReferee(rules)
	dice := match.NewDice("played", rules, names)
	var seats []func(*view.View) uint8
	for _, name := range names {
		seats = append(seats, quickHoldOf(rules, name))
	}
	var s match.State
	for set := range int64(matches) {
		for s = referee.Start(); !s.Over(); {
			for referee.Begin(&s, dice.Draw(set, s.Round, s.Seat)); s.Asking(); {
				hold := seats[s.Seat](&s.View)
				decided(&s.View, hold)
				referee.Hold(&s, hold)
			}
		}
		ended(&s)
	}
}

func checkWins(t *testing.T, rules string, seat int, want float64, names ...string) {
	t.Helper()
	wins := 0
	play(parse(rules), names, func(*view.View, uint8) {}, func(s *match.State) {
		if int(s.Winner) == seat {
			wins++
		}
	})
	checkShare(t, fmt.Sprint(rules, names, " seat ", seat), wins, matches, want)
}

func TestPlayedWins(t *testing.T) {
	for name, want := range vsReference {
		checkWins(t, "standard", 0, want[0], name, "reference")
		checkWins(t, "standard", 1, want[1], "reference", name)
	}
	for _, want := range houseRules {
		checkWins(t, want.rules+",wins=1", 0, want.perfect[0], "optimal", "optimal")
		checkWins(t, want.rules, 0, want.perfect[1], "optimal", "optimal")
		checkWins(t, want.rules, 0, want.largestGroup[0], "largest-group", "reference")
		checkWins(t, want.rules, 1, want.largestGroup[1], "reference", "largest-group")
	}
	for seat, want := range threeChances {
		checkWins(t, "players=3", seat, want, threeBots...)
	}
	for rounds, want := range pointyFirstSeat {
		checkWins(t, fmt.Sprint("pointy,rounds=", rounds), 0, want, "optimal", "optimal")
	}
	checkWins(t, "pointy", 0, pointyLargestGroup, "largest-group", "reference")
}

func TestPlayedPoints(t *testing.T) {
	for name, want := range pointsPerTurn {
		var points sample
		play(parse("pointy,players=1"), []string{name}, func(*view.View, uint8) {}, func(s *match.State) {
			points.add(float64(s.Seats[0].Score) / 5)
		})
		points.check(t, name, want)
	}
}

func TestPlayedFinalHands(t *testing.T) {
	for _, want := range houseRules {
		var counts [hand.CategoryCount]int
		turns := 0
		for set := range int64(matches / 20) {
			m := must(referee.New(referee.Deal{Rules: sdk.Rules(parse(want.rules)), Seed: "played", Set: set}))
			for !m.Over() {
				if err := m.Hold(bots.Reference(m.View())); err != nil {
					t.Fatal(err)
				}
			}
			for _, round := range m.Rounds() {
				counts[round.Turns[0].Hand.Category()]++
				turns++
			}
		}
		for c := range hand.CategoryCount {
			checkShare(t, want.rules+" "+c.String(), counts[c], turns, want.referenceFinal[c])
		}
	}
}

// The luck adjustment rests on this: the start, less a seat's losses, plus its
// rival's, has the mean of the result. So has the value of any position.
func TestLossesAreUnbiased(t *testing.T) {
	for _, name := range combined {
		rules := parse(name)
		if rules.Wins() > 5 {
			continue
		}
		names := []string{"largest-group", "reference"}[:rules.Players()]
		s := solver.For(rules)
		var adjusted, fromSecondRound sample
		lost := 0.0
		second := 0.0
		seen := false
		play(rules, names, func(v *view.View, hold uint8) {
			sign := 1 - 2*float64(v.Seat)
			if !seen && int(v.Round) >= min(2, rules.Wins()+rules.Rounds()) && int(v.Seat) == len(names)-1 {
				second = float64(v.Seat) + sign*s.Value(v) + lost
				seen = true
			}
			lost += sign * s.Loss(v, hold)
		}, func(end *match.State) {
			adjusted.add(s.Start() - lost)
			result := float64(1 - end.Winner)
			if len(names) == 1 {
				result = float64(end.Seats[0].Score)
			}
			if seen {
				fromSecondRound.add(second - lost - result)
			}
			lost = 0
			seen = false
		})
		adjusted.check(t, name+" adjusted", evaluate(rules, names...)[0])
		fromSecondRound.check(t, name+" luck after a position", 0)
	}
}
