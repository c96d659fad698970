package compare

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/sdkview"
	"github.com/dicearena/dicearena/results"
	"github.com/dicearena/dicearena/sdk"
)

// decided compares two functions, with no process. A nil bot forfeits.
func decided(rules hand.Rules, seed string, maxSets int64, a, b sdk.Bot) (lead duel.Interval, sets int64) {
	referee := match.NewReferee(rules)
	dice := match.NewDice(seed, rules, nil)
	judge := duel.NewJudge(rules)
	e := duel.NewEvidence(rules)
	shown := sdkview.Expand(rules, &view.View{})
	var moves []byte
	play := func(seat uint8) duel.Result {
		moves = moves[:0]
		for s := referee.Start(); !s.Over(); {
			if !s.Asking() {
				referee.Begin(&s, dice.Draw(e.Sets, s.Round, s.Seat))
				continue
			}
			move := uint8(match.ForfeitMove)
			bot := b
			if s.Seat == seat {
				bot = a
			}
			if bot != nil {
				sdkview.Refill(&shown, &s.View)
				move = hand.Mask((*[5]bool)(new(bot(shown))))
			}
			moves = append(moves, move)
			referee.Move(&s, move)
		}
		return judge.Result(duel.Match{Dice: dice, Set: e.Sets, Moves: moves, Seat: seat})
	}
	strength, _ := decide(e, looksUpTo(maxSets), 1, func(goal int64) error {
		for set := (duel.Set{}); e.Sets < goal; e.Add(&set) {
			for seat := range rules.Players() {
				set[seat] = play(uint8(seat))
			}
		}
		return nil
	})
	return strength.Lead, e.Sets
}

func exactLead(rules hand.Rules, a, b sdk.Bot) float64 {
	profile := func(bot sdk.Bot) *solver.Profile {
		hold := func(v *view.View) uint8 { return hand.Mask((*[5]bool)(new(bot(sdkview.Expand(rules, v))))) }
		return solver.NewProfile(rules, solver.PolicyOf(position.Usual, hold))
	}
	return duel.Exact(rules, profile(a), profile(b)).Lead.Mid
}

// coinFlipper plays each decision as one of two bots. The two values of side
// make bots of exactly the same strength that never choose the same one.
func coinFlipper(side uint64) sdk.Bot {
	return func(v sdk.View) sdk.Hold {
		if v.Seed>>20&1 == side {
			return bots.Reference(v)
		}
		return bots.LargestGroup(v)
	}
}

func rulesOf(t *testing.T, text string) hand.Rules {
	rules, err := hand.ParseRules(text)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

// The error of a mean is a random walk, which is followed through the looks of the longest comparison.
func TestAllLooksTogetherAreWrongUnderOnceInTwenty(t *testing.T) {
	const walks = 100_000
	looks := looksUpTo(500_000_000_000)
	random := rand.New(rand.NewPCG(1, 1))
	wrong := 0
	for range walks {
		var sum, sets float64
		if slices.ContainsFunc(looks, func(l look) bool {
			sum += random.NormFloat64() * math.Sqrt(float64(l.sets)-sets)
			sets = float64(l.sets)
			return sum*sum > l.z*l.z*sets
		}) {
			wrong++
		}
	}
	t.Logf("%d of %d walks leave an interval, in %d looks", wrong, walks, len(looks))
	if wrong > walks*5/100 {
		t.Fail()
	}
}

func TestEqualBotsAreSeldomSeparated(t *testing.T) {
	t.Parallel()
	const trials = 200
	called := 0
	for trial := range trials {
		if lead, _ := decided(hand.Rules{}, fmt.Sprint(trial), 1024, coinFlipper(0), coinFlipper(1)); lead.Low > 0 || lead.High < 0 {
			called++
		}
	}
	if called > trials*5/100 {
		t.Errorf("a winner was called in %d of %d comparisons", called, trials)
	}
}

func TestFinalIntervalsCoverTheTruth(t *testing.T) {
	t.Parallel()
	nearTwin := func(v sdk.View) sdk.Hold {
		if v.Dice == (sdk.Dice{2, 3, 4, 5, 5}) {
			return v.Dice.Matching()
		}
		return bots.Reference(v)
	}
	for _, c := range []struct {
		name, rules string
		a, b        sdk.Bot
	}{
		{"close", "standard", bots.Guide, bots.LargestGroup},
		{"apart", "standard", bots.LargestGroup, bots.Reference},
		{"hopeless", "standard", bots.Stand, bots.Reference},
		{"near twin", "standard", nearTwin, bots.Reference},
		{"three seats", "players=3,wins=1", bots.LargestGroup, bots.Stand},
	} {
		const trials = 100
		rules := rulesOf(t, c.rules)
		truth := exactLead(rules, c.a, c.b)
		covered := 0
		for trial := range trials {
			if lead, _ := decided(rules, fmt.Sprint(c.name, trial), 2048, c.a, c.b); lead.Low <= truth && truth <= lead.High {
				covered++
			}
		}
		t.Logf("%s: %d of %d intervals cover %.2f", c.name, covered, trials, truth)
		if covered < trials*94/100 {
			t.Fail()
		}
	}
}

func TestExtremesEndPromptly(t *testing.T) {
	for _, c := range []struct {
		name, rules string
		bot         sdk.Bot
		verdict     results.Verdict
		mostSets    int64
	}{
		{"identical", "standard", bots.Reference, results.Equal, 4096},
		{"hopeless", "standard", bots.Stand, results.Weaker, firstLook},
		{"always forfeits", "standard", nil, results.Weaker, firstLook},
		{"always forfeits", "players=3", nil, results.Weaker, firstLook},
		{"always forfeits", "pointy,players=4", nil, results.Weaker, firstLook},
	} {
		d, sets := decided(rulesOf(t, c.rules), "extremes", 1<<20, c.bot, bots.Reference)
		if verdict(d, 1) != c.verdict || sets > c.mostSets || !(-duel.EloBound <= d.Low && d.Low <= d.Mid && d.Mid < d.High) {
			t.Errorf("%s under %s: %+v after %d sets", c.name, c.rules, d, sets)
		}
	}
	if d, _ := decided(hand.Rules{}, "few", 1, bots.Reference, bots.Reference); verdict(d, 1) != results.Undecided || d.High < 400 {
		t.Errorf("one set of identical bots gives %+v", d)
	}
}
