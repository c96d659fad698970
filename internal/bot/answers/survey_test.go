package answers

import (
	"math"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/dev/gametest"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/solver"
)

func surveyed(t *testing.T, bot *host.Bot, o SurveyOptions) (*Table, error) {
	t.Helper()
	c := bot.Borrow(nil)
	defer c.Return()
	return Survey(t.Context(), c, o)
}

func TestASurveyedPolicyIsTheBots(t *testing.T) {
	h := newHost(t, patient)
	for _, name := range []string{"standard", "fewer-rolls,roll-limit", "players=3,roll-limit,fewer-rolls", "pointy,rounds=2,roll-limit", "pointy,players=1"} {
		rules := gametest.Parse(name)
		table := must(surveyed(t, prepared(h, "optimal", name), SurveyOptions{}))
		var perfect, asked []solver.Policy
		for range rules.Players() {
			perfect = append(perfect, solver.For(rules).Policy())
			asked = append(asked, table.Policy())
		}
		if got, want := solver.Evaluate(rules, asked, nil)[0], solver.Evaluate(rules, perfect, nil)[0]; math.Abs(got-want) > 1e-12 || table.Positions() != table.holds.Count() {
			t.Errorf("%s: %d positions give %v, want %v", name, table.Positions(), got, want)
		}
	}
}

// Merging the turns that a bot plays alike must not lose what it makes of the rival's dice.
func TestPlansKeepRivalsApart(t *testing.T) {
	table := newTable(prepared(newHost(t, patient), "stand", "pointy,rounds=2"), position.WithRivalRolls)
	rules := table.holds.Rules
	for n := range table.holds.End() {
		if v := table.holds.View(n); v.Seat == 1 && (v.Seats[0].Hand+v.Seats[0].Rolls)%3 == 0 {
			table.holds.Set(n, hand.Stand)
		} else {
			table.holds.Set(n, 24)
		}
	}
	chance := func(p solver.Policy) float64 {
		return solver.Evaluate(rules, []solver.Policy{solver.For(rules).Policy(), p}, nil)[1]
	}
	if got, want := chance(table.Policy()), chance(solver.Policy{Hold: table.Policy().Hold}); math.Abs(got-want) > 1e-12 {
		t.Errorf("the chance is %v with plans, and %v without", got, want)
	}
}

func TestFingerprints(t *testing.T) {
	h := newHost(t, patient)
	of := func(arg string) string {
		return must(surveyed(t, prepared(h, arg, "pointy,players=1"), SurveyOptions{Probes: 8})).Fingerprint()
	}
	const largest = "keep = [face for face in dice if face == max(dice, key=lambda f: (dice.count(f), f))]"
	builtin := of("largest-group")
	if of(script(t, largest)) != builtin || of(script(t, largest+"\n    if dice == [1, 2, 3, 4, 6] and v['rolls_left'] == 1: keep = []")) == builtin {
		t.Error("a fingerprint must be the same for the same answers, and differ with a single one")
	}
}

func TestSurveysThatFail(t *testing.T) {
	h := newHost(t, patient)
	try := func(statement string, allowed time.Duration) error {
		_, err := surveyed(t, prepared(h, script(t, statement), "standard"), SurveyOptions{MaxTime: allowed})
		return err
	}
	bottest.WantError[*TooSlow](t, try("pass", time.Microsecond), "--max-time is 1µs")
	bottest.WantError[*Dependent](t, try(`if v["score"] == 4: keep = dice`, 0), "the score")
	bottest.WantError[*Failure](t, try(`if dice == [2, 2, 3, 3, 4]: keep = [1]`, 0), "illegal", "holding 2 2 3 3 4")
}
