package remote_test

import (
	"context"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/dev/pgtest"
	"github.com/dicearena/dicearena/internal/tournament/remote"
	"github.com/dicearena/dicearena/results"
)

// The workers are in this process, so that the race detector sees them. Package e2e/remote has their failures.
func TestWorkersGiveTheResultOfALocalRun(t *testing.T) {
	t.Setenv("DICEARENA_CACHE", t.TempDir())
	check := func(err error) {
		if err != nil {
			t.Helper()
			t.Fatal(err)
		}
	}
	url := pgtest.Schema(t)
	open := func() *results.DB {
		db, err := results.Open(t.Context(), url)
		check(err)
		t.Cleanup(func() { _ = db.Close() })
		return db
	}
	ctx, stop := context.WithCancel(t.Context())
	var workers sync.WaitGroup
	defer workers.Wait()
	defer stop()
	for range 2 {
		h, err := host.New(process.Limits{Workers: 2}, nil, nil)
		check(err)
		db := open()
		workers.Go(func() {
			defer h.Close()
			if err := remote.Work(ctx, db, h, time.Minute); err != nil && ctx.Err() == nil {
				t.Error(err)
			}
		})
	}
	play := func(onWorkers bool) results.Tournament {
		setup := arena.Setup{Bots: []string{"random", "stand"}, Seed: "7", Matches: 4000, Remote: onWorkers}
		tournament, err := arena.New(setup, arena.Options{MoveTime: time.Minute, StartTime: time.Minute})
		check(err)
		got, err := tournament.Run(ctx, open())
		check(err)
		got.Summary = results.Summary{Matches: got.Matches, Decisions: got.Decisions}
		return got
	}
	got := play(true)
	want := play(false)
	if got.Matches != 12_000 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
