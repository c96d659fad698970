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
var ownedTables = [...]string{
	"seatings", "entrants", "tables", "chunks", "odds", "faults", "failings", "forfeits", "strikes", "standings", "bot_needs",
}

// Copied says what became of one tournament in a copy.
type Copied struct {
	From, To record.TournamentID
	Added    bool // the target lacked it
	Updated  bool // the target had an unfinished copy, with less in it
}

// CopyTo does what results.Copy describes.
func (s *Store) CopyTo(ctx context.Context, target *Store) (copied []Copied, err error) {
	blank := userError{s.location + " does not exist or is blank, so there is nothing to copy", ErrNotFound}
	err = s.transact(ctx, reading, blank, func(src *Tx) error {
		// The source waits while the target writes, and holds no lock meanwhile.
		if s.IsPostgres() {
			if err := src.exec(`SET LOCAL idle_in_transaction_session_timeout = 0`); err != nil {
				return err
			}
		}
		err := target.transact(ctx, creating, nil, func(dst *Tx) (err error) {
			c := copier{src: src, dst: dst, ladders: map[string]bool{}}
			copied, err = c.copyAll()
			return err
		})
		if err != nil {
			return userError{"nothing was copied from " + s.location + ": " + err.Error(), err}
		}
		return nil
	})
	return copied, err
}

// A copier is one try at copying a database.
type copier struct {
	src, dst *Tx
	wasEmpty bool                // the target had no tournaments, so all keep their numbers
	last     record.TournamentID // the highest number that the target has used
	ladders  map[string]bool     // the rules of what has arrived
}

func (c *copier) copyAll() ([]Copied, error) {
	if err := c.begin(); err != nil {
		return nil, err
	}
	if err := copyContests(c.src, c.dst); err != nil {
		return nil, err
	}
	ids, err := column[record.TournamentID](c.src, `SELECT id FROM tournaments ORDER BY id`)
	if err != nil {
		return nil, err
	}
	copied := make([]Copied, len(ids))
	for i, id := range ids {
		copied[i], err = c.copyOne(id)
		if err != nil {
			return nil, err
		}
	}
	for rules := range c.ladders {
		if err := c.dst.refit(rules); err != nil {
			return nil, err
		}
	}
	if err := c.dst.removeUnneededBots(); err != nil {
		return nil, err
	}
	return copied, c.dst.exec(`UPDATE arena SET last_tournament = $1`, c.last)
}

// begin locks the target, and learns which numbers are free there.
func (c *copier) begin() (err error) {
	c.last, err = c.dst.lockArena()
	if err != nil {
		return err
	}
	err = c.dst.One(`SELECT NOT EXISTS (SELECT 1 FROM tournaments)`, nil, &c.wasEmpty)
	if err != nil || !c.wasEmpty {
		return err
	}
	var lastOfSource record.TournamentID
	err = c.src.One(`SELECT last_tournament FROM arena`, nil, &lastOfSource)
	c.last = max(c.last, lastOfSource)
	return err
}

func (c *copier) copyOne(id record.TournamentID) (Copied, error) {
	copied := Copied{From: id, To: id}
	var uid, rules string
	if err := c.src.One(`SELECT uid, rules FROM tournaments WHERE id = $1`, Row{id}, &uid, &rules); err != nil {
		return copied, err
	}
	var finished bool
	err := c.dst.One(`SELECT id, finished FROM tournaments WHERE uid = $1`, Row{uid}, &copied.To, &finished)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		copied.Added = true
		if !c.wasEmpty {
			copied.To = max(id, c.last+1)
		}
		c.last = max(c.last, copied.To)
	case err != nil || finished:
		return copied, err
	default:
		copied.Updated, err = c.isBehind(id, copied.To)
		if err != nil || !copied.Updated {
			return copied, err
		}
		if err := c.dst.exec(`DELETE FROM tournaments WHERE id = $1`, copied.To); err != nil {
			return copied, err
		}
	}
	c.ladders[rules] = true
	return copied, copyTournament(c.src, c.dst, id, copied.To)
}

// isBehind reports whether the source has come further than the target's unfinished
// copy of a tournament. A copy that is being played is left to its players.
func (c *copier) isBehind(from, to record.TournamentID) (bool, error) {
	running, err := c.dst.Running()
	if err != nil {
		return false, err
	}
	var queued bool
	err = c.dst.One(`SELECT EXISTS (SELECT 1 FROM queues WHERE tournament = $1)`, Row{to}, &queued)
	if err != nil || queued || running[to] {
		return false, err
	}
	// Both are counted by the source's plan, since a verdict takes tables out of the count.
	plan, err := c.src.Plan(from)
	if err != nil {
		return false, err
	}
	var computed bool
	err = c.dst.One(`SELECT computed FROM tournaments WHERE id = $1`, Row{to}, &computed)
	if err != nil || computed != plan.Computed {
		return plan.Computed, err
	}
	var lead int64
	if err := c.src.EachTable(plan, func(_ int, sums *Totals) { lead += sums.Sets() }); err != nil {
		return false, err
	}
	plan.ID = to
	if err := c.dst.EachTable(plan, func(_ int, sums *Totals) { lead -= sums.Sets() }); err != nil {
		return false, err
	}
	if plan.Finished {
		return lead >= 0, nil
	}
	return lead > 0, nil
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
