package arena_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/dev/pgtest"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/results"
	"github.com/dicearena/dicearena/sdk"
)

func TestMain(m *testing.M) {
	cache, err := os.MkdirTemp("", "arena")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(cache)
	os.Setenv("DICEARENA_CACHE", cache)
	m.Run()
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func open(t *testing.T, target string) *results.DB {
	t.Helper()
	if target == "" {
		target = filepath.Join(t.TempDir(), "results.db")
	}
	db := must(results.Open(t.Context(), target))(t)
	t.Cleanup(func() { db.Close() })
	return db
}

func run(t *testing.T, db *results.DB, setup arena.Setup, workers int) results.Tournament {
	t.Helper()
	tournament := must(arena.New(setup, arena.Options{Workers: workers, MoveTime: time.Minute, StartTime: time.Minute}))(t)
	return must(tournament.Run(t.Context(), db))(t)
}

// outcome leaves out what differs between two runs of one seed.
func outcome(t results.Tournament) results.Tournament {
	t.ID = 0
	t.Started = time.Time{}
	t.Seconds = 0
	return t
}

func near(t *testing.T, what string, wins, matches int64, chance float64) {
	t.Helper()
	rate := float64(wins) / float64(matches)
	if limit := 4 * math.Sqrt(chance*(1-chance)/float64(matches)); math.Abs(rate-chance) > limit {
		t.Errorf("%s: won %.4f, want %.4f ± %.4f", what, rate, chance, limit)
	}
}

// bySeat checks a bot's chances against reference, from the exact solution.
func bySeat(t *testing.T, table results.Table, bot string, first, second float64) {
	t.Helper()
	i := slices.Index(table.Bots, bot)
	near(t, bot+" in the first seat", table.FirstSeatWins[i], table.Matches/2, first)
	near(t, bot+" in the second seat", table.Wins[i]-table.FirstSeatWins[i], table.Matches/2, second)
}

//test:unraced
func TestBuiltinsScoreAsSolved(t *testing.T) {
	exact := map[string][2]float64{
		"optimal":       {0.609288488, 0.693776637},
		"guide":         {0.561991906, 0.565413665},
		"largest-group": {0.558135073, 0.558135073},
		"stand":         {0.021467867, 0.021467867},
		"twin":          {0.5, 0.5},
	}
	setup := arena.Setup{Bots: []string{"optimal", "guide", "largest-group", "stand", "twin=reference"}, Gauntlets: []string{"reference"}, Seed: "solved", Matches: 60_000}
	tables := run(t, open(t, ""), setup, 2).Tables
	if len(tables) != len(exact) {
		t.Fatalf("the gauntlet has %d tables", len(tables))
	}
	for _, table := range tables {
		bot := table.Bots[1-slices.Index(table.Bots, "reference")]
		bySeat(t, table, bot, exact[bot][0], exact[bot][1])
	}
}

//test:unraced
func TestHouseRulesScoreAsSolved(t *testing.T) {
	db := open(t, "")
	play := func(rules string, bots ...string) results.Table {
		return run(t, db, arena.Setup{Bots: bots, Rules: must(sdk.ParseRules(rules))(t), Seed: "house", Matches: 30_000}, 2).Tables[0]
	}
	for rules, exact := range map[string][2]float64{
		"aces-wild": {0.530395784, 0.530395784}, "roll-limit": {0.558439406, 0.439656128},
		"wraparound": {0.484009149, 0.484009149}, "short-straights": {0.441868354, 0.441868354},
		"straight-high": {0.538257804, 0.538257804}, "pointy": {0.510028919, 0.510028919},
	} {
		t.Run(rules, func(t *testing.T) {
			bySeat(t, play(rules, "largest-group", "reference"), "largest-group", exact[0], exact[1])
		})
	}
	three := play("players=3", "largest-group", "stand")
	for i, chance := range []float64{0.554626485, 0.444067201, 0.001306315} {
		near(t, three.Bots[i]+" at a table of three", three.Wins[i], three.Matches, chance)
	}
}

func TestOneSeedGivesOneResult(t *testing.T) {
	setup := arena.Setup{Bots: []string{"guide", "random", "largest-group"}, Seed: "7", Matches: 3001}
	want := outcome(run(t, open(t, ""), setup, 1))
	if want.Matches != 6*3002 {
		t.Fatalf("%d matches", want.Matches)
	}
	pgtest.Engines(t, func(t *testing.T, target string) {
		db := open(t, target)
		setup := setup
		setup.Bots = slices.Clone(setup.Bots)
		for _, workers := range []int{2, 8} {
			slices.Reverse(setup.Bots)
			if got := outcome(run(t, db, setup, workers)); !reflect.DeepEqual(got, want) {
				t.Errorf("with %d workers:\n%+v\nwant\n%+v", workers, got, want)
			}
		}
	})
}

// The public referee steps one match at a time, and so shares none of the
// batching, seating or summing of a tournament.
func TestTournamentsAgreeWithTheReferee(t *testing.T) {
	db := open(t, "")
	for _, name := range []string{"standard", "pointy,players=1", "players=3,wins=2,ante=7,roll-limit,fewer-rolls", "pointy,players=4,rounds=2,ante=3,aces-wild,roll-limit"} {
		rules := must(sdk.ParseRules(name))(t)
		got := run(t, db, arena.Setup{Bots: []string{"guide", "random", "stand", "largest-group"}, Rules: rules, Seed: "agree", Matches: 240}, 2)
		var decisions int64
		wins := map[string]int64{}
		chips := map[string]int64{}
		points := map[string]float64{}
		for _, table := range got.Tables {
			for i := range int(table.Matches) {
				m := must(referee.New(referee.Deal{Rules: rules, Seed: "agree", Names: table.Bots, Set: int64(i / rules.Players()), Rotation: i % rules.Players()}))(t)
				seats := m.Seats()
				for ; !m.Over(); decisions++ {
					bot, _ := bots.Named(seats[m.View().Seat])
					must(0, m.Hold(bot(m.View())))(t)
				}
				wins[seats[m.Winner()]]++
				for seat, bot := range seats {
					chips[bot] += int64(m.Chips()[seat])
					points[bot] += float64(m.Scores()[seat])
				}
			}
		}
		if got.Decisions != decisions {
			t.Errorf("%s: %d decisions, want %d", name, got.Decisions, decisions)
		}
		for _, s := range got.Standings {
			if s.Wins != wins[s.Bot] || rules.Ante() > 0 && *s.Chips != chips[s.Bot] ||
				rules.Pointy() && math.Abs(s.MeanPoints-points[s.Bot]/float64(s.Matches)) > 1e-9 {
				t.Errorf("%s: %+v, want %d wins, %d chips and %v points", name, s, wins[s.Bot], chips[s.Bot], points[s.Bot])
			}
		}
	}
}

func TestResumeEndsAsIfUninterrupted(t *testing.T) {
	setup := arena.Setup{Bots: []string{"guide", "random"}, Seed: "resume", Matches: 40_000}
	db := open(t, "")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	tournament := must(arena.New(setup, arena.Options{Workers: 2, MoveTime: time.Minute, Progress: func(played, _ int64) {
		if played == 0 || ctx.Err() != nil {
			return
		}
		// The last save has a time limit, so play is held up until an earlier one is over.
		for must(db.Summary(t.Context(), 1))(t).Matches == 0 {
			time.Sleep(10 * time.Millisecond)
		}
		interrupt()
	}}))(t)
	stopped, err := tournament.Run(ctx, db)
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("the interrupted run gives %v", err)
	}
	if s := must(db.Summary(t.Context(), stopped.ID))(t); s.Status != results.Interrupted || s.Matches == 0 || s.Matches == s.PlannedMatches || s.Seed != nil {
		t.Fatalf("the interrupted run is stored as %+v", s)
	}
	got := must(arena.Resume(t.Context(), db, 0, nil, arena.Options{Workers: 3}))(t)
	if want := run(t, db, setup, 2); !reflect.DeepEqual(outcome(got), outcome(want)) {
		t.Errorf("resumed:\n%+v\nwant\n%+v", got, want)
	}
}

func TestComparisonIsTheSameWithAnyWorkers(t *testing.T) {
	question := arena.Question{Bot: "guide", Other: "largest-group", Seed: "7", MaxMatches: 4096}
	one := must(arena.Compare(t.Context(), question, arena.Options{Workers: 1, MoveTime: time.Minute}))(t)
	if five := must(arena.Compare(t.Context(), question, arena.Options{Workers: 5, MoveTime: time.Minute}))(t); !reflect.DeepEqual(one, five) {
		t.Errorf("%+v with one worker, %+v with five", one, five)
	}
	setup := arena.Setup{Bots: []string{"guide", "largest-group"}, NoReference: true, Seed: "7", Matches: one.Matches}
	if table := run(t, open(t, ""), setup, 2).Tables[0]; table.Wins[0] != one.Wins {
		t.Errorf("guide won %d in the comparison and %d in the tournament", one.Wins, table.Wins[0])
	}
}
