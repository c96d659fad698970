package duel

import (
	"flag"
	"fmt"
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/bot/answers"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/limit"
)

func TestMain(m *testing.M) { bottest.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, rules, bot, other string) [2]*host.Bot {
	h := must(host.New(process.Limits{PerBot: limit.PerBot{MoveTime: time.Minute, StartTime: time.Minute}}, nil, nil))
	t.Cleanup(h.Close)
	parsed := must(hand.ParseRules(rules))
	return [2]*host.Bot{must(h.Prepare(t.Context(), must(intake.Resolve(bot)), parsed, h.Limits)), must(h.Prepare(t.Context(), must(intake.Resolve(other)), parsed, h.Limits))}
}

func played(t *testing.T, bots [2]*host.Bot, o Options, sets int64) *Duel {
	d := must(New(t.Context(), bots, o))
	bottest.Check(t, d.Play(t.Context(), sets, time.Time{}))
	return d
}

// truth is the exact lead. For Pointy among three or more it is right only for bots that ignore their rivals.
func truth(t *testing.T, bots [2]*host.Bot) float64 {
	rules := bots[0].Spec.Rules
	known := func(i int, rules hand.Rules) Known {
		return must(Survey(t.Context(), bots[i].Under(rules), answers.Options{}))
	}
	if !rules.HasPoints() || rules.Players() <= 2 {
		return Exact(rules, known(0, rules).Profile, known(1, rules).Profile).Lead.Mid
	}
	var totals [2][]float64 // the chance of each
	for i := range totals {
		totals[i] = []float64{1}
		course := solver.Opening().Follow(known(i, must(hand.ParseRules("pointy,players=1"))).Table.Policy())
		for range rules.Rounds() {
			next := make([]float64, len(totals[i])+10)
			for end, chance := range course.Endings {
				for total, before := range totals[i] {
					next[total+int(rules.Ranking().Points[end.Hand])] += before * chance
				}
			}
			totals[i] = next
		}
	}
	var rate, below float64
	for total, level := range totals[1] {
		// Those who tie share the match evenly.
		if seats := float64(rules.Players()); level > 1e-12 {
			rate += totals[0][total] * (math.Pow(below+level, seats) - math.Pow(below, seats)) / seats / level
		}
		below += level
	}
	return eloOf(rate, rules.Players())
}

func TestExactStrengthAtATableOfThree(t *testing.T) {
	bots := open(t, "players=3", "reference", "reference")
	if lead := truth(t, bots); lead != 0 {
		t.Errorf("reference leads itself by %v", lead)
	}
	// Plain wins owe nothing to the solver.
	bots = open(t, "players=3,wins=2,roll-limit", "guide", "largest-group")
	d := played(t, bots, Options{Seed: "three"}, 6000)
	rate := float64(d.Wins) / float64(d.Matches())
	odds := math.Pow(10, truth(t, bots)/400)
	if want := odds / (odds + 2); math.Abs(rate-want) > 4*math.Sqrt(want*(1-want)/float64(d.Sets)) {
		t.Errorf("guide won %.4f of its matches, and should win %.4f", rate, want)
	}
}

func TestLuckHasMeanZeroAndExplainsMostOfAResult(t *testing.T) {
	t.Parallel()
	for _, rules := range []string{
		"standard", "roll-limit,fewer-rolls,aces-wild,wins=2", "pointy,rounds=3", "pointy,players=1",
		"players=3,wins=2", "players=4,wins=1,roll-limit,dead-busts", "pointy,players=3,rounds=2,roll-limit",
	} {
		d := played(t, open(t, rules, "largest-group", "reference"), Options{Seed: "unbiased"}, 5000)
		n := float64(d.Sets)
		mean := d.luck / n
		se := math.Sqrt(d.luck2) / n
		if math.Abs(mean) > 4*se {
			t.Errorf("%s: mean luck is %.5f ± %.5f", rules, mean, se)
		}
		if plain := d.lead2/n - d.lead*d.lead/n/n; d.Variance() > plain/2 {
			t.Errorf("%s: the variance is %.4f, and with luck left in %.4f", rules, d.Variance(), plain)
		}
	}
}

var (
	trials = flag.Int("trials", 100, "intervals for each case of coverage")
	sets   = flag.Int64("sets", 150, "sets behind each of those")
)

func TestIntervalsCoverTheTruthAtLargerTables(t *testing.T) {
	t.Parallel()
	trials := *trials
	sets := *sets
	for _, c := range [][3]string{
		{"players=3,wins=2", "guide", "reference"},
		{"players=4,wins=1", "reference", "optimal"},
		{"players=3,wins=1", "stand", "guide"},
		{"pointy,players=3,rounds=2", "largest-group", "reference"},
	} {
		bots := open(t, c[0], c[1], c[2])
		want := truth(t, bots)
		covered := 0
		d := must(New(t.Context(), bots, Options{}))
		for trial := range trials {
			d.Evidence = NewEvidence(d.rules)
			d.taken = 0
			d.options.Seed = fmt.Sprint(trial)
			bottest.Check(t, d.Play(t.Context(), sets, time.Time{}))
			if lead := d.Strength(elo.Z).Lead; lead.Low <= want && want <= lead.High {
				covered++
			}
		}
		t.Logf("%v: %d of %d intervals cover %.2f", c, covered, trials, want)
		if float64(covered) < 0.95*float64(trials)-2*math.Sqrt(0.95*0.05*float64(trials)) {
			t.Fail()
		}
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	bots := open(t, "players=3,wins=2", "random", "guide")
	one := played(t, bots, Options{Seed: "w"}, 700)
	three := played(t, bots, Options{Seed: "w", Workers: 3}, 700)
	if !reflect.DeepEqual(one.Evidence, three.Evidence) {
		t.Errorf("one worker gives %+v, and three %+v", one.Evidence, three.Evidence)
	}
}
