package coach

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/game/hand"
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

func open(t *testing.T, bot, rules string) (*host.Host, *host.Bot) {
	h := must(host.New(process.Limits{PerBot: limit.PerBot{MoveTime: time.Minute, StartTime: time.Minute}}, nil, nil))
	t.Cleanup(h.Close)
	return h, must(h.Prepare(t.Context(), must(intake.Resolve(bot)), must(hand.ParseRules(rules)), h.Limits))
}

var patient = Options{MaxTime: time.Hour, Matches: 4000, Seed: "coach"}

func coached(t *testing.T, arg, rules string) Report {
	h, bot := open(t, arg, rules)
	return must(Coach(t.Context(), h, bot, patient))
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.10f, want %.10f ± %.1g", what, got, want, tolerance)
	}
}

func TestExactScores(t *testing.T) {
	for _, c := range []struct {
		bot, rules         string
		first, second, elo float64
	}{
		{"optimal", "standard", 0.609288488, 0.693776637, 108.70956949},
		{"guide", "standard", 0.561991906, 0.565413665, 44.507096116},
		{"stand", "standard", 0.021467867, 0.021467867, -663.514477369},
		{"largest-group", "roll-limit", 0.558439406, 0.439656128, -0.661679769},
		{"largest-group", "fewer-rolls", 0.55737693, 0.55737693, 40.045977395},
		{"largest-group", "aces-wild", 0.530395784, 0.530395784, 21.147230726},
		{"largest-group", "pointy", 0.510028919, 0.510028919, 400 * math.Log10(0.510028919/0.489971081)},
	} {
		r := coached(t, c.bot, c.rules)
		if !r.Exact || (len(r.Mistakes) == 0) != (c.bot == "optimal") {
			t.Errorf("%s under %s: exact is %v, with %d mistakes", c.bot, c.rules, r.Exact, len(r.Mistakes))
		}
		near(t, c.bot+" first", r.VsReference.FirstSeat, c.first, 1e-7)
		near(t, c.bot+" second", r.VsReference.SecondSeat, c.second, 1e-7)
		near(t, c.bot+"'s Elo", r.VsReference.Elo, c.elo, 1e-5)
	}
}

func TestExamplesAgreeWithAdvice(t *testing.T) {
	for _, name := range []string{"standard", "aces-wild,fewer-rolls,roll-limit", "pointy,rounds=3,roll-limit", "pointy,players=1", "players=3,roll-limit,dead-busts", "pointy,players=3"} {
		last := math.Inf(1)
		for _, m := range coached(t, "reference", name).Mistakes {
			rules, v, err := ParseView(m.View)
			bottest.Check(t, err)
			if stated := must(questionOf(rules, &v).View(rules)); stated != v {
				t.Errorf("%s states %+v, not %+v", m.Command, stated, v)
			}
			holds := Advise(rules, v).Holds
			kept := holds[slices.IndexFunc(holds, func(h Hold) bool { return slices.Equal(h.Keep, m.Keep) })]
			if !slices.Equal(holds[0].Keep, m.Best) || m.Loss <= 0 {
				t.Errorf("%s: %+v, but the advice is %v", name, m, holds[0])
			}
			near(t, m.Kind, m.Loss, kept.Loss, 1e-12)
			cost := m.Frequency * m.MeanLoss
			if cost > last*(1+1e-12) {
				t.Errorf("%s: %q comes after a cheaper kind", name, m.Kind)
			}
			last = cost
		}
	}
}

// In Pointy the mistakes, at their frequencies, are the whole distance to perfect play.
func TestMistakesAddUp(t *testing.T) {
	cost := func(r Report) (sum float64) {
		for _, m := range r.Mistakes {
			sum += 5 * m.Frequency * m.MeanLoss
		}
		return sum
	}
	r := coached(t, "guide", "pointy")
	near(t, "the chance given away", cost(r), 0.5-r.VsOptimal.WinRate, 1e-7)
	r = coached(t, "reference", "pointy,players=1")
	near(t, "the points given away", cost(r), 5*(4.054987701-3.814888729), 1e-7)
	near(t, "the mean", r.Solitaire.Mean, 5*3.814888729, 1e-7)
}

func TestVaryingBotsAreEstimated(t *testing.T) {
	for _, c := range []struct{ bot, rules, why string }{
		{"random", "standard", "seed"},
		{"random", "pointy,players=1", "seed"},
		{"guide", "pointy,players=3", "too many scores"},
	} {
		if r := coached(t, c.bot, c.rules); r.Exact || !strings.Contains(r.Why, c.why) || r.Matches < 4000 {
			t.Errorf("%s under %s: exact is %v after %d matches, because %q", c.bot, c.rules, r.Exact, r.Matches, r.Why)
		}
	}
}

func TestEstimatesMeetExactValues(t *testing.T) {
	for _, name := range []string{"standard", "roll-limit,wins=2", "pointy", "pointy,players=1", "players=3,wins=2"} {
		exact := coached(t, "largest-group", name)
		h, bot := open(t, "largest-group", name)
		c := coaching{Options: patient, host: h, rules: bot.Spec.Rules, estimates: 2}
		bottest.Check(t, c.survey(t.Context(), bot))
		c.bot.Why = "it is to play"
		bottest.Check(t, c.measure(t.Context()))
		r := c.report
		// The whole width of a 95% interval is four standard errors.
		if s := r.Solitaire; s != nil {
			near(t, name, s.Mean, exact.Solitaire.Mean, s.High-s.Low)
		} else {
			near(t, name+" against reference", r.VsReference.Elo, exact.VsReference.Elo, r.VsReference.EloHigh-r.VsReference.EloLow)
			near(t, name+" against optimal", r.VsOptimal.Elo, exact.VsOptimal.Elo, r.VsOptimal.EloHigh-r.VsOptimal.EloLow)
		}
		want := exact.Mistakes[0]
		turns := float64(patient.Matches) * float64(max(c.rules.Wins(), c.rules.Rounds()))
		got := r.Mistakes[slices.IndexFunc(r.Mistakes, func(m Mistake) bool { return m.Kind == want.Kind })]
		near(t, name+", "+want.Kind, got.Frequency, want.Frequency, 4*math.Sqrt(2*want.Frequency/turns))
	}
}

// Any line that is accepted can be advised on, whatever its scores, rolls and forfeits.
func TestEveryAcceptedViewHasAdvice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	accepted := 0
	for _, name := range []string{"standard", "roll-limit,fewer-rolls", "pointy,rounds=3,roll-limit", "pointy,players=1", "players=3,roll-limit", "pointy,players=3"} {
		for range 3000 {
			number := func() int { return []int{0, 0, 1, 1, 2, 3, 5, 20, 65535}[random.IntN(9)] }
			rivals := []string{"", fmt.Sprintf(`{"seat":%d,"score":%d,"rolls_used":%d,"dice":%s}`, random.IntN(2), number(), random.IntN(4), []string{"null", "[1,1,2,3,4]"}[random.IntN(2)])}
			line := fmt.Sprintf(`{"rules":%q,"dice":[2,3,4,5,5],"rolls_used":%d,"rolls_left":%d,"round":%d,"seat":%d,"score":%d,"rivals":[%s]}`,
				name, random.IntN(3), random.IntN(3), number(), random.IntN(3), number(), rivals[random.IntN(2)])
			rules, v, err := ParseView(line)
			if err != nil {
				continue
			}
			accepted++
			if !(Advise(rules, v).Holds[0].Value >= 0) {
				t.Errorf("%s gets %v", line, Advise(rules, v).Holds[0])
			}
		}
	}
	if accepted < 1000 {
		t.Errorf("only %d lines were accepted", accepted)
	}
}

func TestKinds(t *testing.T) {
	for _, c := range []struct{ rules, dice, keep, best, want string }{
		{"", "22466", "2266", "66", "two pair: you hold both pairs, best is the higher pair"},
		{"pointy", "22466", "22466", "22", "two pair: you stand, best is one of the pairs"},
		{"", "11444", "1444", "444", "full house: you hold the three of a kind and a kicker, best is the three of a kind"},
		{"", "23455", "2345", "", "one pair: you hold four in a row, open at both ends, best is to roll all five"},
		{"", "12456", "", "6", "high card: you roll all five, best is the highest die"},
		{"", "12456", "12", "56", "high card: you hold two unmatched dice, best is the same with other faces"},
		{"", "55552", "55", "5555", "four of a kind: you hold two of the four alike, best is the four of a kind"},
		{"aces-wild", "14466", "446", "4466", "four of a kind: you hold only some wild aces and the pair, best is the wild aces and the pair"},
	} {
		keep := func(text string) hand.Keep {
			k := hand.Nothing
			for _, face := range must(hand.ParseFaces(text)) {
				k = k.With(face)
			}
			return k
		}
		s := wrongHold{rolls: 1, hand: must(hand.ParseDice(c.dice)), keep: keep(c.keep), best: keep(c.best)}
		if got := s.kind(must(hand.ParseRules(c.rules))); got != "first roll, "+c.want {
			t.Errorf("%s keeping %s: %q", c.dice, c.keep, got)
		}
	}
}

func TestOdds(t *testing.T) {
	_, bot := open(t, "reference", "aces-wild")
	o := must(OddsOf(t.Context(), bot))
	if ways, ok := o.OneRollWays["high-card"]; !o.Exact || !ok || ways != 0 || o.OneRollWays["straight"] != 1320 {
		t.Errorf("exact is %v, and the ways are %v", o.Exact, o.OneRollWays)
	}
	near(t, "five of a kind", o.Final["five-of-a-kind"], 0.214098143, 1e-7)
	near(t, "the first seat", o.PerfectFirstSeat.Match, 0.419024524, 1e-7)
	_, bot = open(t, "random", "players=3")
	o = must(OddsOf(t.Context(), bot))
	if o.Exact || o.PerfectFirstSeat != nil {
		t.Errorf("random at a table of three gives %+v", o)
	}
}
