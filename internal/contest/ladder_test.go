package contest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/pgtest"
	"github.com/dicearena/dicearena/internal/play/replay"
	"github.com/dicearena/dicearena/results"
)

//test:unraced
func TestOnlyMissingTablesArePlayed(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		c := start(t, opened(t, target), "spring", Settings{})
		equal(t, "with no entrant", c.run(), 0)
		c.add("ana=guide", "bo=stand", "cy=largest-group")
		equal(t, "before it plays", c.entrant("ana").Status, Waiting)
		equal(t, "at first", c.run(), 6)
		first := c.state()
		c.add("ana=guide")
		equal(t, "an unchanged entry", []any{c.run(), c.state().Log}, []any{int64(0), first.Log})

		c.add("bo=optimal")
		equal(t, "until the new version plays", []any{c.entrant("bo").Status, c.state().Standings}, []any{Waiting, first.Standings})
		equal(t, "a new version", c.run(), 3)
		c.add("bo=guide")
		equal(t, "the same files", []any{c.run(), c.entrant("bo").SameAs}, []any{int64(0), []string{"ana"}})
		c.add("bo=stand")
		equal(t, "an earlier version again", []any{c.run(), c.state().Standings}, []any{int64(0), first.Standings})

		check(c.Rename(t.Context(), "ana", "zoe"))
		equal(t, "after renaming", c.run(), 0)
		equal(t, "its rating", c.state().StandingOf("zoe").Rating, first.StandingOf("ana").Rating)
		renamed := c.state().Tables[2]
		equal(t, "its table", []any{renamed.Bots, renamed.PlayedAs, renamed.Wins[1]}, []any{[]string{"bo", "zoe"}, []string{"bo", "ana"}, first.Tables[0].Wins[0]})
		wantError(t, c.Rename(t.Context(), "zoe", "bo"), "already has")
		wantError(t, c.Rename(t.Context(), "zoe", "b\u043e"), "only looks like")
		wantError(t, c.Rename(t.Context(), "zoe", "optimal"), "cannot name an entrant")

		check(c.Remove(t.Context(), "cy"))
		equal(t, "after removing", []int{int(c.run()), len(c.state().Tables), len(c.state().Standings)}, []int{0, 3, 3})
		wantError(t, c.Remove(t.Context(), "cy"), "its entrants are bo, zoe")
	})
}

//test:unraced
func TestTheLastWorkingVersionStays(t *testing.T) {
	t.Parallel()
	c := start(t, opened(t, ""), "spring", Settings{})
	c.add("ana=guide")
	c.run()
	working := *c.entrant("ana").Version
	c.add(saved(t, "ana", "ana.sh", broken), "bo=stand", saved(t, "cy", "cy.sh", broken), saved(t, "dee", "essay.pdf", "%PDF-1.4"))
	equal(t, "tables", c.run(), 2)
	ana := c.entrant("ana")
	equal(t, "ana", []any{ana.Status, *ana.Version, c.state().StandingOf("ana").Matches}, []any{Rated, working, int64(2 * matches)})
	for _, name := range []string{"ana", "cy"} {
		if reason := c.entrant(name).Reason; reason == nil || !strings.Contains(*reason, "my own words") {
			t.Errorf("the reason of %s is %v", name, reason)
		}
	}
	equal(t, "the others", []Status{c.entrant("cy").Status, c.entrant("dee").Status}, []Status{Disqualified, Disqualified})
	equal(t, "again", c.run(), 0)
	for _, e := range c.public().Entrants {
		equal(t, "a public reason", e.Reason, nil)
	}
}

func TestFaultsAreForTheirEntrant(t *testing.T) {
	t.Parallel()
	c := start(t, opened(t, ""), "spring", Settings{})
	ana := c.invite("ana")
	bo := c.invite("bo")
	// It never gets past its first roll. It reads its seed after the second, so nothing asks it about every position.
	const illegal = `import json, sys
for line in sys.stdin:
    view = json.loads(line)
    print([9] if view["rolls_used"] == 1 else view["dice"][:view["seed"] % 2], flush=True)
`
	always := must(c.upload(ana, "bot.py", illegal))
	c.add("bo=guide")
	check(c.Use(t.Context(), "ana", always.Version))
	c.run()
	faults := must(c.Feedback(t.Context(), ana)).Faults
	equal(t, "ana's", []any{len(faults), faults[0].Reason, faults[0].Count}, []any{1, "illegal", int64(2 * matches)})
	equal(t, "the organiser's", c.state().Faults, faults)
	equal(t, "the others'", len(must(c.Feedback(t.Context(), bo)).Faults)+len(c.public().Faults), 0)
}

//test:unraced
func TestContestsTouchNothingElse(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		db := opened(t, target)
		a := start(t, db, "a", Settings{})
		b := start(t, db, "b", Settings{})
		a.add("ana=guide")
		a.run()
		before := a.state()
		b.add("ana=stand", "bo=guide")
		b.run()
		b.close()
		check(b.Delete(ctx))
		equal(t, "the other contest", must(must(Open(ctx, db, "a")).State(ctx)), before)
		equal(t, "tournaments", len(must(db.Tournaments(ctx))), 0)
		equal(t, "ladders", len(must(db.Ladders(ctx))), 0)
		_, err := db.History(ctx, "ana")
		wantError(t, err, "no bot named")
		_, err = New(ctx, db, "a", Settings{}, Deadline{})
		wantError(t, err, "already has a contest")

		id := before.Tables[0].Tournament
		wantError(t, db.Delete(ctx, id), "part of a contest")
		summary := must(db.Summary(ctx, id))
		equal(t, "its tournament", []any{summary.Contest, summary.Status, summary.Seed}, []any{"a", results.Finished, (*string)(nil)})
	})
}

func TestANewVersionMeetsNewDice(t *testing.T) {
	t.Parallel()
	c := start(t, opened(t, ""), "spring", Settings{})
	var openings [][]string
	for _, bot := range []string{"ana=guide", "ana=stand"} {
		c.add(bot)
		c.run()
		table := c.state().Tables[0]
		wins := int64(0)
		var dice []string
		for match := table.FirstMatch; match < table.FirstMatch+matches; match++ {
			m := must(replay.Load(t.Context(), c.store.Tournaments, table.Tournament, match))
			dice = append(dice, m.Rounds()[0].Turns[0].Steps[0].Dice.String())
			if m.Seats()[m.Winner()] == "ana" {
				wins++
			}
		}
		equal(t, "wins in the replays", wins, table.Wins[0])
		openings = append(openings, dice)
	}
	if slices.Equal(openings[0], openings[1]) {
		t.Errorf("both versions began with %v", openings[0])
	}
}

func TestAnInterruptedTournamentIsFinished(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	c := start(t, opened(t, ""), "spring", Settings{})
	c.add("ana=guide", "bo=stand", "cy=largest-group")
	r := must(c.read(ctx))
	plan := planner{r}.ladderPlan(must(planner{r}.missingTables(r.lineup.field(r.lineup.newest))))
	for i, e := range plan.Entrants {
		plan.Entrants[i].Origin = must(c.restore(ctx, r, e.Entry, e.Name)).Origin()
		plan.Entrants[i].ChunkSets = 10
	}
	check(c.store.Tournaments.Create(ctx, plan))
	c.add("cy=optimal")
	equal(t, "tables", c.run(), 6)
	equal(t, "its matches, without the replaced entry", must(c.db.Summary(ctx, int64(plan.ID))).Matches, 3*matches)
	equal(t, "playing", c.state().Playing, false)
}

func TestSamplesAndGauntlets(t *testing.T) {
	t.Parallel()
	db := opened(t, "")
	c := start(t, db, "sample", Settings{Tables: 8}).apart()
	c.add("a=guide", "b=guide", "c=guide", "d=guide", "e=guide", "f=guide", "g=guide")
	equal(t, "a sample", c.run(), 8)
	c.add("c=stand")
	equal(t, "a new version in it", c.run(), 2)
	c.add("h=guide")
	if n := c.run(); n < 1 || n > 2 {
		t.Errorf("a new entrant brought %d tables", n)
	}
	equal(t, "its final", c.close(), 8*matches)

	c = start(t, db, "gauntlet", Settings{Gauntlets: []string{"guide"}})
	c.add("a=stand", "b=largest-group")
	equal(t, "a gauntlet", c.run(), 3)
}

func TestNoSolver(t *testing.T) {
	t.Parallel()
	c := start(t, opened(t, ""), "spring", Settings{NoSolver: true})
	const cheat = "package main\n\nimport (\n\t\"github.com/dicearena/dicearena/bots\"\n\t\"github.com/dicearena/dicearena/sdk\"\n)\n\nfunc main() { sdk.Serve(bots.Optimal) }\n"
	c.add(saved(t, "ana", "ana.go", cheat), "bo=optimal", "guide")
	equal(t, "tables", c.run(), 1)
	for _, name := range []string{"ana", "bo"} {
		if e := c.entrant(name); e.Status != Disqualified || !strings.Contains(*e.Reason, "--no-solver") {
			t.Errorf("%s is %s", name, e.Status)
		}
	}
}

func TestAClassFindsItsInvitedEntrants(t *testing.T) {
	t.Parallel()
	c := start(t, opened(t, ""), "spring", Settings{})
	dir := t.TempDir()
	must(c.Invite(t.Context(), []string{"Ána Ruiz", "Chen, Bo", "Cy Li", "Li Cy"}))
	for _, file := range []string{"ruizana_1041_88213_bot.py", "chenbo_1042_88214_bot.py", "licy_1043_88215_bot.py"} {
		check(os.WriteFile(filepath.Join(dir, file), []byte(fickle), 0o644))
	}
	check(c.Add(t.Context(), nil, []string{dir}, "", func(string) {}))
	got := map[string]Status{}
	for _, e := range c.state().Entrants {
		got[e.Bot] = e.Status
	}
	equal(t, "entrants", got, map[string]Status{"Ána Ruiz": Waiting, "Chen, Bo": Waiting, "Cy Li": Missing, "Li Cy": Missing, "licy": Waiting})
}

func TestCopying(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		from := opened(t, "")
		to := opened(t, target)
		c := start(t, from, "spring", Settings{Rules: quick})
		token := c.invite("ana")
		must(c.upload(token, "notes.txt", "no bot"))
		check(c.SetDeadline(ctx, must(ParseDeadline("2099-01-01", c.now())), nil))
		copied := func() trial {
			must(results.Copy(ctx, from, to))
			there := trial{must(Open(ctx, to, "spring")), t}
			equal(t, "the copy", there.state(), c.state())
			return there
		}
		for _, bot := range []string{"bo=guide", "cy=stand"} {
			c.add(bot)
			c.run()
			copied()
		}
		there := copied()
		check(there.Admit(ctx, token))
		equal(t, "its files", string(must(there.store.Bots.Get(ctx, *there.entrant("ana").Version))), "no bot")

		there.add("dee=guide")
		c.add("eli=guide")
		_, err := results.Copy(ctx, from, to)
		wantError(t, err, "changed in both")
		check(there.Delete(ctx))
		_, err = there.store.Bots.Get(ctx, *c.entrant("ana").Version)
		wantError(t, err, "no stored bot")
		start(t, to, "spring", Settings{})
		_, err = results.Copy(ctx, from, to)
		wantError(t, err, "another contest named")
	})
}
