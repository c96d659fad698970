package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
)

// ownedTables are those whose rows belong to one tournament.
var ownedTables = [...]string{"seatings", "entrants", "tables", "chunks", "faults", "forfeits", "strikes", "standings", "bot_needs"}

// CopyTo does what results.Copy describes. For each number of a tournament in s,
// it gives the number in the target, and whether the target lacked it.
func (s *Store) CopyTo(ctx context.Context, target *Store) (numbers map[record.TournamentID]record.TournamentID, added map[record.TournamentID]bool, err error) {
	blank := userError{s.location + " does not exist or is blank, so there is nothing to copy", ErrNotFound}
	err = s.transact(ctx, reading, blank, func(src *Tx) error {
		// The source waits while the target writes, and holds no lock meanwhile.
		if s.IsPostgres() {
			if err := src.exec(`SET LOCAL idle_in_transaction_session_timeout = 0`); err != nil {
				return err
			}
		}
		err := target.transact(ctx, creating, nil, func(dst *Tx) error {
			numbers = map[record.TournamentID]record.TournamentID{}
			added = map[record.TournamentID]bool{}
			return copyAll(src, dst, numbers, added)
		})
		if err != nil {
			return userError{"nothing was copied from " + s.location + ": " + err.Error(), err}
		}
		return nil
	})
	return numbers, added, err
}

func copyAll(src, dst *Tx, numbers map[record.TournamentID]record.TournamentID, added map[record.TournamentID]bool) error {
	last, err := dst.lockArena()
	if err != nil {
		return err
	}
	var empty bool
	if err := dst.One(`SELECT NOT EXISTS (SELECT 1 FROM tournaments)`, nil, &empty); err != nil {
		return err
	}
	if empty {
		var lastOfSource record.TournamentID
		if err := src.One(`SELECT last_tournament FROM arena`, nil, &lastOfSource); err != nil {
			return err
		}
		last = max(last, lastOfSource)
	}
	if err := copyContests(src, dst); err != nil {
		return err
	}
	ids, err := column[record.TournamentID](src, `SELECT id FROM tournaments ORDER BY id`)
	if err != nil {
		return err
	}

	ladders := map[string]bool{}
	for _, id := range ids {
		to := id
		var uid, rules string
		if err := src.One(`SELECT uid, rules FROM tournaments WHERE id = $1`, Row{id}, &uid, &rules); err != nil {
			return err
		}
		if err := dst.One(`SELECT id FROM tournaments WHERE uid = $1`, Row{uid}, &to); err == nil {
			numbers[id] = to
			continue
		} else if !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		if !empty {
			to = max(id, last+1)
		}
		numbers[id] = to
		added[id] = true
		last = max(last, to)
		ladders[rules] = true
		if err := copyTournament(src, dst, id, to); err != nil {
			return err
		}
	}
	for rules := range ladders {
		if err := dst.refit(rules); err != nil {
			return err
		}
	}
	return dst.exec(`UPDATE arena SET last_tournament = $1`, last)
}

func copyTournament(src, dst *Tx, from, to record.TournamentID) error {
	if err := copyRows(src, dst, "tournaments", "id", from, to); err != nil {
		return err
	}
	for _, table := range ownedTables {
		if err := copyRows(src, dst, table, "tournament", from, to); err != nil {
			return err
		}
	}
	hashes, err := column[string](src, `SELECT hash FROM bot_needs WHERE tournament = $1`, from)
	if err != nil {
		return err
	}
	return copyBots(src, dst, hashes)
}

func copyBots(src, dst *Tx, hashes []string) error {
	for _, hash := range hashes {
		stored, err := dst.hasBot(hash)
		if err == nil && !stored {
			err = copyRows(src, dst, "bot_parts", "hash", hash, hash)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// copyRows copies the rows whose key column is from, and sets it to to.
func copyRows(src, dst *Tx, table, key string, from, to any) error {
	const batchRows, batchBytes = 1024, 4 << 20
	rows, err := src.inner.QueryContext(src.ctx, `SELECT * FROM `+table+` WHERE `+key+` = $1`, from)
	if err != nil {
		return err
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	names := make([]string, len(types))
	values := make(Row, len(types))
	targets := make(Row, len(types))
	for i, t := range types {
		names[i] = t.Name()
		targets[i] = &values[i]
	}
	into := table + " (" + strings.Join(names, ", ") + ")"

	var batch []Row
	size := 0
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		for i, value := range values {
			switch value := value.(type) {
			case []byte:
				size += len(value)
			case time.Time:
				values[i] = value.UTC()
			case int64:
				if types[i].DatabaseTypeName() == "BOOLEAN" { // SQLite has only integers
					values[i] = value != 0
				}
			}
		}
		values[slices.Index(names, key)] = to
		batch = append(batch, slices.Clone(values))
		if len(batch) == batchRows || size > batchBytes {
			if err := dst.insert(into, batch, ""); err != nil {
				return err
			}
			batch = nil
			size = 0
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	return dst.insert(into, batch, "")
}
