package store

import (
	"context"
	"database/sql"

	"github.com/dicearena/dicearena/internal/student"
)

// giveAliases is migration 9. The aliases are drawn and stored: any that followed from
// a contest's ID or secret would tell each entrant's place on the roster.
func (s *Store) giveAliases(ctx context.Context, tx *sql.Tx) error {
	t := &Tx{ctx: ctx, inner: tx, store: s, irreplaceable: true}
	var (
		contest string
		entrant int64
		rows    []Row
	)
	taken := map[[2]string]bool{}
	err := t.Each(`SELECT contest, entrant FROM contest_entrants`, nil, Row{&contest, &entrant}, func() error {
		alias := student.NewAlias(func(alias string) bool { return taken[[2]string{contest, alias}] })
		taken[[2]string{contest, alias}] = true
		rows = append(rows, Row{contest, entrant, alias})
		return nil
	})
	if err != nil {
		return err
	}
	return t.repeat(`UPDATE contest_entrants SET alias = $3 WHERE contest = $1 AND entrant = $2`, rows, 1)
}
