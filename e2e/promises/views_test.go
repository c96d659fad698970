package promises

import (
	"testing"

	"github.com/dicearena/dicearena/internal/dev/clitest"
	"github.com/dicearena/dicearena/internal/dev/pgtest"
)

// PostgreSQL lets no migration drop or retype a column that a view has.
func TestAUsersViewsOutliveTheUpgrade(t *testing.T) {
	t.Parallel()
	target := pgtest.Schema(t)
	restore(t, "testdata/stored3", target)
	for _, table := range []string{"tournaments", "entrants", "standings", "ratings"} {
		pgtest.Exec(t, target, `CREATE VIEW my_`+table+` AS SELECT * FROM `+table)
	}
	const count = `SELECT count(*) FROM my_tournaments`
	before := pgtest.Value[int64](t, target, count)
	clitest.NewUser(t).Run("run", "guide", "--matches", "2", "--db", target).Expect(0)
	after := pgtest.Value[int64](t, target, count)
	if after != before+1 {
		t.Errorf("the view had %d tournaments, and has %d after one more", before, after)
	}
}
