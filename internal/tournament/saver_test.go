package tournament

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

// The clock stands still while the database works, however slow that is.
func TestAnInterruptionKeepsWhatWaitsToBeSaved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := openDB(t)
		plan := createdIn(t, db, 2, 10)
		clean := pattern(func(int, int, int64) bool { return false })
		chunks, _ := clean.play(plan, Job{Chunks: []record.Key{{Sets: 4}}})
		s := newSaver(store.Of(db), plan)
		s.add(chunks)
		s.close()

		ctx, interrupt := context.WithCancel(t.Context())
		interrupt()
		check(t, s.run(ctx))
		summary, err := db.Summary(t.Context(), int64(plan.ID))
		check(t, err)
		if summary.Matches != 8 {
			t.Errorf("%d matches are stored, want 8", summary.Matches)
		}
	})
}
