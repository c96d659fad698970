package results_test

import (
	"errors"
	"reflect"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/pgtest"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/results"
)

// The tests of package store read all that they write through this package.

func TestFinishingChangesNoStanding(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		db, err := results.Open(ctx, target)
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		s := store.Of(db)
		plan := &record.Plan{Rules: "pointy,ante=1", Players: 2, Seating: []uint16{0, 1}, Sets: 3, Entrants: []record.Entrant{{Name: "a"}, {Name: "reference"}}}
		chunk := record.Chunk{Key: record.Key{Sets: 3}, Bots: []int{0, 1}, Tallies: []record.Tally{
			{SeatWins: []int64{3, 1}, Products: []int64{6, 2}, Points: 120, PointSquares: 5000, BestPoints: 27, Chips: 2},
			{SeatWins: []int64{2, 0}, Products: []int64{2, 2}, Forfeits: 1, Chips: -2},
		}}
		if err := errors.Join(s.Tournaments.Create(ctx, plan), s.Chunks.Save(ctx, plan, []record.Chunk{chunk}, 0)); err != nil {
			t.Fatal(err)
		}
		computed, err := db.Tournament(ctx, int64(plan.ID))
		if err := errors.Join(err, s.Tournaments.Finish(ctx, plan.ID)); err != nil {
			t.Fatal(err)
		}
		stored, err := db.Tournament(ctx, int64(plan.ID))
		if err != nil || !reflect.DeepEqual(stored.Standings, computed.Standings) {
			t.Fatalf("stored %+v, %v; computed %+v", stored.Standings, err, computed.Standings)
		}
		if a := stored.Standings[0]; a.Bot != "a" || a.Wins != 4 || a.Elo <= 1500 || a.MeanPoints != 20 || a.BestPoints != 27 || *a.Chips != 2 {
			t.Errorf("the leader is %+v", a)
		}
	})
}

func TestANilDBHasNoStore(t *testing.T) {
	t.Parallel()
	var db *results.DB
	if s := store.Of(db); s != nil {
		t.Errorf("got %v", s)
	}
}
