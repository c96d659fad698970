package contest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/dev/pgtest"
	"github.com/dicearena/dicearena/internal/limit"
	"github.com/dicearena/dicearena/results"
)

func (c trial) set(edit func(*Settings)) { check(c.Set(c.t.Context(), edit)) }

func (c trial) lastChange() string {
	log := c.state().Log
	return log[len(log)-1].What
}

func TestMoreTimeLetsALazyBotPlayOnARunningServer(t *testing.T) {
	t.Parallel()
	c := startQuick(t, Settings{Exact: true, PerBot: limit.PerBot{MoveTime: 50 * time.Millisecond}})
	c.serve(1)
	c.addPython("ana", "ready = []\n"+python("if view.rolls_left == 1 and not ready: time.sleep(0.5); ready.append(1)"))
	c.await("disqualified", func() bool { return c.entrant("ana").Status == Disqualified })
	contains(t, c.reasonOf("ana"), "at the start")
	c.set(func(s *Settings) { s.MoveTime = time.Minute })
	contains(t, c.lastChange(), "1m0s for a decision")
	c.await("rated", func() bool { return c.entrant("ana").Status == Rated })
}

//test:unraced
func TestNewPointsNeedNoBotWhereTheMarkIsExact(t *testing.T) {
	t.Parallel()
	c := start(t, opened(t, ""), "spring", Settings{Rules: "standard", Exact: true})
	c.add("ana=optimal", "bo=random")
	c.run()
	standings := c.state().Standings
	c.set(func(s *Settings) { s.Scale = Scale{Points: 20, Precision: 3} })
	equal(t, "at once", []any{c.markOf("ana"), c.entrant("bo").Status, c.state().Standings}, []any{20.0, Waiting, standings})
	equal(t, "tables", c.run(), 0)
	if bo := c.entrant("bo"); *bo.MarkHigh-*bo.Mark > 3 || *bo.Mark > 12 {
		t.Errorf("bo has %v, up to %v", *bo.Mark, *bo.MarkHigh)
	}

	wantError(t, c.Set(t.Context(), func(s *Settings) { s.Scale.PassPoints = new(21.0) }), "more than --points")
	changes := len(c.state().Log)
	c.set(func(s *Settings) { s.Scale.Points = 20 })
	equal(t, "no change", len(c.state().Log), changes)
	c.close()
	wantError(t, c.Set(t.Context(), func(s *Settings) { s.Title = "Late" }), "contest reopen spring")
}

func TestRejudgingForgetsVerdictsAnswersAndTables(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	dir := t.TempDir()
	library := filepath.Join(dir, "library")
	c := startQuick(t, Settings{AllowRead: []string{dir}})
	c.addPython("ana", fmt.Sprintf("least = int(open(%q).read())\n", library)+python("if view.dice == [6] * 5: return view.dice[:least]"))
	c.add("bo=guide")
	c.run()
	equal(t, "without it", c.entrant("ana").Status, Disqualified)
	install := func(content string) {
		check(os.WriteFile(library, []byte(content), 0o644))
		// The cache then sees no change.
		check(os.Chtimes(library, time.Unix(1, 0), time.Unix(1, 0)))
	}
	install("0")
	equal(t, "installed", []any{c.run(), c.entrant("ana").Status}, []any{int64(0), Disqualified})

	check(c.Rejudge(ctx, []string{"ana"}))
	equal(t, "forgotten", []any{c.entrant("ana").Status, c.entrant("bo").Status}, []any{Waiting, Rated})
	equal(t, "its tables", c.run(), 1)
	worse := c.markOf("ana")

	install("5")
	check(c.Rejudge(ctx, nil))
	equal(t, "everyone", []any{len(c.state().Standings), c.lastChange()}, []any{1, "every entry is judged again"})
	equal(t, "their tables", c.run(), 2)
	if better := c.markOf("ana"); better <= worse {
		t.Errorf("its mark went from %v to %v", worse, better)
	}
	wantError(t, c.Rejudge(ctx, []string{"cy"}), "not in the contest")
}

func TestACloseCutsOffNobodyUnasked(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	c := start(t, opened(t, ""), "spring", Settings{})
	now := time.Date(2027, 5, 14, 12, 0, 0, 0, time.UTC)
	c.now = func() time.Time { return now }
	c.invite("ana")
	check(c.SetDeadline(ctx, must(ParseDeadline("2027-05-14 17:00 America/Los_Angeles", now)), nil))
	check(c.SetDeadline(ctx, must(ParseDeadline("2027-05-14 20:00", must(c.Now(ctx)))), []string{"ana"}))
	equal(t, "the extension", *c.entrant("ana").Extension, time.Date(2027, 5, 15, 3, 0, 0, 0, time.UTC))

	_, err := c.Close(ctx, Options{})
	wantError(t, err, "the deadline lies ahead: Fri 2027-05-14 17:00 PDT")
	now = now.Add(13 * time.Hour)
	_, err = c.Close(ctx, Options{})
	wantError(t, err, "since ana has an extension until Fri 2027-05-14 20:00 PDT")
	equal(t, "closed", c.state().Closed, false)

	must(c.Close(ctx, Options{Now: true}))
	saysSo := func(change Change) bool {
		return change.Private && change.What[:31] == "the organiser closes with --now"
	}
	equal(t, "in the log", slices.ContainsFunc(c.state().Log[4:5], saysSo), true)
}

//test:unraced
func TestReopening(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		c := start(t, opened(t, target), "spring", Settings{})
		wantError(t, c.Reopen(ctx), "is not closed")
		c.add("ana=guide", "bo=stand")
		c.run()
		ladder := c.state()
		c.close()
		first := c.state()
		check(c.Reopen(ctx))
		open := c.state()
		equal(t, "reopened", []any{open.Closed, open.Secret == nil, open.Final == nil, open.Standings}, []any{false, true, true, ladder.Standings})
		earlier := EarlierClose{first.Final, first.Commitment, *first.Secret, first.Seed, open.EarlierCloses[0].Reopened}
		equal(t, "on record", open.EarlierCloses, []EarlierClose{earlier})
		equal(t, "its final", must(c.db.Tournament(ctx, *first.Final)).Seed, first.Seed)
		shown := c.public().Log
		contains(t, shown[len(shown)-1].What, open.Commitment)

		c.add("cy=largest-group")
		equal(t, "the late entry's tables", c.run(), 3)
		tournaments := must(c.read(ctx)).Tournaments
		late := tournaments[len(tournaments)-1]
		if open.Commitment == first.Commitment || late.Seed == tournaments[0].Seed {
			t.Error("a late entry meets dice that are known")
		}
		equal(t, "their seed", must(c.db.Summary(ctx, int64(late.ID))).Seed, nil)
		equal(t, "the second final", c.close(), 6*matches)
		equal(t, "the marks", c.markOf("ana"), *first.Entrants[0].Mark)

		to := opened(t, "")
		must(results.Copy(ctx, c.db, to))
		there := trial{must(Open(ctx, to, "spring")), t}
		equal(t, "a copy", there.state(), c.state())
		equal(t, "what the copy plays", there.close(), 0)
	})
}

func TestACopyGainsLaterJudgements(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		c := start(t, opened(t, ""), "spring", Settings{Rules: quick, Exact: true})
		to := opened(t, target)
		c.add("ana=guide")
		must(results.Copy(t.Context(), c.db, to))
		c.run()
		must(results.Copy(t.Context(), c.db, to))
		equal(t, "its mark", trial{must(Open(t.Context(), to, "spring")), t}.markOf("ana"), c.markOf("ana"))
	})
}
