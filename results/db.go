// Package results keeps tournaments and ratings, in PostgreSQL or in an
// embedded SQLite file.
//
// Package arena writes them; this package reads, deletes and copies them. Any
// number of processes may use one database at once.
package results

import (
	"context"
	"errors"
	"strings"

	"github.com/dicearena/dicearena/internal/store/record"
)

// ErrNotFound is wrapped by the error for a tournament or a bot that the
// database does not hold.
var ErrNotFound = errors.New("not found")

// A DB is an open database of results. It is safe for concurrent use.
type DB record.Handle

// Open opens the database at target, which is a postgres:// or postgresql://
// URL or the path of a file. It creates the file and the tables if need be,
// and brings older tables up to date. It changes nothing in a database that
// belongs to another program or to a later release.
func Open(ctx context.Context, target string) (*DB, error) { return open(ctx, target, true) }

// OpenExisting is like [Open], but creates nothing until there is a tournament
// to store. Until then, or until another process stores one, a missing file or
// an empty schema reads as a database with no tournaments.
func OpenExisting(ctx context.Context, target string) (*DB, error) { return open(ctx, target, false) }

func open(ctx context.Context, target string, create bool) (*DB, error) {
	s, err := connect(target)
	if err != nil {
		return nil, err
	}
	err = s.retry(ctx, s.engine.openPatience(), func() error { return s.prepare(ctx, create) })
	if err != nil && !errors.Is(err, errBlank) {
		_ = s.pool.Close()
		return nil, err
	}
	return (*DB)(record.NewHandle(s)), nil
}

func connect(target string) (*store, error) {
	scheme, rest, isURL := strings.Cut(target, "://")
	lower := strings.ToLower(target)
	switch scheme = strings.ToLower(strings.TrimSpace(scheme)); {
	case isURL && (scheme == "postgres" || scheme == "postgresql"):
		return connectPostgres(scheme + "://" + strings.TrimSpace(rest))
	case target == "", isURL, strings.HasPrefix(lower, "postgres:"), strings.HasPrefix(lower, "postgresql:"),
		strings.Contains(lower, "password="), strings.Contains(lower, "dbname="):
		// The target is not quoted: it may hold a password.
		return nil, errors.New("a database is the path of a file, or a URL like postgres://USER:PASSWORD@HOST/NAME")
	}
	return connectSQLite(target)
}

func (db *DB) store() *store { return (*record.Handle)(db).Ledger().(*store) }

// Close releases the database.
func (db *DB) Close() error { return db.store().pool.Close() }

// Location names the database for people. It never holds a password.
func (db *DB) Location() string { return db.store().location }
