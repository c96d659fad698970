package store_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/results"

	"github.com/dicearena/dicearena/internal/dev/pgtest"
)

func TestTheLadderRatesVersions(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		db := opened(t, target)
		ladder := func(options results.LadderOptions) results.Ladder { return must(db.Ladder(ctx, " Standard", options)) }
		first := finished(t, db, planOf("standard", "1", 500, "a@111", "b@1", "reference"))
		equal(t, "one tournament", ladder(results.LadderOptions{}).Standings, first.Standings)
		equal(t, "the anchor", *first.Standings[2].Rating, results.Rating{Elo: 1500, EloLow: 1500, EloHigh: 1500, Anchored: true})

		finished(t, db, planOf("standard", "2", 500, "a@222", "reference"))
		latest := ladder(results.LadderOptions{Cross: true})
		all := ladder(results.LadderOptions{AllVersions: true, Cross: true})
		equal(t, "the latest", names(latest.Standings), []string{"a@222", "b@1", "reference@"})
		equal(t, "tables", []int{len(latest.Tables), len(all.Tables), len(all.Standings)}, []int{2, 4, 4})
		equal(t, "versions at a table", all.Tables[2].Versions, []string{"v222", "v"})
		// The two versions share only the anchor, so their errors add in squares.
		x := all.Standings[0]
		y := all.Standings[1]
		equal(t, "the versions are separated", x.Separated, x.Elo-y.Elo > math.Hypot(x.EloHigh-x.Elo, y.EloHigh-y.Elo))
		for i, s := range latest.Standings {
			if s.Rank != i+1 || !s.Separated {
				t.Errorf("place %d: %+v", i+1, s)
			}
		}

		finished(t, db, planOf("standard", "3", 500, "a@111", "reference"))
		equal(t, "after going back", ladder(results.LadderOptions{}).Standings[0].Version, "v111")
		equal(t, "summed", ladder(results.LadderOptions{Cross: true}).Tables[1].Matches, int64(2000))

		finished(t, db, planOf("aces-wild", "4", 5, "a@3", "c"))
		equal(t, "ladders", must(db.Ladders(ctx)), []results.LadderSummary{{Rules: "standard", Bots: 3, Tournaments: 3}, {Rules: "aces-wild", Bots: 2, Tournaments: 1}})
		history := must(db.History(ctx, "a"))
		equal(t, "history", []int{len(history.Versions), len(history.Tournaments)}, []int{3, 4})
		equal(t, "its first tournament", history.Tournaments[3], results.Appearance{Summary: first.Summary, Version: "v111", Standing: &first.Standings[0]})
		equal(t, "without reference", history.Versions[2].Anchored, false)
		for _, name := range []string{"nobody", "\x00"} {
			if _, err := db.History(ctx, name); !errors.Is(err, results.ErrNotFound) {
				t.Errorf("the history of %q: %v", name, err)
			}
		}
	})
}

func TestSeparationIsFromTheNextBotListed(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		db := opened(t, target)
		// The old version of b wins its only set, which puts it anywhere.
		finished(t, db, planOf("standard", "1", 1, "b@111111111111", "reference"))
		finished(t, db, planOf("standard", "2", 2000, "a@11111111", "b@1", "reference"))
		all := must(db.Ladder(t.Context(), "standard", results.LadderOptions{AllVersions: true})).Standings
		latest := must(db.Ladder(t.Context(), "standard", results.LadderOptions{})).Standings
		equal(t, "all versions", names(all), []string{"a@11111111", "b@111111111111", "b@1", "reference@"})
		equal(t, "a from the next", []bool{all[0].Separated, latest[0].Separated, all[1].Prior}, []bool{false, true, true})
	})
}

func TestTheSameDiceCountOnce(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		db := opened(t, target)
		finished(t, db, planOf("standard", "7", 50, "a", "b", "reference"))
		finished(t, db, planOf("standard", "7", 80, "a", "reference"))
		finished(t, db, planOf("standard", "7", 80, "a", "reference"))
		finished(t, db, planOf("standard", "8", 1, "a", "b"))
		ladder := must(db.Ladder(ctx, "standard", results.LadderOptions{Cross: true}))
		matches := map[string]int64{}
		for _, table := range ladder.Tables {
			matches[strings.Join(table.Bots, " ")] = table.Matches
		}
		for _, s := range ladder.Standings {
			matches[s.Bot] = s.Matches
		}
		equal(t, "matches", matches, map[string]int64{"a b": 102, "a reference": 160, "b reference": 100, "a": 262, "b": 202, "reference": 260})
	})
}

func TestDeleting(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		db := opened(t, target)
		first := finished(t, db, planOf("standard", "1", 50, "a@1", "reference"))
		finished(t, db, planOf("standard", "2", 50, "a@2", "faulty", "reference"))
		check(db.Delete(ctx, 2))
		equal(t, "the ladder", must(db.Ladder(ctx, "standard", results.LadderOptions{AllVersions: true})).Standings, first.Standings)
		equal(t, "forfeits", keptForfeits(t, db, 2), nil)
		if err := db.Delete(ctx, 2); !errors.Is(err, results.ErrNotFound) {
			t.Errorf("deleting twice: %v", err)
		}

		plan := planOf("standard", "3", 50, "a", "b")
		check(store.Of(db).Tournaments.Create(ctx, plan))
		equal(t, "the next number", plan.ID, 3)
		leave := must(store.Of(db).Tournaments.MarkRunning(ctx, 3))
		wantError(t, db.Delete(ctx, 3), "tournament 3 is running")
		leave()
		check(db.Delete(ctx, 3))
		wantError(t, store.Of(db).Chunks.Save(ctx, plan, playAll(plan), 0), "tournament 3 has been deleted")
		check(db.Delete(ctx, 1))
		equal(t, "ladders", must(db.Ladders(ctx)), []results.LadderSummary{})
	})
}

func TestFieldsFollowTheRules(t *testing.T) {
	t.Parallel()
	const (
		common = " bot exact forfeits matches rank seat_wins separated strikes tabulated version wins"
		rating = " anchored elo elo_high elo_low prior"
		points = " best_points mean_points mean_points_high mean_points_low"
	)
	pgtest.Engines(t, func(t *testing.T, target string) {
		db := opened(t, target)
		for rules, want := range map[string]string{
			"standard":         common + rating,
			"players=8,ante=1": common + rating + " chips",
			"pointy":           common + rating + points,
			"pointy,players=1": common + points,
		} {
			got := finished(t, db, planOf(rules, "7", 200, "a", "b", "c", "d", "e", "f", "g@1111", "reference"))
			var fields map[string]any
			check(json.Unmarshal(must(json.Marshal(got.Standings[0])), &fields))
			equal(t, rules, slices.Sorted(maps.Keys(fields)), slices.Sorted(strings.FieldsSeq(want)))
			equal(t, "the ladder", must(db.Ladder(t.Context(), rules, results.LadderOptions{})).Standings, got.Standings)
			best := got.Standings[0]
			if got.Leader != "g" || !best.Separated || (&elo.Tally{SeatWins: best.SeatWins}).Wins() != best.Wins {
				t.Errorf("%s: the best is %+v", rules, best)
			}
			if best.Points == nil {
				continue
			}
			// Its points are uniform from 10 to 29, in every match anew.
			margin := 1.96 * math.Sqrt(399.0/12/float64(best.Matches))
			if math.Abs(best.MeanPoints-19.5) > 2*margin || math.Abs(best.MeanPointsHigh-best.MeanPoints-margin) > margin/5 || best.BestPoints != 29 {
				t.Errorf("%s: %+v, want 19.5 ± %v", rules, best.Points, margin)
			}
		}
	})
}

func TestTournamentsThatEndTogetherAllCount(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		const n = 8
		var runs sync.WaitGroup
		for i := range n {
			// They race to create the database, too.
			runs.Go(func() {
				db := must(results.Open(t.Context(), target))
				defer db.Close()
				finished(t, db, planOf("standard", fmt.Sprint(i), 10, fmt.Sprint("bot", i), "reference"))
			})
		}
		runs.Wait()
		equal(t, "ladders", must(opened(t, target).Ladders(t.Context())), []results.LadderSummary{{Rules: "standard", Bots: n + 1, Tournaments: n}})
	})
}
