package results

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

	"github.com/dicearena/dicearena/internal/dev/pgtest"
	"github.com/dicearena/dicearena/internal/store/record"
)

// undisturbed is the result of a plan played alone, in order, in a new file.
func undisturbed(t *testing.T, plan record.Plan) Tournament {
	t.Helper()
	return outcome(finished(t, opened(t, filepath.Join(t.TempDir(), "alone.db")), &plan))
}

func TestAPlanComesBackAsItWasStored(t *testing.T) {
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx, s := t.Context(), opened(t, target).store()
		if _, err := s.Plan(ctx, 0); !errors.Is(err, ErrNotFound) {
			t.Errorf("the latest of none: %v", err)
		}
		plan := planOf("players=3", "007", 1e11, "o'brien", "骰子", "1e3", "reference")
		plan.Title, plan.Gauntlet, plan.Remote = "'; DROP TABLE tournaments; --", "骰子", true
		plan.MoveTime, plan.StartTime, plan.Memory = time.Second, time.Minute, 5<<30
		plan.Entrants[0].Origin = "/home/\xff\x00"
		plan.Entrants[1].Disqualified = &record.Disqualification{Reason: "build", Detail: "main.go:3"}
		check(s.Create(ctx, plan))
		equal(t, "by number", must(s.Plan(ctx, 1)), plan)
		equal(t, "the latest", must(s.Plan(ctx, 0)), plan)

		wantError(t, s.Create(ctx, planOf("standard", "\xff", 1, "a", "b")), "seed")
		wantError(t, s.Create(ctx, planOf("standard", "7", 1, "a\xff", "b")), "NAME=PATH")
		wantError(t, s.Save(ctx, plan, []record.Chunk{{Key: record.Key{Table: 3, Sets: 1}, Split: true}}, 0), "does not fit")
	})
}

func TestResultsDoNotDependOnChunksOrOrder(t *testing.T) {
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx, db := t.Context(), opened(t, target)
		bots := []string{"a@11", "faulty", "faulty2@1", "reference"}
		for _, rules := range []string{"standard", "pointy,players=3,ante=2"} {
			first := planOf(rules, "7", 300, bots...)
			want := outcome(finished(t, db, first))
			equal(t, "on the other engine", want, undisturbed(t, *first))

			// Three processes play it all, each in chunks of its own size.
			plan := planOf(rules, "7", 300, bots...)
			check(db.store().Create(ctx, plan))
			var players sync.WaitGroup
			for _, size := range []int64{16, 32, 128} {
				own := planOf(rules, "7", 300, bots...)
				own.ID, own.Entrants[1].ChunkSets, own.Entrants[2].ChunkSets = plan.ID, size, size
				chunks, s := playAll(own), opened(t, target).store()
				rand.New(rand.NewPCG(1, uint64(size))).Shuffle(len(chunks), func(i, j int) { chunks[i], chunks[j] = chunks[j], chunks[i] })
				players.Go(func() {
					for some := range slices.Chunk(chunks, 5) {
						check(s.Save(ctx, own, append(some, some[0]), 0))
					}
				})
			}
			players.Wait()
			check(db.store().Finish(ctx, plan.ID))
			equal(t, rules, outcome(must(db.Tournament(ctx, plan.ID))), want)
			equal(t, "strikes", must(db.store().Plan(ctx, plan.ID)).Entrants, must(db.store().Plan(ctx, first.ID)).Entrants)
			kept := keptForfeits(t, db, plan.ID)
			equal(t, "kept forfeits", kept, keptForfeits(t, db, first.ID))
			equal(t, "their number", len(kept), record.ForfeitsKept)
		}
	})
}

func TestSplitChunksCountOnce(t *testing.T) {
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx, db := t.Context(), opened(t, target)
		whole := record.Key{Sets: 64}
		left, right := whole.Halves()[0], whole.Halves()[1]
		plan := planOf("standard", "7", 64, "a", "b")
		want := undisturbed(t, *plan)
		split, w, l, r := record.Chunk{Key: whole, Split: true}, playChunk(plan, whole), playChunk(plan, left), playChunk(plan, right)
		for _, c := range []struct {
			saved    []record.Chunk
			recorded map[record.Key]bool
		}{
			{[]record.Chunk{split, r, l}, map[record.Key]bool{whole: true, left: false, right: false}},
			{[]record.Chunk{w, split, l, r}, map[record.Key]bool{whole: false}},
			{[]record.Chunk{split, w, l}, map[record.Key]bool{whole: false}},
			{[]record.Chunk{l, w, r}, map[record.Key]bool{whole: true, left: false, right: false}},
		} {
			for _, batch := range []int{1, 4} {
				check(db.store().Create(ctx, plan))
				for some := range slices.Chunk(c.saved, batch) {
					check(db.store().Save(ctx, plan, some, 0))
				}
				if got := must(db.store().Recorded(ctx, plan.ID)); fmt.Sprint(got) != fmt.Sprint(c.recorded) {
					t.Errorf("recorded %v, want %v", got, c.recorded)
				}
				check(db.store().Finish(ctx, plan.ID))
				equal(t, "the result", outcome(must(db.Tournament(ctx, plan.ID))), want)
			}
		}
	})
}

func TestAnUnfinishedTournament(t *testing.T) {
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx, db := t.Context(), opened(t, target)
		plan := planOf("standard", "secret", 100, "a", "b", "reference")
		check(db.store().Create(ctx, plan))
		empty := must(db.Tournament(ctx, plan.ID))
		if empty.Standings == nil || empty.Tables == nil || empty.Faults == nil || empty.Disqualified == nil {
			t.Errorf("a list is nil: %+v", empty)
		}
		for range 2 {
			check(db.store().Save(ctx, plan, playAll(plan)[:1], 1500*time.Millisecond))
		}
		if err := db.store().Finish(ctx, plan.ID); !errors.Is(err, record.ErrIncomplete) {
			t.Errorf("finishing early: %v", err)
		}
		got := must(db.Tournament(ctx, plan.ID))
		equal(t, "the summary", got.Summary, Summary{
			ID: 1, Started: plan.Started.Truncate(time.Second), Rules: "standard", Status: Interrupted,
			Matches: 128, PlannedMatches: 600, Decisions: 128 * 29, Seconds: 1.5, Bots: 3, Players: 2, Replays: 10,
		})
		equal(t, "bots that have played", len(got.Standings), 2)
		equal(t, "the ladder", must(db.Ladder(ctx, "standard", LadderOptions{})).Standings, []Standing{})

		done := completed(t, db, plan)
		equal(t, "once resumed", outcome(done), undisturbed(t, *plan))
		equal(t, "the seed", *done.Seed, "secret")
		check(db.store().Save(ctx, plan, nil, time.Hour))
		check(db.store().Disqualify(ctx, plan.ID, 0, record.Disqualification{Reason: "withdrawn"}))
		check(db.store().Finish(ctx, plan.ID))
		equal(t, "after late writes", must(db.Tournament(ctx, plan.ID)), done)
	})
}

func TestADisqualifiedBotCountsNowhere(t *testing.T) {
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx, db := t.Context(), opened(t, target)
		var results []Tournament
		var kept [][]int64
		for _, before := range []int{0, 3, 12} { // chunks saved before the disqualification
			plan := planOf("standard", "7", 200, "a", "faulty", "reference")
			check(db.store().Create(ctx, plan))
			chunks := playAll(plan)
			check(db.store().Save(ctx, plan, chunks[:before], 0))
			check(db.store().Disqualify(ctx, plan.ID, 0, record.Disqualification{Reason: "timeout", Detail: "\x00"}))
			check(db.store().Disqualify(ctx, plan.ID, 0, record.Disqualification{Reason: "withdrawn"}))
			check(db.store().Save(ctx, plan, chunks[6:], 0))
			check(db.store().Finish(ctx, plan.ID))
			results, kept = append(results, outcome(must(db.Tournament(ctx, plan.ID)))), append(kept, keptForfeits(t, db, plan.ID))
		}
		got, without := results[0], undisturbed(t, *planOf("standard", "7", 200, "faulty", "reference"))
		equal(t, "whenever it happened", results[1:], []Tournament{got, got})
		equal(t, "kept forfeits", kept[1:], [][]int64{kept[0], kept[0]})
		equal(t, "disqualified", got.Disqualified, []Disqualification{{"a", "timeout", "\uFFFD"}})
		equal(t, "standings", got.Standings, without.Standings)
		equal(t, "counts", []int64{got.Matches, got.PlannedMatches, got.Decisions, int64(len(got.Tables))}, []int64{400, 400, 400 * 29, 1})
		equal(t, "faults", got.Faults[0].Count+got.Faults[1].Count, got.Standings[1].Forfeits)
		equal(t, "the first kept forfeit", kept[0][0], min(got.Faults[0].Match, got.Faults[1].Match))
		equal(t, "the ladder", must(db.Ladder(ctx, "standard", LadderOptions{})).Standings, without.Standings)
	})
}

func TestAGauntletWithoutItsBotIsFinished(t *testing.T) {
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx, db := t.Context(), opened(t, target)
		plan := planOf("standard", "7", 10, "a", "b", "c", "d")
		plan.Gauntlet = "c"
		check(db.store().Create(ctx, plan))
		for _, step := range []struct{ out, planned int }{{0, 40}, {2, 0}} {
			check(db.store().Disqualify(ctx, plan.ID, step.out, record.Disqualification{Reason: "start"}))
			equal(t, "planned", must(db.Summary(ctx, plan.ID)).PlannedMatches, int64(step.planned))
		}
		check(db.store().Finish(ctx, plan.ID))
		equal(t, "standings", must(db.Tournament(ctx, plan.ID)).Standings, []Standing{})
	})
}

func TestKeptMatches(t *testing.T) {
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx, db := t.Context(), opened(t, target)
		plan := planOf("standard", "7", 200, "a", "b", "faulty")
		fault := finished(t, db, plan).Faults[0]
		equal(t, "the detail", fault.Detail, fmt.Sprintf("in %d\uFFFD\uFFFD", fault.Match))

		replays, forfeits, err := db.store().Kept(ctx, plan, fault.Match)
		check(err)
		equal(t, "replays", replays, playChunk(plan, record.Key{Table: 1, Sets: 64}).Replays)
		equal(t, "forfeits", forfeits, []record.Forfeit{
			{Match: fault.Match, Bot: 2, Seat: int(fault.Match % 2), Reason: fault.Reason, Detail: fault.Detail, Moves: []byte{0, 255}},
		})
		for _, match := range []int64{0, 129, 1200, 1201} {
			if replays, forfeits, err := db.store().Kept(ctx, plan, match); len(replays)+len(forfeits) > 0 || err != nil {
				t.Errorf("match %d: %v, %v, %v", match, replays, forfeits, err)
			}
		}
	})
}

func TestStoredBotsLastWhileNeeded(t *testing.T) {
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx, db := t.Context(), opened(t, target)
		depot := (*record.Handle)(db).Depot()
		equal(t, "has a URL", depot.URL() == target, strings.HasPrefix(target, "postgres"))
		packed := bytes.Repeat([]byte("\x00bot\xff"), partSize/2)
		plans := []*record.Plan{planOf("standard", "1", 1, "a", "b"), planOf("standard", "2", 1, "a", "b")}
		for _, plan := range plans {
			plan.Remote = true
			check(db.store().Create(ctx, plan))
			check(depot.PutBot(ctx, plan.ID, "hash", packed))
			check(depot.PutBot(ctx, plan.ID, "hash", packed))
		}
		equal(t, "remote", must(depot.Remote(ctx)), []int64{1, 2})
		equal(t, "running unattended", must(db.Summary(ctx, 1)).Status == Running, depot.URL() != "")
		completed(t, db, plans[0])
		equal(t, "remote", must(depot.Remote(ctx)), []int64{2})
		equal(t, "the bot is whole", bytes.Equal(must(depot.Bot(ctx, "hash")), packed), true)
		check(db.Delete(ctx, 2))
		if _, err := depot.Bot(ctx, "hash"); !errors.Is(err, ErrNotFound) {
			t.Errorf("a bot that nobody needs: %v", err)
		}
	})
}

func FuzzTotals(f *testing.F) {
	chunk := playChunk(planOf("standard", "7", 9, "a", "b"), record.Key{First: 2, Sets: 3})
	sums := newTotals(chunk.Bots)
	sums.add(&chunk)
	f.Add(sums.encode())
	f.Add(sums.encode()[:9])
	f.Fuzz(func(t *testing.T, data []byte) {
		got, again := newTotals(make([]int, 2)), newTotals(make([]int, 2))
		if got.decode(data, 2) == nil {
			check(again.decode(got.encode(), 2))
			equal(t, "encoded again", again, got)
		}
	})
}
