package contest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/limit"
	"github.com/dicearena/dicearena/internal/store/record"
)

// quick rules have few positions and short matches, so that a Python bot is soon judged.
const quick = "pointy,players=1,rounds=2"

// patient limits are reached by no slow machine.
var patient = limit.PerBot{MoveTime: time.Minute, StartTime: time.Minute}

func startQuick(t *testing.T, s Settings) trial {
	t.Helper()
	s.Rules = quick
	s.PerBot = s.Or(patient)
	return start(t, opened(t, ""), "spring", s)
}

// python is a bot whose function has these lines, and then keeps whatever is paired.
func python(lines ...string) string {
	lines = append(lines, "return [face for face in view.dice if view.dice.count(face) > 1]")
	return "import os, random, time, dicearena\n\ndef choose(view):\n    " + strings.Join(lines, "\n    ") + "\n\ndicearena.serve(choose)\n"
}

var (
	pairs = python()
	// lots reads its seed, so that its mark is an estimate.
	lots = python("if view.seed % 8 == 0: return []")
	// oftenFails forfeits about three matches in ten.
	oftenFails = python("if view.rolls_left == 2 and view.dice.count(6) > 1: raise ValueError('sixes')")
)

// rarePrint spoils about one match in thirty. It does so with a single hand, since each one costs starts in a survey,
// and it is a shell script because it is started hundreds of times.
const rarePrint = `#!/bin/sh
while read -r view; do
	dice=${view#*'"dice":'}
	dice="${dice%%]*}]"
	test "$dice" != '[1,2,3,4,5]' || echo 'lucky!'
	echo "$dice"
done
`

func (c trial) addPython(name, source string) (version string) {
	return c.addFile(name, "bot.py", source)
}

func (c trial) addFile(name, file, source string) (version string) {
	c.add(saved(c.t, name, file, source))
	r := must(c.read(c.t.Context()))
	return r.entries.versionOf(r.entries.of(named(r.Contest, name))[0])
}

func (c trial) markOf(name string) float64 {
	c.t.Helper()
	e := c.entrant(name)
	if e.Status != Rated || e.Mark == nil {
		c.t.Fatalf("%s is %s, with no mark: %s", name, e.Status, c.reasonOf(name))
	}
	return *e.Mark
}

func (c trial) reasonOf(name string) string {
	if reason := c.entrant(name).Reason; reason != nil {
		return *reason
	}
	return ""
}

func contains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q lacks %q", text, part)
	}
}

func TestASlipLeavesTheWorkingVersionCounting(t *testing.T) {
	t.Parallel()
	c := startQuick(t, Settings{Exact: true})
	working := c.addPython("ana", pairs)
	c.run()
	before := c.state().Standings
	marked := c.markOf("ana")
	for says, source := range map[string]string{
		"AttributeError":                     python("view.dices"),
		"Positions":                          python("return [i for i, face in enumerate(view.dice) if view.dice.count(face) > 1]"),
		"dicearena.serve(choose) is missing": "def choose(view):\n    return []\n",
	} {
		c.addPython("ana", source)
		c.run()
		equal(t, says, []any{*c.entrant("ana").Version, c.markOf("ana"), c.state().Standings}, []any{working, marked, before})
		contains(t, c.reasonOf("ana"), says)
		contains(t, c.reasonOf("ana"), "What to change")
	}
	c.close()
	equal(t, "in the final", []any{c.state().StandingOf("ana").Version, c.markOf("ana")}, []any{working, marked})
}

//test:unraced
func TestTheVerdictAtHandInHoldsInTheFinal(t *testing.T) {
	t.Parallel()
	for _, exact := range []bool{true, false} {
		c := startQuick(t, Settings{Exact: exact, Matches: 500})
		c.fixDice()
		c.addPython("ana", pairs)
		prints := c.addFile("ana", "bot.sh", rarePrint)
		c.run()
		marked := c.markOf("ana")
		c.add("guide", "stand")
		c.close()
		standing := c.state().StandingOf("ana")
		equal(t, fmt.Sprint("exact ", exact), []any{standing.Version, standing.Exact, c.markOf("ana")}, []any{prints, exact, marked})
		if !exact && standing.Strikes <= 11 {
			t.Errorf("%d strikes would not have ended it in any tournament", standing.Strikes)
		}
		equal(t, "its faults", len(c.state().Faults), 1)
	}
}

// breaksWhen gives a bot that works until a file exists, and the folder of that file.
func breaksWhen(t *testing.T, lines ...string) (source, dir string, breakIt func()) {
	dir = t.TempDir()
	flag := filepath.Join(dir, "broken")
	source = fmt.Sprintf("import os\nif os.path.exists(%q): raise SystemExit('broken now')\n", flag) + python(lines...)
	return source, dir, func() { check(os.WriteFile(flag, nil, 0o644)) }
}

func TestAVersionThatBreaksAtTheCloseHasTheSameWayBack(t *testing.T) {
	t.Parallel()
	// The first is found out by its closing measurement, and the second by the final itself.
	for _, lines := range [][]string{{"if view.seed % 8 == 0: return []"}, nil} {
		source, dir, breakIt := breaksWhen(t, lines...)
		c := startQuick(t, Settings{AllowRead: []string{dir}})
		working := c.addPython("ana", pairs)
		later := c.addPython("ana", source)
		c.run()
		equal(t, "on the ladder", c.state().StandingOf("ana").Version, later)
		breakIt()
		c.close()
		s := c.state()
		equal(t, "in the final", []any{s.StandingOf("ana").Version, c.entrant("ana").Mark != nil}, []any{working, true})
		equal(t, "its seed", *s.Seed, planner{must(c.read(t.Context()))}.finalSeed())
		contains(t, c.reasonOf("ana"), "broken now")
	}
}

//test:unraced
func TestTheSameFilesShareTablesAndRank(t *testing.T) {
	t.Parallel()
	for _, exact := range []bool{true, false} {
		c := start(t, opened(t, ""), "spring", Settings{Rules: "standard", Exact: exact, Matches: 2000})
		c.add("ana=optimal", "bo=optimal", "cy=stand")
		for _, play := range []func() int64{c.run, c.close} {
			play()
			s := c.state()
			var order []string
			for _, standing := range s.Standings {
				order = append(order, fmt.Sprint(standing.Bot, " ", standing.Rank, " ", standing.Exact == exact))
			}
			equal(t, "the ranks", order, []string{"ana 1 true", "bo 1 true", "reference 0 true", "cy 3 true"})
			equal(t, "the rating", s.Standings[0].Rating, s.Standings[1].Rating)
			equal(t, "the tables", len(s.Tables), 5)
			equal(t, "a shared table", []any{s.Tables[2].Bots, s.Tables[2].Wins}, []any{[]string{"bo", "cy"}, s.Tables[0].Wins})
		}
	}
}

func TestAnEstimateIsMeasuredAgainAtTheCloseAndThenStays(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	c := startQuick(t, Settings{Exact: true})
	token := c.invite("ana")
	must(c.upload(token, "my bot.py", lots))
	c.run()
	atHandIn := must(c.Feedback(ctx, token))
	equal(t, "the command", atHandIn.Command, "dicearena mark 'my bot.py' --rules "+atHandIn.Rules+" --no-solver=false --move-time 1m0s --start-time 1m0s --precision 20")

	c.close()
	closed := c.state()
	atClose := must(c.Feedback(ctx, token))
	if atClose.Result.Seed == atHandIn.Result.Seed || *atClose.Result.Mark == *atHandIn.Result.Mark {
		t.Errorf("the close has the dice or the mark of the hand-in: %s, %v", atClose.Result.Seed, *atClose.Result.Mark)
	}
	contains(t, atClose.Command, "--seed "+atClose.Result.Seed)

	check(c.Reopen(ctx))
	c.addPython("late", lots+"# late")
	c.run()
	equal(t, "reopened", c.markOf("ana"), *atClose.Result.Mark)
	c.close()
	equal(t, "closed again", c.markOf("ana"), *atClose.Result.Mark)
	if c.markOf("late") == *atClose.Result.Mark {
		t.Error("the late entry has the dice or the mark of another")
	}
	if again := c.state(); *again.Seed == *closed.Seed || again.StandingOf("late") == nil {
		t.Errorf("the second final has the seed %s, and the standings %v", *again.Seed, again.Standings)
	}
}

func TestAnEntrantGoesBackUntilTheDeadline(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	c := startQuick(t, Settings{Exact: true})
	token := c.invite("ana")
	var versions []Version
	for _, source := range []string{pairs, python("return []"), oftenFails} {
		versions = append(versions, must(c.upload(token, "bot.py", source)))
		c.run()
	}
	shown := func() (lines []string) {
		for _, v := range must(c.Feedback(ctx, token)).Versions {
			lines = append(lines, fmt.Sprint(v.Status, " ", v.Counts, v.CanGoBack, v.Result.Mark != nil))
		}
		return lines
	}
	equal(t, "at first", shown(), []string{"disqualified false false false", "rated true false true", "replaced false true true"})
	equal(t, "its files", must(c.Files(ctx, token, versions[0].Version)), []File{{"bot.py", []byte(pairs)}})

	for _, version := range []string{versions[2].Version, "beef", "", c.addPython("bo", lots)} {
		equal(t, "going back to "+version, errors.Is(c.GoBack(ctx, token, version), ErrCannot), true)
	}
	check(c.GoBack(ctx, token, short(versions[0].Version)))
	equal(t, "afterwards", shown(), []string{"disqualified false false false", "replaced false true true", "rated true false true"})
	equal(t, "when it came", *c.entrant("ana").Entered, versions[0].Entered)

	must(c.upload(token, "bot.py", broken))
	c.run()
	equal(t, "after a slip", *c.entrant("ana").Version, versions[0].Version)
	check(c.SetDeadline(ctx, must(ParseDeadline("-1h", c.now())), nil))
	equal(t, "too late", errors.Is(c.GoBack(ctx, token, versions[1].Version), ErrClosed), true)

	c.close()
	dir := t.TempDir()
	contains(t, must(must(c.Report(ctx, Options{})).Export(ctx, dir)), "ana=entries/ana/bot.py")
	equal(t, "the entry that counted", string(must(os.ReadFile(filepath.Join(dir, "entries/ana/bot.py")))), pairs)
}

func TestTheOrganiserMakesAVersionCount(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	c := startQuick(t, Settings{Exact: true})
	token := c.invite("ana")
	fails := c.addPython("ana", oftenFails)
	c.addPython("bo", oftenFails)
	dead := c.addPython("cy", "raise SystemExit")
	c.run()
	wantError(t, c.Use(ctx, "cy", dead), "cannot play at all")
	wantError(t, c.Use(ctx, "ana", dead), "they are "+short(fails))
	check(c.Use(ctx, "ana", fails))
	c.close()
	f := must(c.Feedback(ctx, token))
	equal(t, "ana", []any{f.Entrant.Status, f.Standing.Rank, *f.Result.ForfeitChance > host.ForfeitLimit}, []any{Rated, 1, true})
	contains(t, f.Command, "--any-forfeits")
	equal(t, "bo, with the same files", c.entrant("bo").Status, Disqualified)
}

func TestWhatWasCutShortIsToppedUp(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	c := start(t, opened(t, ""), "spring", Settings{Matches: 2000})
	c.add("ana=guide")

	// This is the table as a time limit left it in an earlier release.
	r := must(c.read(ctx))
	plan := planner{r}.ladderPlan([][]entryID{{anchor, 1}})
	check(c.store.Tournaments.Create(ctx, plan))
	even := record.Tally{SeatWins: []int64{1, 0}, Products: []int64{1, 1}}
	oneSet := record.Chunk{Key: record.Key{Sets: 1}, Bots: []int{0, 1}, Tallies: []record.Tally{even, even}}
	check(c.store.Chunks.Save(ctx, plan, []record.Chunk{oneSet}, time.Second))
	check(c.store.Tournaments.FinishEarly(ctx, plan.ID))
	ana := c.entrant("ana")
	equal(t, "at first", []any{ana.Status, ana.FewMatches, c.public().Entrants[0].FewMatches}, []any{Rated, true, true})
	contains(t, c.reasonOf("ana"), "rests on 2 of 2,000 matches")

	c.run()
	equal(t, "afterwards", []any{c.entrant("ana").FewMatches, c.state().Tables[0].Matches}, []any{false, int64(2000)})
}

func TestNoMarkComesOfTooLittleTime(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	c := startQuick(t, Settings{Exact: true})
	c.addPython("ana", lots)
	hurried := Options{MaxTime: time.Nanosecond}
	must(c.Run(ctx, hurried))
	must(c.Close(ctx, hurried))
	ana := c.entrant("ana")
	equal(t, "after the close", []any{ana.Status, ana.Mark, c.state().Secret != nil}, []any{Waiting, (*float64)(nil), true})
	seed := *c.state().Seed
	grade := must(c.Report(ctx, hurried)).Grades[0]
	equal(t, "the report waits for it", []any{grade.Status, *grade.Rank, *c.state().Seed}, []any{Rated, 1, seed})
}
