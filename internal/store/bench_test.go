package store_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/results"

	"github.com/dicearena/dicearena/internal/dev/pgtest"
)

func benchEngines(b *testing.B, bench func(b *testing.B, newTarget func() string)) {
	b.Run("sqlite", func(b *testing.B) { bench(b, func() string { return filepath.Join(b.TempDir(), "dicearena.db") }) })
	b.Run("postgres", func(b *testing.B) { bench(b, func() string { return pgtest.Schema(b) }) })
}

// BenchmarkSmallRun is all that the store does for two bots, in a new database
// and in one that exists.
func BenchmarkSmallRun(b *testing.B) {
	benchEngines(b, func(b *testing.B, newTarget func() string) {
		run := func(target string) {
			db := must(results.Open(b.Context(), target))
			leave := must(store.Of(db).Tournaments.MarkRunning(b.Context(), 1))
			finished(b, db, planOf("standard", "7", 128, "a", "reference"))
			leave()
			check(db.Close())
		}
		targets := []string{newTarget()}
		b.Run("existing", func(b *testing.B) {
			for run(targets[0]); b.Loop(); {
				run(targets[0])
			}
		})
		b.Run("new", func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				target := newTarget()
				b.StartTimer()
				run(target)
			}
		})
	})
}

// BenchmarkContest stores and reads the 19,900 tables of 200 bots, each in one
// chunk with 3 KB of replays, and in no order.
func BenchmarkContest(b *testing.B) {
	bots := []string{"reference"}
	for i := range 199 {
		bots = append(bots, fmt.Sprintf("bot%d@%d", i, i))
	}
	plan := planOf("standard", "7", 20, bots...)
	chunks := playAll(plan)
	replays := make([]byte, 3000)
	for i := range chunks {
		for j := range replays {
			replays[j] = byte(i * j * j >> 7)
		}
		chunks[i].Replays = slices.Clone(replays)
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(chunks), func(i, j int) { chunks[i], chunks[j] = chunks[j], chunks[i] })
	benchEngines(b, func(b *testing.B, newTarget func() string) {
		ctx := b.Context()
		db := opened(b, newTarget())
		step := func(name string, work func()) {
			b.Run(name, func(b *testing.B) {
				for b.Loop() {
					work()
				}
			})
		}
		step("save", func() {
			check(store.Of(db).Tournaments.Create(ctx, plan))
			for some := range slices.Chunk(chunks, 64) {
				check(store.Of(db).Chunks.Save(ctx, plan, some, 0))
			}
		})
		check(store.Of(db).Tournaments.Finish(ctx, plan.ID))
		step("refit", func() {
			check(store.Of(db).Write(ctx, func(t *store.Tx) error { return store.Refit(t, plan.Rules) }))
		})
		step("tournament", func() { must(db.Tournament(ctx, int64(plan.ID))) })
		step("ladder", func() { must(db.Ladder(ctx, plan.Rules, results.LadderOptions{})) })
		step("cross", func() { must(db.Ladder(ctx, plan.Rules, results.LadderOptions{Cross: true})) })
	})
}
