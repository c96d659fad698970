package store

import (
	"context"
	"database/sql"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
)

// A Tx is a transaction, with the context that it lasts for.
type Tx struct {
	ctx   context.Context
	inner session
	store *Store
	// irreplaceable marks a transaction that stores what a person gave us. Text that the
	// database cannot encode is then an error (see fitText), and the commit is flushed.
	irreplaceable bool
}

// A session is a *sql.Tx, or the pool for statements that stand alone.
type session interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
	PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
}

// A Row is the arguments of a statement, or the targets of a scan.
type Row = []any

// alone gives a Tx in which each statement is a transaction of its own.
func (s *Store) alone(ctx context.Context) *Tx { return &Tx{ctx: ctx, inner: s.pool, store: s} }

// Store gives the store that the transaction is in.
func (t *Tx) Store() *Store { return t.store }

func (t *Tx) exec(query string, args ...any) error {
	_, err := t.inner.ExecContext(t.ctx, query, t.fitText(args)...)
	return err
}

// One scans a single row, or returns sql.ErrNoRows.
func (t *Tx) One(query string, args Row, into ...any) error {
	return t.inner.QueryRowContext(t.ctx, query, args...).Scan(into...)
}

// Each scans every row in turn and calls visit, which must not use t.
func (t *Tx) Each(query string, args, into Row, visit func() error) error {
	rows, err := t.inner.QueryContext(t.ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// column gives the values of a query for one column.
func column[T any](t *Tx, query string, args ...any) ([]T, error) {
	var (
		value  T
		values []T
	)
	err := t.Each(query, args, Row{&value}, func() error {
		values = append(values, value)
		return nil
	})
	return values, err
}

// insert adds rows to into, which is a table with its columns. With an
// onConflict clause that updates, no two rows may have one key.
func (t *Tx) insert(into string, rows []Row, onConflict string) error {
	for len(rows) > 0 {
		// Sizes are powers of two, so that a server has few statements to cache.
		size := t.store.batch
		for size > len(rows) {
			size /= 2
		}
		values := make([]string, size)
		for i := range values {
			values[i] = parameters(1+i*len(rows[0]), len(rows[0]))
		}
		whole := len(rows) - len(rows)%size
		query := "INSERT INTO " + into + " VALUES " + strings.Join(values, ",") + " " + onConflict
		if err := t.repeat(query, rows[:whole], size); err != nil {
			return err
		}
		rows = rows[whole:]
	}
	return nil
}

// repeat runs a statement on size rows at a time.
func (t *Tx) repeat(query string, rows []Row, size int) error {
	if len(rows) == size {
		return t.exec(query, slices.Concat(rows...)...)
	}
	statement, err := t.inner.PrepareContext(t.ctx, query)
	if err != nil {
		return err
	}
	defer statement.Close()
	for some := range slices.Chunk(rows, size) {
		if _, err := statement.ExecContext(t.ctx, t.fitText(slices.Concat(some...))...); err != nil {
			return err
		}
	}
	return nil
}

// parameters is a list like ($3,$4,$5).
func parameters(first, count int) string {
	names := make([]string, count)
	for i := range names {
		names[i] = "$" + strconv.Itoa(first+i)
	}
	return "(" + strings.Join(names, ",") + ")"
}

// lockArena excludes every other transaction that numbers tournaments, or that
// changes a ladder or the stored bots. It comes before any tournament's lock.
func (t *Tx) lockArena() (lastTournament record.TournamentID, err error) {
	err = t.One(`UPDATE arena SET last_tournament = last_tournament RETURNING last_tournament`, nil, &lastTournament)
	return lastTournament, err
}

// keepAlive calls work, which must not use t, and meanwhile keeps PostgreSQL
// from ending the transaction as idle.
func (t *Tx) keepAlive(work func()) {
	done := make(chan struct{})
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-done:
				return
			case <-time.After(idleLimit / 4):
				_ = t.exec(`SELECT 1`) // the next statement reports a lost connection
			}
		}
	}()
	work()
	close(done)
	<-stopped
}
