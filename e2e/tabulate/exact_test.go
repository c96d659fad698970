//go:build unix

package tabulate

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/dev/clitest"
	"github.com/dicearena/dicearena/internal/dev/gametest"
	"github.com/dicearena/dicearena/internal/dev/pgtest"
	"github.com/dicearena/dicearena/results"
)

// served keeps what is paired. It notes each start in a file, and waits while another exists.
const served = `import os, random, sys, time

sys.dont_write_bytecode = False  # so that the package is compiled once, in the shared cache
import dicearena

with open(%q, "a") as starts:
    print(*sys.argv[1:], file=starts)
while "--waits" in sys.argv and os.path.exists(%q):
    time.sleep(0.01)
FAILS, LOTS, SLOW = ("--" + flag in sys.argv for flag in ("fails", "lots", "slow"))


def choose(view):
    dice = view.dice
    if SLOW:
        time.sleep(0.005)
    if FAILS and dice == [2, 2, 3, 4, 5] and view.rolls_used == 1:
        return [6]
    if LOTS and len(set(dice)) == 5:
        return [random.Random(view.seed).choice(dice)]
    return dice if view.ahead else [face for face in dice if dice.count(face) > 1]


dicearena.serve(choose)
`

// solitaire is the quickest game to survey.
const solitaire = "pointy,players=1,rounds=1"

func newExactUser(t *testing.T) *clitest.User {
	t.Parallel()
	bottest.Need(t, "python3")
	u := clitest.NewUser(t)
	u.Cache = clitest.SharedCache()
	u.Write("bot.py", fmt.Sprintf(served, filepath.Join(u.Dir, "starts"), filepath.Join(u.Dir, "wait")))
	return u
}

func runWith(args ...string) []string {
	return append([]string{"run", "--seed", "once", "--move-time", "5m", "--start-time", "1h", "--sandbox", "off", "--format", "json"}, args...)
}

func tableOf(t results.Tournament, bots ...string) results.Table {
	return t.Tables[slices.IndexFunc(t.Tables, func(table results.Table) bool { return slices.Equal(table.Bots, bots) })]
}

func standingOf(t results.Tournament, bot string) results.Standing {
	return t.Standings[slices.IndexFunc(t.Standings, func(s results.Standing) bool { return s.Bot == bot })]
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.10f, want %.10f ± %.1g", what, got, want, tolerance)
	}
}

// These values come from two independent solvers that agree.
func TestExactTablesHaveTheKnownChances(t *testing.T) {
	u := newExactUser(t)
	got := decode(u.Run(runWith("--exact", "optimal", "guide", "largest-group", "stand")...))
	for bot, want := range map[string]float64{"optimal": 0.651532562, "guide": 0.563702785, "largest-group": 0.558135073} {
		near(t, bot, tableOf(got, bot, "reference").Chances[0], want, 1e-8)
	}
	near(t, "stand", tableOf(got, "reference", "stand").Chances[1], 0.021467867, 1e-8)
	for rules, want := range map[string][2]float64{
		"roll-limit": {0.558439406, 0.439656128}, "fewer-rolls": {0.55737693, 0.55737693}, "pointy": {0.510028919, 0.510028919},
	} {
		got := decode(u.Run(runWith("--exact", "largest-group", "reference", "--rules", rules)...))
		seats := standingOf(got, "largest-group").SeatChances
		near(t, rules+", first", seats[0], want[0], 1e-8)
		near(t, rules+", second", seats[1], want[1], 1e-8)
	}
	// So long a game has too many positions for a table of optimal's answers.
	long := decode(u.Run(runWith("--exact", "optimal", "reference", "--rules", "pointy,rounds=11")...))
	alone := decode(u.Run(runWith("--exact", "optimal", "reference", "--rules", "pointy,players=1")...))
	near(t, "the points of perfect play", alone.Standings[0].MeanPoints, 5*4.054987701, 1e-7)
	for _, s := range slices.Concat(got.Standings, long.Standings, alone.Standings) {
		if !s.Exact || s.Matches > 0 || s.Rating != nil && s.EloLow != s.EloHigh {
			t.Errorf("%s is not exact: %+v", s.Bot, s)
		}
	}
	u.Run("replay", "1", "1").Expect(1, "its table is exact")
}

func TestExactTablesAreThoseOfLongPlay(outer *testing.T) {
	u := newExactUser(outer)
	gametest.Check(outer, 3, func(t *rapid.T) {
		words := slices.DeleteFunc(gametest.Words(t), func(word string) bool { return strings.Contains(word, "=") })
		length := "wins=2"
		if slices.Contains(words, "pointy") {
			length = "rounds=2"
		}
		rules := strings.Join(append(words, length), ",")
		const matches = 400_000
		args := runWith("faulty=bot.py:fails", "guide", "--no-reference", "--rules", rules, "--matches", fmt.Sprint(matches))
		exact := standingOf(decode(u.Run(append(args, "--exact")...)), "faulty")
		played := standingOf(decode(u.Run(append(args, "--tabulate")...)), "faulty")
		// The two matches of a set share their dice, which at worst doubles the variance.
		tolerance := func(chance float64) float64 { return 4 * math.Sqrt(2*chance*(1-chance)/matches) }
		near(outer, rules+": wins", float64(played.Wins)/matches, exact.Chance, tolerance(exact.Chance))
		near(outer, rules+": forfeits", float64(played.Forfeits)/matches, exact.ForfeitChance, tolerance(exact.ForfeitChance))
		if played.Forfeits == 0 {
			t.Fatal("no match was forfeited")
		}
		if exact.Points != nil {
			near(outer, rules+": points", played.MeanPoints, exact.MeanPoints, played.MeanPointsHigh-played.MeanPointsLow)
		}
	})
}

func TestAMixedField(t *testing.T) {
	u := newExactUser(t)
	args := runWith("a=bot.py:fails,a", "b=bot.py:fails,b", "lots=bot.py:lots", "--rules", "wins=1", "--matches", "600")
	got := decode(u.Run(append(args, "--exact")...).Expect(0, "lots plays live: its answers vary with the seed"))
	starts, err := os.ReadFile(filepath.Join(u.Dir, "starts"))
	bottest.Check(t, err)
	// Each is started to fill its table and again to check it, and never to play.
	if count := strings.Count(string(starts), "--fails"); count != 4 {
		t.Errorf("the two exact bots were started %d times", count)
	}
	a := standingOf(got, "a")
	b := standingOf(got, "b")
	if a.Rank != b.Rank || *a.Rating != *b.Rating || a.Exact || a.EloLow == a.EloHigh {
		t.Errorf("the twins are %+v and %+v", a, b)
	}
	if got.ExactTables != 3 || got.Matches != 1800 || !reflect.DeepEqual(tableOf(got, "a", "b").Chances, []float64{0.5, 0.5}) {
		t.Errorf("%d matches, and the tables %+v", got.Matches, got.Tables)
	}
	live := decode(u.Run(args...))
	if !reflect.DeepEqual(tableOf(got, "a", "lots"), tableOf(live, "a", "lots")) {
		t.Errorf("against the answers %+v, and live %+v", tableOf(got, "a", "lots"), tableOf(live, "a", "lots"))
	}
	if f := got.Faults[0]; f.Positions != 253 || *f.Chance != a.ForfeitChance || !strings.Contains(*f.View, "[2,2,3,4,5]") {
		t.Errorf("the fault is %+v", f)
	}
	for format, wanted := range map[string][]string{
		"table": {"3 exact tables and 1,800 matches", "a fails (illegal) in 253 positions", "With ~", "under 1 Elo"},
		"csv":   {"tabulated,status,reason,detail,exact,chance,seat_chances,forfeit_chance\n"},
		"html":  {"Exact tables", `title="a v b: exact, 50.00%"`, "It fails in 253 positions"},
	} {
		shown := u.Run("show", "1", "--everyone", "--format", format).Expect(0).Stdout
		for _, want := range wanted {
			if !strings.Contains(shown, want) {
				t.Errorf("the %s lacks %q:\n%.3000s", format, want, shown)
			}
		}
	}
}

func TestLargerTablesArePlayed(t *testing.T) {
	u := newExactUser(t)
	got := decode(u.Run(runWith("--exact", "guide", "stand", "--rules", "players=3", "--matches", "30")...).Expect(0, "every table is played"))
	if got.Matches != 30 || got.Standings[0].Exact || !strings.Contains(got.Why, "one or two seats") {
		t.Errorf("got %+v", got)
	}
}

// sameResults leaves out what depends on when and where a tournament was played.
func sameResults(t *testing.T, got, want results.Tournament) {
	t.Helper()
	got.Summary = results.Summary{Matches: got.Matches, ExactTables: got.ExactTables}
	want.Summary = results.Summary{Matches: want.Matches, ExactTables: want.ExactTables}
	if got.ExactTables == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%+v, want\n%+v", got, want)
	}
}

// killWhileAsking ends a run while it waits for a bot's answers.
func killWhileAsking(t *testing.T, u *clitest.User, args []string) {
	t.Helper()
	u.Write("wait", "")
	u.Write("starts", "")
	run := u.Start(args...)
	run.Until("the bot is started", func() bool {
		starts, _ := os.ReadFile(filepath.Join(u.Dir, "starts"))
		return strings.Contains(string(starts), "--waits")
	})
	run.Signal(os.Kill)
	run.Wait()
	bottest.Check(t, os.Remove(filepath.Join(u.Dir, "wait")))
}

func TestAnExactTournamentIsResumed(t *testing.T) {
	u := newExactUser(t)
	args := runWith("--exact", "a=bot.py:fails,waits", "random", "--rules", solitaire, "--matches", "50")
	killWhileAsking(t, u, args)
	sameResults(t, decode(u.Run("resume", "--sandbox", "off", "--format", "json")), decode(u.Run(args...)))
}

func TestExactTablesNeedNoWorker(t *testing.T) {
	url := pgtest.Schema(t)
	u := newExactUser(t)
	args := runWith("--exact", "a=bot.py:fails,waits", "guide", "--rules", solitaire)
	killWhileAsking(t, u, slices.Concat(args, []string{"--remote", "--db", url}))
	want := decode(u.Run(args...))
	sameResults(t, decode(u.Run("resume", "--db", url, "--sandbox", "off", "--format", "json")), want)
	sameResults(t, decode(u.Run(append(args, "--remote", "--db", url)...)), want)
}

func TestWorkersPlayTheRestOfAMixedField(t *testing.T) {
	url := pgtest.Schema(t)
	u := newExactUser(t)
	args := runWith("--exact", "a=bot.py:fails", "random", "--rules", "wins=1", "--matches", "200")
	u.Start("worker", "--db", url, "--workers", "1", "--sandbox", "off")
	sameResults(t, decode(u.Run(append(args, "--remote", "--db", url)...)), decode(u.Run(args...)))
}

func TestABotThatIsTooSlowForTheTimePlaysLive(t *testing.T) {
	u := newExactUser(t)
	got := decode(u.Run(runWith("--exact", "slow=bot.py:slow", "guide", "--matches", "2", "--max-time", "40s")...))
	if got.ExactTables != 1 || len(got.Live) != 1 || !strings.Contains(got.Live[0].Detail, "every position") {
		t.Errorf("%d tables are exact, and %v play live", got.ExactTables, got.Live)
	}
}
