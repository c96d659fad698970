package answers

import (
	"errors"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/dev/gametest"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/game/view"
)

func surveyOf(t *testing.T, bot *host.Bot, o Options) (*Table, error) {
	t.Helper()
	c := bot.Borrow(nil)
	defer c.Return()
	return Survey(t.Context(), c, o)
}

func TestASurveyedPolicyIsTheBots(t *testing.T) {
	h := newHost(t, patient)
	for _, name := range []string{"standard", "fewer-rolls,roll-limit", "players=3,roll-limit,fewer-rolls", "pointy,rounds=2,roll-limit", "pointy,players=1"} {
		rules := gametest.Parse(name)
		table := must(surveyOf(t, prepared(h, "optimal", name), Options{}))
		perfect := slices.Repeat([]*solver.Profile{solver.NewProfile(rules, solver.For(rules).Policy())}, rules.Players())
		asked := slices.Repeat([]*solver.Profile{solver.NewProfile(rules, table.Policy())}, rules.Players())
		got := solver.Evaluate(asked...)[0]
		want := solver.Evaluate(perfect...)[0]
		if math.Abs(got.Win-want.Win)+math.Abs(got.Points-want.Points) > 1e-11 || table.missing() > 0 {
			t.Errorf("%s: %d positions give %v, want %v", name, table.Positions(), got, want)
		}
	}
}

func TestATablesPolicyKeepsRivalsApart(t *testing.T) {
	table := newTable(prepared(newHost(t, patient), "stand", "pointy,rounds=2"), position.WithRivalRolls, nil)
	rules := table.holds.Rules
	hold := func(v *view.View) uint8 {
		if v.Seat == 1 && (v.Seats[0].Hand+v.Seats[0].Rolls)%3 == 0 {
			return hand.Stand
		}
		return 24
	}
	for n := range table.holds.End() {
		table.holds.Set(n, hold(new(table.holds.View(n))))
	}
	perfect := solver.NewProfile(rules, solver.For(rules).Policy())
	got := solver.Evaluate(perfect, solver.NewProfile(rules, table.Policy()))
	want := solver.Evaluate(perfect, solver.NewProfile(rules, solver.PolicyOf(position.WithRivalRolls, hold)))
	if got != want {
		t.Errorf("the table gives %v, and its function %v", got, want)
	}
}

func TestFingerprints(t *testing.T) {
	h := newHost(t, patient)
	of := func(arg string) string {
		return must(surveyOf(t, prepared(h, arg, "pointy,players=1"), Options{Rough: true})).Fingerprint()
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
		_, err := surveyOf(t, prepared(h, script(t, statement), "standard"), Options{MaxTime: allowed, Strict: true})
		return err
	}
	bottest.WantError[*TooSlow](t, try("pass", time.Microsecond), "--max-time is 1µs")
	bottest.WantError[*Dependent](t, try(`if v["score"] == 4: keep = dice`, 0), "the score")
	bottest.WantError[*Failed](t, try(`if dice == [2, 2, 3, 3, 4]: keep = [1]`, 0), "illegal", "holding 2 2 3 3 4")
}

// alone is the cheapest game to survey: it has 504 positions, and two views in a match.
const alone = "pointy,players=1,rounds=1"

func TestEnoughMatchesAgreeToBoundWhatIsMissed(t *testing.T) {
	for _, name := range []string{"standard", "players=3", "players=8"} {
		rules := gametest.Parse(name)
		even := 1 / float64(rules.Players())
		missed := 1 - math.Pow(0.05, 1/float64(agreementMatches(rules)))
		odds := func(chance float64) float64 { return chance / (1 - chance) }
		if elo := 400 * math.Log10(odds(even)/odds(even-missed)); elo >= 1 || elo < 0.95 {
			t.Errorf("%s: the bound is %.3f Elo", name, elo)
		}
	}
}

func TestAStrongOrWeakTablePlaysMoreMatchesForTheSameBound(t *testing.T) {
	played := agreementMatches(gametest.Parse("standard"))
	elo := func(chance float64) float64 { return 400 * math.Log10(chance/(1-chance)) }
	for _, chance := range []float64{0.1, 0.12, 0.25, 0.4, 0.5, 0.575, 0.65, 0.8, 0.88, 0.9} {
		matches := matchesAfter(int(chance*float64(played)), played, 2)
		missed := 1 - math.Pow(0.05, 1/float64(matches))
		bound := max(elo(chance+missed)-elo(chance), elo(chance)-elo(chance-missed))
		if bound >= 1 || bound < 0.85 {
			t.Errorf("at a chance of %v, %d matches give a bound of %.3f Elo", chance, matches, bound)
		}
	}
}

// This bot forfeits one match in some hundreds, which would be a few Elo.
func TestARareDifferenceIsFound(t *testing.T) {
	t.Parallel()
	rare := `if v["round"] == 3 and v["score"] == 7 and v["seed"] % 16 == 0 and v["rolls_used"] == 1: keep = [7]`
	h := newHost(t, patient)
	const rules = "pointy,players=1,rounds=3"
	_, err := surveyOf(t, prepared(h, script(t, rare), rules), Options{})
	bottest.WantError[*Dependent](t, err, "fails (illegal)")
	_, err = Open(t.Context(), prepared(h, script(t, rare+" # not in the cache"), rules), Options{})
	bottest.WantError[*Dependent](t, err, "fails (illegal)")
}

// Reference stands on a straight that it is dealt, which this bot never does. It forfeits 1.5% of their matches.
func TestADifferenceThatOnlyReferenceLeadsToIsFound(t *testing.T) {
	t.Parallel()
	const rare = `if v["rivals"][0]["hand"] == "straight" and v["rivals"][0]["rolls_used"] == 1 and v["round"] == 2: keep = [7]`
	bot := prepared(newHost(t, patient), script(t, rare), "standard")
	c := bot.Borrow(nil)
	defer c.Return()
	q := &inquiry{Asker: newTable(bot, position.Usual, nil).Through(c)}
	bottest.WantError[*Dependent](t, q.checkAgreement(t.Context()), "fails (illegal)")
}

func TestLotsThatAreDrawnAtTheStartAreFound(t *testing.T) {
	t.Parallel()
	const lots = `if calls == 1: stands = {face: random.random() < 0.5 for face in range(5, 31)}
    if stands[sum(dice)]: keep = dice`
	h := newHost(t, patient)
	var asked atomic.Int64
	_, err := surveyOf(t, prepared(h, script(t, lots), "wins=1"), Options{Asked: &asked})
	bottest.WantError[*Dependent](t, err, "by chance")
	once := int64(SurveyViews(gametest.Parse("wins=1")))
	if asked.Load() > 2*once {
		t.Errorf("%d views were asked, where one survey takes %d", asked.Load(), once)
	}
	_, err = surveyOf(t, prepared(h, script(t, "if calls == 1: random.seed(1)\n    "+lots), alone), Options{})
	bottest.Check(t, err)
}

func TestASlowBotIsCheckedOnlyIfItsMatchesWouldTakeLonger(t *testing.T) {
	t.Parallel()
	bot := prepared(newHost(t, patient), script(t, "pass"), alone)
	_, err := Open(t.Context(), bot, Options{MaxTime: 1, LiveViews: 1000})
	bottest.WantError[*TooSlow](t, err)
	_, err = Open(t.Context(), bot, Options{MaxTime: 1, LiveViews: 100_000})
	bottest.Check(t, err)
}

func TestFailingPositionsCountByTheirChance(t *testing.T) {
	t.Parallel()
	const fails = `if dice == [6] * 5 and v["rolls_used"] == 1: os._exit(3)
    if dice[1:] == [2, 3, 4, 5] and v["rolls_used"] == 1: keep = [6]`
	table := must(surveyOf(t, prepared(newHost(t, patient), script(t, fails), alone), Options{}))
	profile := solver.NewProfile(table.holds.Rules, table.Policy())
	const ways = 1 + 120 + 60 // 6 6 6 6 6, 1 2 3 4 5 and 2 2 3 4 5
	if got := solver.Evaluate(profile)[0].Forfeit; math.Abs(got-ways/7776.0) > 1e-15 {
		t.Errorf("the chance to forfeit is %v", got)
	}
	failings := table.Failings(profile)
	if len(failings) != 2 || failings[0].Reason != "crash" || math.Abs(failings[0].Share-1.0/ways) > 1e-15 {
		t.Fatalf("the failings are %+v", failings)
	}
	illegal := failings[1]
	if illegal.Positions != 2 || !strings.HasPrefix(illegal.Detail, "holding 1 2 3 4 5") || !strings.Contains(illegal.View, "[1,2,3,4,5]") {
		t.Errorf("the illegal holds are %+v", illegal)
	}
}

// failuresOf counts the positions in which a bot ends its process, and how often it does so in its survey.
func failuresOf(t *testing.T, condition string) (positions int, starts int64) {
	t.Helper()
	c := prepared(newHost(t, patient), script(t, "if "+condition+": os._exit(3)"), "wins=1").Borrow(nil)
	defer c.Return()
	table := must(Survey(t.Context(), c, Options{}))
	if table.missing() > 0 {
		t.Errorf("%d positions have no answer", table.missing())
	}
	return len(table.failures), c.Failures.Load()
}

func TestAHandThatAlwaysCrashesCostsFewStarts(t *testing.T) {
	t.Parallel()
	if positions, starts := failuresOf(t, "dice == [1] * 5"); positions != 2*253 || starts > 80 {
		t.Errorf("%d positions fail, and they took %d starts", positions, starts)
	}
}

func TestASurveySoonGivesUpOnABotThatKeepsRunningOutOfMemory(t *testing.T) {
	t.Parallel()
	bot := prepared(newHost(t, patient), script(t, `if v["hand"] == "full-house": raise MemoryError`), "standard")
	c := bot.Borrow(nil)
	defer c.Return()
	_, err := Survey(t.Context(), c, Options{})
	if starts := c.Failures.Load(); !errors.Is(err, errTooManyStrikes) || starts > 16 {
		t.Errorf("got %v, after %d starts", err, starts)
	}
}

func TestAWrongPresumptionIsDropped(t *testing.T) {
	t.Parallel()
	q := &inquiry{whole: true}
	bot := prepared(newHost(t, patient), script(t, "pass"), alone)
	c := bot.Borrow(nil)
	defer c.Return()
	q.Asker = newTable(bot, position.Usual, nil).Through(c)
	n := position.In(0, 1, 100)
	q.table.addFailure(n, failure{Struck: true})
	q.strikes.addHand(n.Hand())
	q.strikes.addPresumed(n)
	bottest.Check(t, q.fillAndCheck(t.Context()))
	if q.table.Fails() || q.table.missing() > 0 {
		t.Errorf("the table has %d failures, and lacks %d answers", len(q.table.failures), q.table.missing())
	}
}

func TestASurveyGivesUpOnABotThatKeepsCrashing(t *testing.T) {
	var log strikeLog
	log.addHand(0)
	for range 506 {
		log.addPosition(failure{})
	}
	if log.tooMany(true) {
		t.Error("one hand, against every rival, is too many")
	}
	t.Parallel()
	bot := prepared(newHost(t, patient), script(t, `if dice[0] == 2: os._exit(3)`), alone)
	if _, err := Open(t.Context(), bot, Options{}); !errors.Is(err, errTooManyStrikes) {
		t.Errorf("got %v", err)
	}
}

func TestAStaleTableIsAskedAgain(t *testing.T) {
	t.Parallel()
	bot := prepared(newHost(t, patient), script(t, "pass"), alone)
	want := must(surveyOf(t, bot, Options{}))
	stale := newTable(bot, position.Usual, nil)
	for n := range stale.holds.End() {
		if stale.holds.Exists(n) {
			stale.holds.Set(n, hand.Stand)
		}
	}
	stale.entry = want.entry
	stale.trust = surveyed
	stale.changed = true
	bottest.Check(t, stale.Save())
	var asked atomic.Int64
	if got := must(surveyOf(t, bot, Options{Asked: &asked})); asked.Load() > 0 || got.Fingerprint() != stale.Fingerprint() {
		t.Errorf("a table in the cache costs %d views", asked.Load())
	}
	if got := must(surveyOf(t, bot, Options{Recheck: true})); got.Fingerprint() != want.Fingerprint() {
		t.Error("the stale table is used")
	}
}
