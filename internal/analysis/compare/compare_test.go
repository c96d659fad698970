package compare

import (
	"fmt"
	"math"
	"testing"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/sdkview"
	"github.com/dicearena/dicearena/sdk"
)

// inProcess is Duel.Play without the subprocesses. A nil bot forfeits.
func inProcess(rules hand.Rules, seed string, pair [2]sdk.Bot) func(int64, []Set, int64) error {
	referee, dice, judge := match.NewReferee(rules), match.NewDice(seed, rules, nil), NewJudge(rules)
	view := sdkview.Expand(rules, &view.View{})
	var moves []byte
	return func(first int64, sets []Set, _ int64) error {
		for i := range sets {
			set := first + int64(i)
			for seat := range uint8(2) {
				moves = moves[:0]
				for s := referee.Start(); !s.Over(); {
					if !s.Asking() {
						referee.Begin(&s, dice.Draw(set, s.Round, s.Seat))
						continue
					}
					move := uint8(match.ForfeitMove)
					if bot := pair[s.Seat^seat]; bot != nil {
						sdkview.Refill(&view, &s.View)
						hold := bot(view)
						move = hand.Mask((*[5]bool)(&hold))
					}
					moves = append(moves, move)
					referee.Move(&s, move)
				}
				judge.Add(&sets[i], dice, set, moves, seat)
			}
		}
		return nil
	}
}

func decide(t *testing.T, seed string, maxSets int64, a, b sdk.Bot) Finding {
	t.Helper()
	f, err := Decide(hand.Rules{}, 1, maxSets, inProcess(hand.Rules{}, seed, [2]sdk.Bot{a, b}))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// exactLead is the solver's value of what a Set's Lead estimates.
func exactLead(rules hand.Rules, a, b sdk.Bot) float64 {
	policy := func(bot sdk.Bot) solver.Policy {
		return solver.Policy{Hold: func(v *view.View) uint8 {
			hold := bot(sdkview.Expand(rules, v))
			return hand.Mask((*[5]bool)(&hold))
		}}
	}
	if rules.Players() == 1 {
		return solver.Evaluate(rules, []solver.Policy{policy(a)}, nil)[0] - solver.Evaluate(rules, []solver.Policy{policy(b)}, nil)[0]
	}
	first := solver.Evaluate(rules, []solver.Policy{policy(a), policy(b)}, nil)[0]
	second := solver.Evaluate(rules, []solver.Policy{policy(b), policy(a)}, nil)[1]
	return (first+second)/2 - 0.5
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

func TestEqualBotsAreSeldomSeparated(t *testing.T) {
	t.Parallel()
	const trials = 200
	called := 0
	for trial := range trials {
		if v := decide(t, fmt.Sprint(trial), 1024, coinFlipper(0), coinFlipper(1)).Verdict; v == Stronger || v == Weaker {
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
	for name, pair := range map[string][2]sdk.Bot{
		"close":     {bots.Guide, bots.LargestGroup},
		"apart":     {bots.LargestGroup, bots.Reference},
		"hopeless":  {bots.Stand, bots.Reference},
		"near twin": {nearTwin, bots.Reference},
	} {
		const trials = 100
		truth, covered := elo(exactLead(hand.Rules{}, pair[0], pair[1])), 0
		for trial := range trials {
			if d := decide(t, fmt.Sprint(name, trial), 2048, pair[0], pair[1]).Difference; d.Low <= truth && truth <= d.High {
				covered++
			}
		}
		if covered < trials*94/100 {
			t.Errorf("%s: %d of %d intervals cover %.2f", name, covered, trials, truth)
		}
	}
}

func TestSkillIsUnbiased(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"standard", "roll-limit,fewer-rolls,aces-wild,wins=2", "pointy,rounds=3", "pointy,players=1"} {
		rules, err := hand.ParseRules(name)
		if err != nil {
			t.Fatal(err)
		}
		sets := make([]Set, 20_000)
		if err := inProcess(rules, "unbiased", [2]sdk.Bot{bots.LargestGroup, bots.Reference})(0, sets, 0); err != nil {
			t.Fatal(err)
		}
		var sum, squares float64
		evidence := NewEvidence(rules)
		for _, set := range sets {
			sum, squares = sum+set.Skill, squares+set.Skill*set.Skill
			evidence.Add(set)
		}
		n, truth := float64(len(sets)), exactLead(rules, bots.LargestGroup, bots.Reference)
		if mean, se := sum/n, math.Sqrt((squares-sum*sum/n)/n/n); math.Abs(mean-truth) > 4*se {
			t.Errorf("%s: mean skill is %.5f ± %.5f, and the truth %.5f", name, mean, se, truth)
		}
		if lead, variance := evidence.Adjusted(); math.Abs(lead-truth) > 4*math.Sqrt(variance/n) {
			t.Errorf("%s: the adjusted lead is %.5f, and the truth %.5f", name, lead, truth)
		}
	}
}

func TestExtremesEndPromptly(t *testing.T) {
	for _, c := range []struct {
		name     string
		bot      sdk.Bot
		verdict  string
		mostSets int64
	}{
		{"identical", bots.Reference, Equal, 4096},
		{"hopeless", bots.Stand, Weaker, firstLook},
		{"always forfeits", nil, Weaker, firstLook},
	} {
		f := decide(t, "extremes", 1<<20, c.bot, bots.Reference)
		d := f.Difference
		if f.Verdict != c.verdict || f.Sets > c.mostSets || !(-EloBound <= d.Low && d.Low <= d.Mid && d.Mid < d.High) {
			t.Errorf("%s: %+v", c.name, f)
		}
	}
	if f := decide(t, "few", 1, bots.Reference, bots.Reference); f.Verdict != Undecided || f.Difference.High < 400 {
		t.Errorf("one set of identical bots gives %+v", f)
	}
}
