package mark

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/game/view"
)

// Bots whose exact marks are known are measured on many seeds, and stopped as a real one is.
func TestIntervalsCoverTheMarkAlthoughTheyStopByTheData(t *testing.T) {
	const trials = 200
	for _, c := range []struct {
		name, rules string
		precision   float64
		// deviate gives the move where the bot does not play as optimal does.
		deviate func(v *view.View, reference uint8) (uint8, bool)
	}{
		{"strong", "wins=2", 4, func(v *view.View, reference uint8) (uint8, bool) { return reference, v.Seat == 0 }},
		{"at the pass mark", "wins=2", 4, func(_ *view.View, reference uint8) (uint8, bool) { return reference, true }},
		{"weak", "wins=2", 2, func(v *view.View, _ uint8) (uint8, bool) { return hand.Stand, v.RollsLeft == 1 }},
		{"rare forfeits", "wins=2", 4, func(v *view.View, _ uint8) (uint8, bool) { return match.ForfeitMove, v.Own().Hand == 100 }},
		{"three seats", "players=3,wins=1", 10, func(v *view.View, reference uint8) (uint8, bool) { return reference, v.Seat == 0 }},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			rules := rulesOf(t, c.rules)
			y := yardstickOf(rules)
			reference := referencePlayer(rules)
			bot := func(v *view.View) uint8 {
				if move, ok := c.deviate(v, reference(v)); ok {
					return move
				}
				return solver.For(rules).Best(v)
			}
			scale := Scale{Precision: c.precision}
			profile := solver.NewProfile(rules, solver.PolicyOf(position.Usual, bot))
			truth := scale.markOf(*y.strength(duel.Exact(rules, profile, y.reference).Lead)).Mid
			covered := 0
			for trial := range trials {
				d := newLocalDuel(rules, fmt.Sprint(c.name, trial), bot)
				for y.setsNeeded(d.Evidence, scale) > float64(d.Sets) {
					d.playTo(nextLook(d.Sets, rules.Players()))
				}
				mark := scale.markOf(*y.strength(d.Strength(z).Lead))
				if mark.reach() > c.precision {
					t.Fatalf("it stopped at %+v", mark)
				}
				if mark.Low <= truth && truth <= mark.High {
					covered++
				}
			}
			t.Logf("%d of %d intervals cover %.2f", covered, trials, truth)
			if covered < trials*95/100 {
				t.Fail()
			}
		})
	}
}

func TestTheVerdictIsRightAwayFromTheLimit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for chance, want := range map[float64]side{0: within, 0.08: within, 0.12: beyond, 0.5: beyond} {
		for range 200 {
			var sets, forfeits int64
			got := unsure
			for got == unsure {
				next := nextLook(sets, 2)
				for range 2 * (next - sets) {
					if random.Float64() < chance {
						forfeits++
					}
				}
				sets = next
				got = sideOf(forfeits, 2*sets)
			}
			if got != want {
				t.Fatalf("at a chance of %v, %d forfeits in %d matches gave the wrong verdict", chance, forfeits, 2*sets)
			}
		}
	}
}

func TestOnlyANarrowVerdictMayBeUnlucky(t *testing.T) {
	for _, c := range []struct {
		chance  float64
		matches int64
		want    bool
	}{{0.11, verdictMatches, true}, {0.13, verdictMatches, false}, {1, firstMatches, false}, {0.11, 0, false}} {
		j := Judgement{Status: Disqualified, ForfeitChance: c.chance, Matches: c.matches}
		if j.MayBeUnlucky() != c.want {
			t.Errorf("wrong for %+v", c)
		}
	}
}
