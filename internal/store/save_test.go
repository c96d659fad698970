package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/tournament/pairing"
	"github.com/dicearena/dicearena/results"

	"github.com/dicearena/dicearena/internal/dev/pgtest"
	"github.com/dicearena/dicearena/internal/store/record"
)

// undisturbed is the result of a plan played alone, in order, in a new file.
func undisturbed(t *testing.T, plan record.Plan) results.Tournament {
	t.Helper()
	return outcome(finished(t, opened(t, filepath.Join(t.TempDir(), "alone.db")), &plan))
}

func TestAPlanComesBackAsItWasStored(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		s := store.Of(opened(t, target))
		if _, err := s.Tournaments.Plan(ctx, 0); !errors.Is(err, results.ErrNotFound) {
			t.Errorf("the latest of none: %v", err)
		}
		plan := planOf("players=3", "007", 1e11, "o'brien", "骰子", "1e3", "reference")
		plan.Title = "'; DROP TABLE tournaments; --"
		plan.Gauntlets = []string{"骰子", "1e3"}
		plan.Remote = true
		plan.Tabulate = true
		plan.MoveTime = time.Second
		plan.StartTime = time.Minute
		plan.Memory = 5 << 30
		plan.Entrants[0].Origin = "/home/\xff\x00"
		plan.Entrants[1].Disqualified = &record.Disqualification{Reason: "build", Detail: "main.go:3"}
		check(s.Tournaments.Create(ctx, plan))
		equal(t, "by number", must(s.Tournaments.Plan(ctx, 1)), plan)
		equal(t, "the latest", must(s.Tournaments.Plan(ctx, 0)), plan)

		wantError(t, s.Tournaments.Create(ctx, planOf("standard", "\xff", 1, "a", "b")), "seed")
		wantError(t, s.Tournaments.Create(ctx, planOf("standard", "7", 1, "a\xff", "b")), "NAME=PATH")
		wantError(t, s.Chunks.Save(ctx, plan, []record.Chunk{{Key: record.Key{Table: 4, Sets: 1}}}, 0), "does not fit")
	})
}

func TestResultsDoNotDependOnChunksOrOrder(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		db := opened(t, target)
		bots := []string{"a@11", "faulty", "faulty2@1", "reference"}
		for _, rules := range []string{"standard", "pointy,players=3,ante=2"} {
			first := planOf(rules, "7", 300, bots...)
			want := outcome(finished(t, db, first))
			equal(t, "on the other engine", want, undisturbed(t, *first))

			// Three processes play it all, each in chunks of its own size.
			plan := planOf(rules, "7", 300, bots...)
			check(store.Of(db).Tournaments.Create(ctx, plan))
			var players sync.WaitGroup
			for _, size := range []int64{16, 32, 128} {
				own := planOf(rules, "7", 300, bots...)
				own.ID = plan.ID
				own.Entrants[1].ChunkSets = size
				own.Entrants[2].ChunkSets = size
				chunks := playAll(own)
				s := store.Of(opened(t, target))
				rand.New(rand.NewPCG(1, uint64(size))).Shuffle(len(chunks), func(i, j int) { chunks[i], chunks[j] = chunks[j], chunks[i] })
				players.Go(func() {
					for some := range slices.Chunk(chunks, 5) {
						check(s.Chunks.Save(ctx, own, append(some, some[0]), 0))
					}
				})
			}
			players.Wait()
			// Chunks of several sizes may leave gaps between them.
			_, played, _, err := store.Of(db).Chunks.Played(ctx, plan)
			check(err)
			for table, spans := range played {
				missing := record.Spans{{End: plan.Sets}}
				for _, span := range spans {
					missing = missing.Without(span)
				}
				for _, gap := range missing {
					check(store.Of(db).Chunks.Save(ctx, plan, []record.Chunk{playChunk(plan, record.Key{Table: table, First: gap.First, Sets: gap.End - gap.First})}, 0))
				}
			}
			check(store.Of(db).Tournaments.Finish(ctx, plan.ID))
			equal(t, rules, outcome(must(db.Tournament(ctx, int64(plan.ID)))), want)
			equal(t, "strikes", must(store.Of(db).Tournaments.Plan(ctx, plan.ID)).Entrants, must(store.Of(db).Tournaments.Plan(ctx, first.ID)).Entrants)
			kept := keptForfeits(t, db, plan.ID)
			equal(t, "kept forfeits", kept, keptForfeits(t, db, first.ID))
			equal(t, "their number", len(kept), record.ForfeitsKept)
		}
	})
}

func TestOverlappingChunksCountOnce(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		db := opened(t, target)
		plan := planOf("standard", "7", 64, "a", "faulty")
		want := undisturbed(t, *plan)
		w := playChunk(plan, record.Key{Sets: 64})
		l := playChunk(plan, record.Key{Sets: 32})
		r := playChunk(plan, record.Key{First: 32, Sets: 32})
		for _, saved := range [][]record.Chunk{{r, l}, {w, l, r}, {l, w, r}, {r, r, w, l}} {
			for _, batch := range []int{1, 4} {
				check(store.Of(db).Tournaments.Create(ctx, plan))
				for some := range slices.Chunk(saved, batch) {
					check(store.Of(db).Chunks.Save(ctx, plan, some, 0))
				}
				check(store.Of(db).Tournaments.Finish(ctx, plan.ID))
				equal(t, "the result", outcome(must(db.Tournament(ctx, int64(plan.ID)))), want)
			}
		}
	})
}

func TestABotThatMustPlayLiveLosesWhatItsAnswersPlayed(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		db := opened(t, target)
		plan := planOf("standard", "7", 100, "a", "faulty", "reference")
		s := store.Of(db)
		plan.Tabulate = true
		want := undisturbed(t, *plan)
		check(s.Tournaments.Create(ctx, plan))
		tabulated := playAll(plan)
		for i := range tabulated {
			tabulated[i].Tabulated = tabulated[i].Bots
		}
		check(s.Chunks.Save(ctx, plan, tabulated, 0))
		check(s.Entrants.PlayLive(ctx, plan.ID, 1, "it reads the score"))
		check(s.Chunks.Save(ctx, plan, tabulated, 0))
		_, played, strikes, err := s.Chunks.Played(ctx, plan)
		check(err)
		equal(t, "the sets left", played, []record.Spans{nil, {{End: 100}}, nil})
		equal(t, "the strikes left", len(strikes), 0)

		got := completed(t, db, plan)
		equal(t, "live", got.Live, []results.Note{{Bot: "faulty", Version: "v", Detail: "it reads the score"}})
		equal(t, "tables", got.Tables, want.Tables)
		equal(t, "faults", got.Faults, want.Faults)
	})
}

func TestAnUnfinishedTournament(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		db := opened(t, target)
		plan := planOf("standard", "secret", 100, "a", "b", "reference")
		check(store.Of(db).Tournaments.Create(ctx, plan))
		empty := must(db.Tournament(ctx, int64(plan.ID)))
		if empty.Standings == nil || empty.Tables == nil || empty.Faults == nil || empty.Disqualified == nil {
			t.Errorf("a list is nil: %+v", empty)
		}
		for range 2 {
			check(store.Of(db).Chunks.Save(ctx, plan, playAll(plan)[:1], 1500*time.Millisecond))
		}
		if err := store.Of(db).Tournaments.Finish(ctx, plan.ID); !errors.Is(err, record.ErrIncomplete) {
			t.Errorf("finishing early: %v", err)
		}
		got := must(db.Tournament(ctx, int64(plan.ID)))
		equal(t, "the summary", got.Summary, results.Summary{
			ID: 1, Started: plan.Started.Truncate(time.Second), Rules: "standard", Status: results.Interrupted,
			Matches: 128, PlannedMatches: 600, Decisions: 128 * 29, Seconds: 1.5, Bots: 3, Players: 2, Replays: 10, Asked: 128 * 29,
		})
		equal(t, "bots that have played", len(got.Standings), 2)
		equal(t, "the ladder", must(db.Ladder(ctx, "standard", results.LadderOptions{})).Standings, []results.Standing{})

		done := completed(t, db, plan)
		equal(t, "once resumed", outcome(done), undisturbed(t, *plan))
		equal(t, "the seed", *done.Seed, "secret")
		check(store.Of(db).Chunks.Save(ctx, plan, nil, time.Hour))
		check(store.Of(db).Entrants.Disqualify(ctx, plan.ID, 0, record.Disqualification{Reason: "withdrawn"}))
		check(store.Of(db).Tournaments.Finish(ctx, plan.ID))
		equal(t, "after late writes", must(db.Tournament(ctx, int64(plan.ID))), done)
	})
}

func TestADisqualifiedBotCountsNowhere(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		db := opened(t, target)
		var outcomes []results.Tournament
		var kept [][]int64
		for _, before := range []int{0, 3, 12} { // chunks saved before the disqualification
			plan := planOf("standard", "7", 200, "a", "faulty", "reference")
			check(store.Of(db).Tournaments.Create(ctx, plan))
			chunks := playAll(plan)
			check(store.Of(db).Chunks.Save(ctx, plan, chunks[:before], 0))
			check(store.Of(db).Entrants.Disqualify(ctx, plan.ID, 0, record.Disqualification{Reason: "timeout", Detail: "\x00"}))
			check(store.Of(db).Entrants.Disqualify(ctx, plan.ID, 0, record.Disqualification{Reason: "withdrawn"}))
			check(store.Of(db).Chunks.Save(ctx, plan, chunks[6:], 0))
			check(store.Of(db).Tournaments.Finish(ctx, plan.ID))
			outcomes = append(outcomes, outcome(must(db.Tournament(ctx, int64(plan.ID)))))
			kept = append(kept, keptForfeits(t, db, plan.ID))
		}
		got := outcomes[0]
		without := undisturbed(t, *planOf("standard", "7", 200, "faulty", "reference"))
		equal(t, "whenever it happened", outcomes[1:], []results.Tournament{got, got})
		equal(t, "kept forfeits", kept[1:], [][]int64{kept[0], kept[0]})
		equal(t, "disqualified", got.Disqualified, []results.Disqualification{{Bot: "a", Reason: "timeout", Detail: "\uFFFD", Version: "v"}})
		equal(t, "standings", got.Standings, without.Standings)
		equal(t, "counts", []int64{got.Matches, got.PlannedMatches, got.Decisions, int64(len(got.Tables))}, []int64{400, 400, 400 * 29, 1})
		equal(t, "faults", got.Faults[0].Count+got.Faults[1].Count, got.Standings[1].Forfeits)
		equal(t, "the first kept forfeit", kept[0][0], min(got.Faults[0].Match, got.Faults[1].Match))
		equal(t, "the ladder", must(db.Ladder(ctx, "standard", results.LadderOptions{})).Standings, without.Standings)
	})
}

func TestAGauntletWithoutItsBotIsFinished(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		db := opened(t, target)
		plan := planOf("standard", "7", 10, "a", "b", "c", "d")
		plan.Seat(pairing.Gauntlet{2}.Tables(4, 2))
		check(store.Of(db).Tournaments.Create(ctx, plan))
		for _, step := range []struct{ out, planned int }{{0, 40}, {2, 0}} {
			check(store.Of(db).Entrants.Disqualify(ctx, plan.ID, step.out, record.Disqualification{Reason: "start"}))
			equal(t, "planned", must(db.Summary(ctx, int64(plan.ID))).PlannedMatches, int64(step.planned))
		}
		check(store.Of(db).Tournaments.Finish(ctx, plan.ID))
		equal(t, "standings", must(db.Tournament(ctx, int64(plan.ID))).Standings, []results.Standing{})
	})
}

func TestKeptMatches(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		db := opened(t, target)
		plan := planOf("standard", "7", 200, "a", "b", "faulty")
		fault := finished(t, db, plan).Faults[0]
		equal(t, "the detail", fault.Detail, fmt.Sprintf("in %d\uFFFD\uFFFD", fault.Match))

		replays, forfeits, err := store.Of(db).Tournaments.Kept(ctx, plan, fault.Match)
		check(err)
		equal(t, "replays", replays, playChunk(plan, record.Key{Table: 1, Sets: 64}).Replays)
		equal(t, "forfeits", forfeits, []record.MatchFault{
			{Match: fault.Match, Bot: 2, Seat: int(fault.Match % 2), Reason: fault.Reason, Detail: fault.Detail, View: "{}", Moves: []byte{0, 255}},
		})
		for _, match := range []int64{0, 129, 400, 1201} {
			if replays, forfeits, err := store.Of(db).Tournaments.Kept(ctx, plan, match); len(replays)+len(forfeits) > 0 || err != nil {
				t.Errorf("match %d: %v, %v, %v", match, replays, forfeits, err)
			}
		}
	})
}

func TestStoredBotsLastWhileNeeded(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		db := opened(t, target)
		s := store.Of(db)
		equal(t, "is PostgreSQL", s.IsPostgres(), strings.HasPrefix(target, "postgres"))
		packed := bytes.Repeat([]byte("\x00bot\xff"), store.PartSize/2)
		plans := []*record.Plan{planOf("standard", "1", 1, "a", "b"), planOf("standard", "2", 1, "a", "b")}
		for _, plan := range plans {
			plan.Remote = true
			check(store.Of(db).Tournaments.Create(ctx, plan))
			check(s.Bots.Put(ctx, plan.ID, "hash", packed))
			check(s.Bots.Put(ctx, plan.ID, "hash", packed))
		}
		equal(t, "remote", must(s.Tournaments.Remote(ctx)), []record.TournamentID{1, 2})
		equal(t, "running unattended", must(db.Summary(ctx, 1)).Status == results.Running, s.IsPostgres())
		completed(t, db, plans[0])
		equal(t, "remote", must(s.Tournaments.Remote(ctx)), []record.TournamentID{2})
		equal(t, "the bot is whole", bytes.Equal(must(s.Bots.Get(ctx, "hash")), packed), true)
		check(db.Delete(ctx, 2))
		if _, err := s.Bots.Get(ctx, "hash"); !errors.Is(err, results.ErrNotFound) {
			t.Errorf("a bot that nobody needs: %v", err)
		}
	})
}
