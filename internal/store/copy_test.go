package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/results"

	"github.com/dicearena/dicearena/internal/dev/pgtest"
)

func TestCopyThereAndBack(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		laptop := opened(t, filepath.Join(t.TempDir(), "a.db"))
		server := opened(t, target)
		back := opened(t, filepath.Join(t.TempDir(), "b.db"))
		for _, rules := range []string{"standard", "standard", "pointy,players=1"} {
			finished(t, laptop, planOf(rules, "7", 100, "a@1", "faulty", "reference"))
		}
		check(laptop.Delete(ctx, 1))
		plan := planOf("ante=1", "8", 100, "a", "faulty", "reference")
		check(store.Of(laptop).Tournaments.Create(ctx, plan))
		check(store.Of(laptop).Chunks.Save(ctx, plan, playAll(plan)[:3], 5))
		check(store.Of(laptop).Bots.Put(ctx, plan.ID, "hash", []byte("bot")))

		equal(t, "copied", must(results.Copy(ctx, laptop, server)), []results.Copied{{From: 2, To: 2, Added: true}, {From: 3, To: 3, Added: true}, {From: 4, To: 4, Added: true}})
		equal(t, "again", must(results.Copy(ctx, laptop, server)), []results.Copied{{From: 2, To: 2, Added: false}, {From: 3, To: 3, Added: false}, {From: 4, To: 4, Added: false}})
		equal(t, "onto itself", must(results.Copy(ctx, server, server)), []results.Copied{{From: 2, To: 2, Added: false}, {From: 3, To: 3, Added: false}, {From: 4, To: 4, Added: false}})
		must(results.Copy(ctx, server, back))
		everything := func(db *results.DB) []any {
			replays, forfeits, err := store.Of(db).Tournaments.Kept(ctx, must(store.Of(db).Tournaments.Plan(ctx, 2)), 2)
			return []any{
				must(db.Tournaments(ctx)), must(db.Tournament(ctx, 2)), must(db.Tournament(ctx, 3)), must(db.Tournament(ctx, 4)),
				must(db.Ladder(ctx, "standard", results.LadderOptions{Cross: true})), must(db.History(ctx, "a")), must(store.Of(db).Tournaments.Plan(ctx, 4)),
				replays, forfeits, err, keptForfeits(t, db, 4), must(store.Of(db).Bots.Get(ctx, "hash")), completed(t, db, plan),
			}
		}
		want := everything(laptop)
		equal(t, "the copy", everything(server), want)
		equal(t, "the copy's copy", everything(back), want)

		// Both have a tournament 5 of their own.
		mine := finished(t, laptop, planOf("standard", "9", 5, "a", "b"))
		theirs := finished(t, server, planOf("standard", "10", 5, "a", "c"))
		equal(t, "renumbered", must(results.Copy(ctx, laptop, server))[3], results.Copied{From: 5, To: 6, Added: true})
		equal(t, "theirs", must(server.Tournament(ctx, 5)), theirs)
		equal(t, "mine", outcome(must(server.Tournament(ctx, 6))), outcome(mine))
		equal(t, "the ladder", must(server.Ladders(ctx))[0], results.LadderSummary{Rules: "standard", Bots: 5, Tournaments: 3})
	})
}

func TestAnUnfinishedCopyIsBroughtUpToDate(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		laptop := opened(t, filepath.Join(t.TempDir(), "a.db"))
		backup := opened(t, target)
		finished(t, backup, planOf("ante=1", "1", 1, "a", "b"))
		plan := planOf("standard", "8", 100, "a", "faulty", "reference")
		check(store.Of(laptop).Tournaments.Create(ctx, plan))
		updates := func(from, to *results.DB) bool {
			return slices.ContainsFunc(must(results.Copy(ctx, from, to)), func(c results.Copied) bool { return c.Updated })
		}
		equal(t, "at first", updates(laptop, backup), false)

		check(store.Of(laptop).Chunks.Save(ctx, plan, playAll(plan)[:3], 0))
		equal(t, "from the one that is behind", updates(backup, laptop), false)
		leave := must(store.Of(backup).Tournaments.MarkRunning(ctx, 2))
		equal(t, "while the copy is played", updates(laptop, backup), false)
		leave()
		equal(t, "after more matches", updates(laptop, backup), true)
		equal(t, "those", must(backup.Summary(ctx, 2)).Matches, must(laptop.Summary(ctx, 1)).Matches)

		// The verdict leaves the source with fewer matches than the copy.
		check(store.Of(laptop).Entrants.Disqualify(ctx, plan.ID, 0, record.Disqualification{Reason: "crash"}))
		want := completed(t, laptop, plan)
		equal(t, "once finished", updates(laptop, backup), true)
		equal(t, "the result", outcome(must(backup.Tournament(ctx, 2))), outcome(want))
		equal(t, "the ladder", must(backup.Ladder(ctx, "standard", results.LadderOptions{})).Standings, want.Standings)
	})
}

func TestCopyIsWholeOrNothing(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		path := filepath.Join(t.TempDir(), "a.db")
		from := opened(t, path)
		to := opened(t, target)
		finished(t, from, planOf("standard", "1", 5, "a", "b"))
		finished(t, from, planOf("standard", "2", 5, "a", "b"))
		execute(t, path, `UPDATE tables SET totals = x'00' WHERE tournament = 2`)
		_, err := results.Copy(ctx, from, to)
		wantError(t, err, "nothing was copied")
		equal(t, "the target", must(to.Tournaments(ctx)), []results.Summary{})
	})
}

func TestCopyFromNowhereCreatesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	from := must(results.OpenExisting(t.Context(), "typo.db"))
	to := must(results.OpenExisting(t.Context(), "new.db"))
	defer from.Close()
	defer to.Close()
	if _, err := results.Copy(t.Context(), from, to); !errors.Is(err, results.ErrNotFound) || len(must(os.ReadDir("."))) > 0 {
		t.Errorf("got %v, and the files %v", err, filesBeside("."))
	}
}
