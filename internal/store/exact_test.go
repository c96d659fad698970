package store_test

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/dev/pgtest"
	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/results"
)

// computed stores a plan with its exact tables. A bot whose name starts with "lots" plays
// live, one that starts with "faulty" forfeits a quarter, and those of one version are twins.
func computed(t *testing.T, db *results.DB, seed string, bots ...string) *record.Plan {
	t.Helper()
	plan := planOf("standard", seed, 50, bots...)
	plan.Exact = true
	plan.Tabulate = true
	tournaments := store.Of(db).Tournaments
	check(tournaments.Create(t.Context(), plan))
	c := record.Computation{Entrants: slices.Clone(plan.Entrants), Asked: 7}
	for bot, e := range plan.Entrants {
		if strings.HasPrefix(e.Name, "lots") {
			c.Entrants[bot].Live = "it draws lots"
		} else {
			c.Entrants[bot].Answers = e.Version
		}
		if strings.HasPrefix(e.Name, "faulty") {
			c.Failings = append(c.Failings, record.Failing{Bot: bot, Reason: "illegal", Positions: 3, Share: 1, Detail: "\x00", View: "{}"})
		}
	}
	for _, seated := range plan.Tables() {
		strength := func(seat int) float64 { return float64(len(plan.Entrants[seated[seat]].Version)) }
		for seat, bot := range seated {
			odds := elo.Odds{Win: strength(seat) / (strength(0) + strength(1)), FirstSeat: 0.4}
			if strings.HasPrefix(plan.Entrants[bot].Name, "faulty") {
				odds.Forfeit = 0.25
			}
			c.Odds = append(c.Odds, odds)
		}
	}
	for range 2 { // the second is a repeat
		check(tournaments.SaveComputation(t.Context(), plan, c, time.Second))
	}
	return must(tournaments.Plan(t.Context(), plan.ID))
}

// playRest plays the tables that are not exact, and finishes.
func playRest(t *testing.T, db *results.DB, plan *record.Plan) results.Tournament {
	t.Helper()
	chunks := slices.DeleteFunc(playAll(plan), func(c record.Chunk) bool { return !plan.Plays(c.Bots) })
	check(store.Of(db).Chunks.Save(t.Context(), plan, chunks, 0))
	check(store.Of(db).Tournaments.Finish(t.Context(), plan.ID))
	return must(db.Tournament(t.Context(), int64(plan.ID)))
}

func TestExactTablesAreStoredAndCountOnce(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		db := opened(t, target)
		first := playRest(t, db, computed(t, db, "1", "a@11", "b@11", "faulty@1", "reference"))
		equal(t, "counts", []int64{first.ExactTables, first.Matches, first.PlannedMatches, first.Asked}, []int64{6, 0, 0, 7})
		equal(t, "a table", first.Tables[2], results.Table{
			Bots: []string{"a", "reference"}, Wins: []int64{0, 0}, FirstSeatWins: []int64{0, 0}, Exact: true, Chances: []float64{0.75, 0.25},
		})
		equal(t, "the rating", *first.Standings[1].Rating, results.Rating{Elo: 1690.849, EloLow: 1690.849, EloHigh: 1690.849, Anchored: true})
		equal(t, "twins", []int{first.Standings[0].Rank, first.Standings[1].Rank, first.Standings[2].Rank}, []int{1, 1, 3})
		equal(t, "faults", first.Faults, []results.Fault{
			{Bot: "faulty", Reason: "illegal", Detail: "\uFFFD", View: new("{}"), Positions: 3, Chance: new(0.25)},
		})

		playRest(t, db, computed(t, db, "2", "a@11", "lots", "reference"))
		ladder := must(db.Ladder(t.Context(), "standard", results.LadderOptions{Cross: true}))
		playRest(t, db, computed(t, db, "3", "a@11", "reference"))
		equal(t, "the ladder after a repeat", must(db.Ladder(t.Context(), "standard", results.LadderOptions{Cross: true})), ladder)
		equal(t, "its tables", len(ladder.Tables), 8)
		a := ladder.Standings[0]
		b := ladder.Standings[1]
		if *a.Rating != *b.Rating || a.Exact || !b.Exact || a.EloLow == a.EloHigh {
			t.Errorf("the twins are %+v and %+v", a, b)
		}

		other := opened(t, filepath.Join(t.TempDir(), "copy.db"))
		must(results.Copy(t.Context(), db, other))
		equal(t, "the copy", must(other.Tournament(t.Context(), 1)), first)
		equal(t, "its ladder", must(other.Ladder(t.Context(), "standard", results.LadderOptions{Cross: true})), ladder)
	})
}

func TestABotThatMustPlayLiveLosesItsExactTables(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		db := opened(t, target)
		s := store.Of(db)
		plan := computed(t, db, "1", "a@1", "b@22", "faulty@333", "reference")
		check(s.Entrants.PlayLive(ctx, plan.ID, 0, "it has changed"))
		check(s.Entrants.Disqualify(ctx, plan.ID, 2, record.Disqualification{Reason: "withdrawn"}))
		if err := s.Tournaments.Finish(ctx, plan.ID); !errors.Is(err, record.ErrIncomplete) {
			t.Fatalf("finishing gives %v", err)
		}
		got := playRest(t, db, must(s.Tournaments.Plan(ctx, plan.ID)))
		equal(t, "counts", []int64{got.ExactTables, got.Matches, int64(len(got.Faults))}, []int64{1, 200, 0})
		equal(t, "exact", []bool{got.Tables[0].Exact, got.Tables[1].Exact, got.Tables[2].Exact}, []bool{false, false, true})
	})
}
