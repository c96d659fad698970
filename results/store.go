package results

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/pressly/goose/v3"
)

// How long to keep trying a database that is restarting or locked.
const (
	playPatience = time.Minute      // where played work is at stake
	readPatience = 10 * time.Second // where someone waits for an answer
)

// A store is the inside of a DB, and its record.Ledger and record.Depot.
type store struct {
	engine   engine
	pool     *sql.DB
	location string
	url      string // of PostgreSQL
	dialect  goose.Dialect
	// batch is the number of rows to insert with one statement.
	batch int
	// writers has room for as many transactions as may usefully write at once.
	writers  chan struct{}
	patience time.Duration

	prepared atomic.Bool // the tables are there, and up to date
}

// An engine does what SQL cannot do alike in PostgreSQL and SQLite.
type engine interface {
	// tableNames lists the tables, none if the database does not exist.
	tableNames(ctx context.Context) ([]string, error)
	// migrating keeps other processes from migrating while it calls migrate.
	migrating(ctx context.Context, migrate func() error) error
	// initialise makes a blank database ready for its first table.
	initialise(ctx context.Context) error
	// foreign says what to do about a database with another program's table.
	foreign(table string) error

	// transient reports whether trying again may cure an error.
	transient(err error) bool
	openPatience() time.Duration

	attend(ctx context.Context, id int64) (leave func(), err error)
	// attended gives the tournaments that some live process attends.
	attended(t *tx) (map[int64]bool, error)
	// tidy removes what dead processes left of attending.
	tidy()
}

// A refusal is an error that is worded for users and names its database.
type refusal struct {
	message string
	kind    error
}

func (r refusal) Error() string { return r.message }
func (r refusal) Unwrap() error { return r.kind }

func (s *store) lacks(format string, args ...any) error {
	return refusal{s.location + " has no " + fmt.Sprintf(format, args...), ErrNotFound}
}

func (s *store) noTournament(id int64) error {
	return s.lacks("tournament %d; list them with: dicearena tournaments", id)
}

// retry calls try until it succeeds, fails for good, or has failed for longer
// than patience. The error names the database.
func (s *store) retry(ctx context.Context, patience time.Duration, try func() error) error {
	var since time.Time
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 500*time.Millisecond) {
		err := try()
		if since.IsZero() {
			since = time.Now()
		}
		switch {
		case err == nil || errors.As(err, new(refusal)):
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case patience == 0 || !s.engine.transient(err):
			return fmt.Errorf("database %s: %w", s.location, err)
		case time.Since(since) > patience:
			return fmt.Errorf("database %s has been unavailable for %.0f s: %w", s.location, patience.Seconds(), err)
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// An access says what a transaction is for.
type access int

const (
	browsing access = iota // reading, for someone who waits
	reading                // reading, for a tournament in play
	writing
	creating // writing, to a database that may be blank
)

// transact runs work in a transaction, and again from the start after a
// transient error. Reading sees one moment of the database. If the database is
// blank, and may stay so, the result is ifBlank.
func (s *store) transact(ctx context.Context, a access, ifBlank error, work func(*tx) error) error {
	patience := s.patience
	if a == browsing {
		patience = min(patience, readPatience)
	}
	return s.retry(ctx, patience, func() error {
		if err := s.prepare(ctx, a == creating); errors.Is(err, errBlank) {
			return ifBlank
		} else if err != nil {
			return err
		}
		options := &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}
		if a >= writing {
			options = &sql.TxOptions{Isolation: sql.LevelReadCommitted}
			select {
			case s.writers <- struct{}{}:
				defer func() { <-s.writers }()
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		inner, err := s.pool.BeginTx(ctx, options)
		if err != nil {
			return err
		}
		defer func() { _ = inner.Rollback() }()
		if err := work(&tx{ctx: ctx, inner: inner, store: s}); err != nil {
			return err
		}
		return inner.Commit()
	})
}
