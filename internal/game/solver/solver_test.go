package solver_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/sdkview"
	"github.com/dicearena/dicearena/sdk"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(text string) hand.Rules { return must(hand.ParseRules(text)) }

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.10f, want %.10f ± %.1g", what, got, want, tolerance)
	}
}

// holdOf gives a built-in as a function of the compact view.
func holdOf(rules hand.Rules, name string) func(*view.View) uint8 {
	bot, _ := bots.Named(name)
	expanded := sdkview.Expand(rules, &view.View{})
	return func(v *view.View) uint8 {
		sdkview.Refill(&expanded, v)
		hold := bot(expanded)
		return hand.Mask((*[5]bool)(&hold))
	}
}

// policyOf gives a built-in as the evaluator takes it.
func policyOf(rules hand.Rules, name string) solver.Policy {
	if name == "optimal" {
		return solver.For(rules).Policy()
	}
	return solver.PolicyOf(position.Usual, holdOf(rules, name))
}

func profiles(rules hand.Rules, names ...string) (seats []*solver.Profile) {
	for _, name := range names {
		seats = append(seats, solver.NewProfile(rules, policyOf(rules, name)))
	}
	return seats
}

// evaluate gives each seat's chance, or the points of a solitaire.
func evaluate(rules hand.Rules, names ...string) (scores []float64) {
	outcome := solver.Evaluate(profiles(rules, names...)...)
	if len(names) == 1 {
		return []float64{outcome[0].Points}
	}
	for _, result := range outcome[:len(names)] {
		scores = append(scores, result.Win)
	}
	return scores
}

func TestBuiltinsAgainstReference(t *testing.T) {
	for name, want := range vsReference {
		near(t, name+" first", evaluate(hand.Rules{}, name, "reference")[0], want[0], 1e-7)
		near(t, name+" second", evaluate(hand.Rules{}, "reference", name)[1], want[1], 1e-7)
	}
}

func TestHouseRules(t *testing.T) {
	for _, want := range houseRules {
		t.Run(want.rules, func(t *testing.T) {
			rules := parse(want.rules)
			near(t, "the round", solver.For(rules).StartWorth(), want.perfect[0], 1e-7)
			near(t, "the match", solver.For(rules).Start(), want.perfect[1], 1e-7)
			near(t, "largest-group first", evaluate(rules, "largest-group", "reference")[0], want.largestGroup[0], 1e-7)
			near(t, "largest-group second", evaluate(rules, "reference", "largest-group")[1], want.largestGroup[1], 1e-7)
			var final [hand.CategoryCount]float64
			for end, chance := range solver.Opening().Follow(policyOf(rules, "reference")).Endings {
				final[rules.Ranking().Category[end.Hand]] += chance
			}
			for c := range hand.CategoryCount {
				near(t, c.String(), final[c], want.referenceFinal[c], 1e-7)
			}
		})
	}
}

func TestAdvice(t *testing.T) {
	s := solver.For(hand.Rules{})
	for _, want := range advice {
		turn := solver.Opening()
		h := must(hand.ParseDice(want.dice))
		if want.toBeat != "" {
			turn = turn.Reply(hand.Rules{}, solver.Ending{Hand: must(hand.ParseDice(want.toBeat)), Rolls: 3})
		}
		for i, got := range s.Holds(turn.At(3-want.rollsLeft, h))[:3] {
			if keep := hand.Kept[h][got.Hold].Faces(); !slices.Equal(keep, must(hand.ParseFaces(want.keeps[i]))) {
				t.Errorf("hold %d of %s keeps %v, want %s", i, want.dice, keep, want.keeps[i])
			}
			near(t, want.dice+" keeping "+want.keeps[i], got.Worth, want.worths[i], 1e-7)
		}
	}
}

func TestThreePlayers(t *testing.T) {
	// These bots ignore their rivals, so the order of the seats does not matter.
	for seat, got := range evaluate(parse("players=3"), threeBots...) {
		near(t, threeBots[seat], got, threeChances[seat], 1e-7)
	}
}

func TestPointy(t *testing.T) {
	for rounds, want := range pointyFirstSeat {
		near(t, fmt.Sprint(rounds, " rounds"), solver.For(parse(fmt.Sprint("pointy,rounds=", rounds))).Start(), want, 1e-7)
	}
	alone := parse("pointy,players=1")
	near(t, "the solitaire's start", solver.For(alone).Start()/5, pointsPerTurn["optimal"], 1e-7)
	for name, want := range pointsPerTurn {
		near(t, name+"'s points", evaluate(alone, name)[0]/5, want, 1e-7)
	}
	near(t, "largest-group first", evaluate(parse("pointy"), "largest-group", "reference")[0], pointyLargestGroup, 1e-7)
	near(t, "largest-group second", evaluate(parse("pointy"), "reference", "largest-group")[1], pointyLargestGroup, 1e-7)
}

var combined = []string{
	"standard", "wins=1,roll-limit", "wins=100,dead-busts",
	"aces-wild,dead-busts,fewer-rolls,roll-limit,short-straights,straight-high,wraparound",
	"pointy", "pointy,rounds=1", "pointy,rounds=12,roll-limit,aces-wild,straight-high", "pointy,players=1,rounds=7,short-straights",
}

func TestPerfectPlayAchievesItsValue(t *testing.T) {
	for _, name := range combined {
		rules := parse(name)
		got := evaluate(rules, slices.Repeat([]string{"optimal"}, rules.Players())...)
		near(t, name, got[0], solver.For(rules).Start(), 1e-10)
	}
}

// The visits of an evaluation must account for all that a policy gives away.
func TestMistakesAddUpToTheGap(t *testing.T) {
	for _, name := range []string{"pointy", "pointy,rounds=3,roll-limit", "pointy,players=1"} {
		rules := parse(name)
		s := solver.For(rules)
		lost := 0.0
		names := []string{"optimal", "reference"}[2-rules.Players():]
		got := evaluate(rules, names...)
		solver.Walk(profiles(rules, names...), func(turn solver.Turn, course *solver.Course, share float64) {
			for rolls := 1; rolls < turn.Limit; rolls++ {
				for h, chance := range course.Asked[rolls] {
					v := turn.At(rolls, uint8(h))
					lost += share * chance * s.Loss(v, course.Holds[rolls][h]) * float64(rules.Rounds())
				}
			}
		})
		near(t, name, math.Abs(got[0]-s.Start()), lost, 1e-10)
	}
}

func TestEqualHoldsKeepTheMostThenTheLowest(t *testing.T) {
	for _, c := range []struct{ dice, toBeat, keep string }{
		{"66663", "11223", "36666"}, // ahead whatever happens to the 3
		{"12346", "66666", "6"},     // only a draw is left
		{"11226", "11111", "22"},
		{"22335", "11111", "22"}, // either pair would do
	} {
		turn := solver.Opening().Reply(hand.Rules{}, solver.Ending{Hand: must(hand.ParseDice(c.toBeat)), Rolls: 3})
		v := turn.At(1, must(hand.ParseDice(c.dice)))
		s := solver.For(hand.Rules{})
		if got := hand.Kept[v.Own().Hand][s.Best(v)].Faces(); !slices.Equal(got, must(hand.ParseFaces(c.keep))) {
			t.Errorf("%s against %s keeps %v, want %s", c.dice, c.toBeat, got, c.keep)
		}
		if first := s.Holds(v)[0].Hold; first != s.Best(v) {
			t.Errorf("%s against %s ranks hold %05b first, not the best", c.dice, c.toBeat, first)
		}
	}
}

func TestOptimalTakesViewsWrittenByHand(t *testing.T) {
	dice := sdk.Dice{5, 2, 5, 3, 4}
	if got := bots.Optimal(sdk.View{Dice: dice, RollsLeft: 2}); got != dice.Keep(5, 5) {
		t.Errorf("optimal holds %v of %v", got, dice)
	}
}

func TestHeuristicBeatsTheOtherBuiltins(t *testing.T) {
	rules := parse("players=3")
	if solver.For(rules).Exact() {
		t.Error("three players count as solved")
	}
	for seat := range 3 {
		names := []string{"guide", "guide", "guide"}
		before := evaluate(rules, names...)[seat]
		names[seat] = "optimal"
		if after := evaluate(rules, names...)[seat]; after < before+0.05 {
			t.Errorf("in seat %d optimal wins %.3f, and guide %.3f", seat, after, before)
		}
	}
}
