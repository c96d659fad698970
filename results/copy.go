package results

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"time"
)

// Copied says what became of one tournament in a [Copy].
type Copied struct {
	From  int64 `json:"from"`  // its number in the source
	To    int64 `json:"to"`    // its number in the target
	Added bool  `json:"added"` // false if the target had it already
}

// ownedTables are those whose rows belong to one tournament.
var ownedTables = [...]string{"entrants", "tables", "chunks", "faults", "forfeits", "standings", "bot_needs"}

// Copy adds to one database, in one transaction, the tournaments of another
// that it lacks, unfinished ones included, and rates its ladders anew. A
// tournament keeps its number unless the target has used that one or a higher;
// in a target with no tournaments, all do. Nothing in the target is overwritten,
// not even an unfinished copy of a tournament that the source has finished.
func Copy(ctx context.Context, from, to *DB) (copied []Copied, err error) {
	source, target := from.store(), to.store()
	blank := refusal{source.location + " does not exist or is blank, so there is nothing to copy", ErrNotFound}
	err = source.transact(ctx, reading, blank, func(src *tx) error {
		// The source waits while the target writes, and holds no lock meanwhile.
		if source.url != "" {
			if err := src.exec(`SET LOCAL idle_in_transaction_session_timeout = 0`); err != nil {
				return err
			}
		}
		err := target.transact(ctx, creating, nil, func(dst *tx) error {
			copied, err = copyAll(src, dst)
			return err
		})
		if err != nil {
			return refusal{"nothing was copied from " + source.location + ": " + err.Error(), err}
		}
		return nil
	})
	return copied, err
}

func copyAll(src, dst *tx) ([]Copied, error) {
	last, err := dst.lockArena()
	if err != nil {
		return nil, err
	}
	var empty bool
	if err := dst.one(`SELECT NOT EXISTS (SELECT 1 FROM tournaments)`, nil, &empty); err != nil {
		return nil, err
	}
	if empty {
		var lastOfSource int64
		if err := src.one(`SELECT last_tournament FROM arena`, nil, &lastOfSource); err != nil {
			return nil, err
		}
		last = max(last, lastOfSource)
	}
	ids, err := column[int64](src, `SELECT id FROM tournaments ORDER BY id`)
	if err != nil {
		return nil, err
	}

	copied, ladders := make([]Copied, len(ids)), map[string]bool{}
	for i, id := range ids {
		c := &copied[i]
		c.From, c.To = id, id
		var uid, rules string
		if err := src.one(`SELECT uid, rules FROM tournaments WHERE id = $1`, row{id}, &uid, &rules); err != nil {
			return nil, err
		}
		if err := dst.one(`SELECT id FROM tournaments WHERE uid = $1`, row{uid}, &c.To); err == nil {
			continue
		} else if !errors.Is(err, sql.ErrNoRows) {
			return nil, err
		}
		if !empty {
			c.To = max(id, last+1)
		}
		c.Added, last, ladders[rules] = true, max(last, c.To), true
		if err := copyTournament(src, dst, c.From, c.To); err != nil {
			return nil, err
		}
	}
	for rules := range ladders {
		if err := dst.refit(rules); err != nil {
			return nil, err
		}
	}
	return copied, dst.exec(`UPDATE arena SET last_tournament = $1`, last)
}

func copyTournament(src, dst *tx, from, to int64) error {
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
func copyRows(src, dst *tx, table, key string, from, to any) error {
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
	names, values, targets := make([]string, len(types)), make(row, len(types)), make(row, len(types))
	for i, t := range types {
		names[i], targets[i] = t.Name(), &values[i]
	}
	into := table + " (" + strings.Join(names, ", ") + ")"

	var batch []row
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
		if batch = append(batch, slices.Clone(values)); len(batch) == batchRows || size > batchBytes {
			if err := dst.insert(into, batch, ""); err != nil {
				return err
			}
			batch, size = nil, 0
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	return dst.insert(into, batch, "")
}
