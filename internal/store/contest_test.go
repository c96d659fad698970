package store_test

import (
	"errors"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/pgtest"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

func TestWorkForADeletedContestIsToldSo(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		s := store.Of(opened(t, target))
		contest := &record.Contest{ID: "id", Name: "spring"}
		check(s.Contests.Create(ctx, contest))
		judge := func() error {
			key := record.JudgementKey{Version: "v", Occasion: record.HandIn}
			return s.Judgements.Save(ctx, contest.ID, key, &record.Judgement{}, record.Details{})
		}
		plan := planOf("standard", "7", 1, "a", "b")
		plan.Contest = contest.ID
		check(judge())
		check(s.Tournaments.Create(ctx, plan))

		check(s.Contests.Delete(ctx, contest.ID))
		for _, err := range []error{judge(), s.Tournaments.Create(ctx, plan)} {
			wantError(t, err, "the contest has been deleted")
			equal(t, "whether it is ErrNotFound", errors.Is(err, store.ErrNotFound), true)
		}
	})
}
