package store_test

import (
	"testing"

	"github.com/dicearena/dicearena/internal/dev/pgtest"
	"github.com/dicearena/dicearena/internal/store"
)

func TestBothDatabasesFindEntrantsAlike(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		s := store.Of(opened(t, target))
		plan := planOf("standard", "7", 1, "cy@12", "ann@13", "Bo@14")
		for i := range plan.Entrants {
			plan.Entrants[i].Origin = "{}"
		}
		check(s.Tournaments.Create(ctx, plan))
		want := []string{"Bo", "ann", "cy"}
		equal(t, "the names", must(s.Entrants.Names(ctx)), want)

		var found []string
		for _, e := range must(s.Entrants.Versions(ctx, "", "v1")) {
			found = append(found, e.Name)
		}
		equal(t, "those with a prefix", found, want)
		equal(t, "those of a name that is not UTF-8", len(must(s.Entrants.Versions(ctx, "Jos\xe9", ""))), 0)
	})
}
