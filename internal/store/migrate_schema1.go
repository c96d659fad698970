package store

import (
	"context"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

// completeSchema1 is migration 4. It writes out what the tournaments of schema 1
// left implied, so that they read as any other. It calls nothing that knows
// the tables of today, since those will change.
func (s *Store) completeSchema1(ctx context.Context, tx *sql.Tx) error {
	t := &Tx{ctx: ctx, inner: tx, store: s, irreplaceable: true}
	ids, err := column[int64](t, `SELECT id FROM tournaments WHERE id NOT IN (SELECT tournament FROM seatings)`)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if err := completeTournament(t, id); err != nil {
			return err
		}
	}
	return dropGauntlet(t)
}

// dropGauntlet removes the column that only repeats the first of gauntlets. PostgreSQL refuses
// that while a view of the user's has it, as any with SELECT * does. There it stays, unused.
func dropGauntlet(t *Tx) error {
	const drop = `ALTER TABLE tournaments DROP COLUMN gauntlet;`
	if !t.store.IsPostgres() {
		return t.exec(drop)
	}
	return t.exec(`DO $$ BEGIN ` + drop + `
		EXCEPTION WHEN dependent_objects_still_exist THEN
		ALTER TABLE tournaments ALTER COLUMN gauntlet SET DEFAULT '';
		END $$`)
}

func completeTournament(t *Tx, id int64) error {
	var players int
	var gauntlet string
	if err := t.One(`SELECT players, gauntlet FROM tournaments WHERE id = $1`, Row{id}, &players, &gauntlet); err != nil {
		return err
	}
	if gauntlet != "" {
		list, _ := json.Marshal([]string{gauntlet}) // a list of strings always encodes
		if err := t.exec(`UPDATE tournaments SET gauntlets = $2 WHERE id = $1`, id, string(list)); err != nil {
			return err
		}
	}
	names, err := column[string](t, `SELECT bot FROM entrants WHERE tournament = $1 ORDER BY entrant`, id)
	if err != nil {
		return err
	}
	seating := impliedSeating(names, players, gauntlet)
	if err := t.insert(`seatings (tournament, entrants)`, []Row{{id, seating}}, ""); err != nil {
		return err
	}
	return addStrikesToTotals(t, id, players)
}

// impliedSeating packs the tables of schema 1: every combination in
// lexicographic order, or in a gauntlet every combination of the others.
func impliedSeating(names []string, players int, gauntlet string) (packed []byte) {
	var fixed, others []uint16
	for i, name := range names {
		if name == gauntlet {
			fixed = append(fixed, uint16(i))
		} else {
			others = append(others, uint16(i))
		}
	}
	combinations := combin.NewCombinationGenerator(len(others), players-len(fixed))
	for combinations.Next() {
		table := slices.Clone(fixed)
		for _, i := range combinations.Combination(nil) {
			table = append(table, others[i])
		}
		slices.Sort(table)
		for _, bot := range table {
			packed = binary.LittleEndian.AppendUint16(packed, bot)
		}
	}
	return packed
}

// addStrikesToTotals ends the totals of each table with a zero for each bot. Schema 1
// counted strikes by entrant alone. Totals that a later release added to are whole already.
func addStrikesToTotals(t *Tx, id int64, players int) error {
	var (
		table  int
		totals []byte
		rows   []Row
	)
	err := t.Each(`SELECT table_number, totals FROM tables WHERE tournament = $1`, Row{id}, Row{&table, &totals}, func() error {
		if lacksStrikes(totals, players) {
			rows = append(rows, Row{id, table, slices.Concat(totals, make([]byte, players))})
		}
		return nil
	})
	if err != nil {
		return err
	}
	return t.repeat(`UPDATE tables SET totals = $3 WHERE tournament = $1 AND table_number = $2`, rows, 1)
}

// lacksStrikes reports whether totals hold just as many numbers as schema 1 stored.
func lacksStrikes(totals []byte, players int) bool {
	var numbers []int64
	for len(totals) > 0 {
		number, size := binary.Varint(totals)
		if size <= 0 {
			return false
		}
		numbers = append(numbers, number)
		totals = totals[size:]
	}
	if len(numbers) < 2 {
		return false
	}
	spans := int(numbers[1])
	heading := 2 + players + 2*spans + 1 // the two counts, the bots, the spans and the decisions
	tally := 2*players + 5
	return len(numbers) == heading+players*tally
}
