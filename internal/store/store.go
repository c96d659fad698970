// Package store connects to PostgreSQL or to an SQLite file, migrates its
// tables, and does all the writing. Package results reads through [Store.Read].
//
// Several processes may write one tournament at once: every method can be
// repeated with no further effect, and waits for a database that is restarting.
package store

import (
	"context"
	"database/sql"
	"errors"
	"sync/atomic"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/dicearena/dicearena/internal/store/record"
)

// A Store is an open database. It is safe for concurrent use.
type Store struct {
	Parts

	engine   engine
	pool     *sql.DB
	location string
	dbFlag   string
	readOnly bool // it is a file that cannot be written
	dialect  goose.Dialect
	// batch is the number of rows to insert with one statement.
	batch int
	// writers has room for as many transactions as may usefully write at once.
	writers chan struct{}
	// retryTime is how long to keep trying after a transient error.
	retryTime time.Duration

	// narrowText says that the database's encoding lacks some characters.
	narrowText atomic.Bool
	prepared   atomic.Bool // the tables are there, and up to date
}

// An engine does what SQL cannot do alike in PostgreSQL and SQLite.
type engine interface {
	// tableNames lists the tables, none if the database does not exist.
	tableNames(ctx context.Context) ([]string, error)
	// migrating keeps other processes from migrating while it calls migrate.
	migrating(ctx context.Context, migrate func() error) error
	// initialise makes a blank database ready for its first table.
	initialise(ctx context.Context) error
	// notOursError says what to do about a database with another program's table.
	notOursError(table string) error

	// flush makes what has been committed outlast a power cut.
	flush() error

	// transient reports whether trying again may cure an error.
	transient(err error) bool
	// explain words an error of the database for users.
	explain(err error) error
	// openRetryTime is how long Open keeps trying after such an error.
	openRetryTime() time.Duration

	// markRunning takes a lock that lasts until leave is called or the process ends.
	markRunning(ctx context.Context, id record.TournamentID) (leave func(), err error)
	// running gives the tournaments for which some process holds that lock.
	running(t *Tx) (map[record.TournamentID]bool, error)
	// removeStaleLocks removes the lock files that dead processes left.
	removeStaleLocks()

	close() error
}

// Open opens a postgres:// URL or the path of a file, and brings its tables up
// to date. Unless create is set, a missing file or an empty schema stays as it
// is until there is something to store.
func Open(ctx context.Context, target string, create bool) (*Store, error) {
	s, err := connect(target)
	if err != nil {
		return nil, err
	}
	s.Parts = partsOf(s)
	s.dbFlag = DBFlag(target)
	err = s.retry(ctx, s.engine.openRetryTime(), func() error { return s.prepare(ctx, create) })
	if err != nil && !errors.Is(err, errBlank) {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

// Close releases the connections.
func (s *Store) Close() error { return s.engine.close() }

// Location names the database for people. It never holds a password.
func (s *Store) Location() string { return s.location }

// DBFlag is the [DBFlag] of the target that was opened.
func (s *Store) DBFlag() string { return s.dbFlag }

// IsPostgres is false for the embedded file.
func (s *Store) IsPostgres() bool { return s.dialect == goose.DialectPostgres }
