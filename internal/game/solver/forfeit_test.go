package solver_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/dicearena/dicearena/internal/dev/gametest"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/game/view"
)

// arbitrary does something else in every position of a kind, and fails in one of so many.
func arbitrary(rules hand.Rules, kind position.Kind, seed, failsIn uint64) func(*view.View) uint8 {
	index := position.NewIndex(rules, kind)
	sound := quickHoldOf(rules, "largest-group")
	return func(v *view.View) uint8 {
		draw := rand.NewPCG(seed, uint64(index.Of(v))).Uint64()
		switch {
		case draw>>16%failsIn == 0:
			return solver.Fail
		case draw&256 == 0:
			return sound(v)
		}
		return uint8(draw) & hand.Stand
	}
}

func TestOutcomesWithForfeitsAreThoseOfPlay(outer *testing.T) {
	gametest.Check(outer, 16, func(t *rapid.T) {
		rules := gametest.Rules(t)
		if rules.Players() > 2 {
			rules = must(rules.WithPlayers(2))
		}
		length := rules.Wins() + rules.Rounds()
		var holds []func(*view.View) uint8
		var seats []*solver.Profile
		for range rules.Players() {
			kind := position.Kind(rapid.IntRange(0, 2).Draw(t, "kind"))
			if !kind.Suits(rules) || kind == position.WithLead && length > 4 {
				kind = position.Usual
			}
			hold := arbitrary(rules, kind, rapid.Uint64().Draw(t, "policy"), uint64(20*length))
			holds = append(holds, hold)
			seats = append(seats, solver.NewProfile(rules, solver.PolicyOf(kind, hold)))
		}
		checkOutcome(outer, rules, holds, solver.Evaluate(seats...), 50_000/length)
	})
}

func checkOutcome(t *testing.T, rules hand.Rules, holds []func(*view.View) uint8, want solver.Outcome, matches int) {
	referee := match.NewReferee(rules)
	dice := match.NewDice("forfeits", rules, nil)
	var wins, forfeits [2]int
	var points [2]sample
	for set := range int64(matches) {
		s := referee.Start()
		for !s.Over() {
			if !s.Asking() {
				referee.Begin(&s, dice.Draw(set, s.Round, s.Seat))
				continue
			}
			move := holds[s.Seat](&s.View)
			if move == match.ForfeitMove {
				forfeits[s.Seat]++
			}
			referee.Move(&s, move)
		}
		if s.Winner != match.Nobody {
			wins[s.Winner]++
		}
		for seat := range holds {
			points[seat].add(float64(s.Seats[seat].Score))
		}
	}
	for seat := range holds {
		what := fmt.Sprint(rules, ", seat ", seat)
		checkShare(t, what+" wins", wins[seat], matches, want[seat].Win)
		checkShare(t, what+" forfeits", forfeits[seat], matches, want[seat].Forfeit)
		if rules.HasPoints() {
			points[seat].check(t, what+" points", want[seat].Points)
		}
	}
}

func TestEqualProfilesAreExactlyEven(t *testing.T) {
	for _, name := range []string{"standard", "roll-limit,wins=100", "pointy,rounds=3"} {
		seats := profiles(parse(name), "guide", "guide")
		if met := solver.Meet(seats[0], seats[1]); met[0] != met[1] || met[0].Win != 0.5 {
			t.Errorf("%s: %+v", name, met)
		}
	}
}
