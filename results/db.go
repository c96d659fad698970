// Package results keeps tournaments and ratings, in PostgreSQL or in an
// embedded SQLite file.
//
// Package arena writes them; this package reads, deletes and copies them. Any
// number of processes may use one database at once.
package results

import (
	"context"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

// ErrNotFound is wrapped by the error for a tournament or a bot that the
// database does not hold.
var ErrNotFound = store.ErrNotFound

// A DB is an open database of results. It is safe for concurrent use.
type DB struct{ holder }

// The alias keeps the name of the embedded field private.
type holder = store.Holder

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
	s, err := store.Open(ctx, target, create)
	if err != nil {
		return nil, err
	}
	return &DB{store.Hold(s)}, nil
}

// Close releases the database.
func (db *DB) Close() error { return store.Of(db).Close() }

// Location names the database for people. It never holds a password.
func (db *DB) Location() string { return store.Of(db).Location() }

// Delete removes a tournament and rates its ladder anew. Its number is not
// used again. A tournament that a process is playing must be stopped first; one
// that workers play is cancelled.
func (db *DB) Delete(ctx context.Context, id int64) error {
	return store.Of(db).Tournaments.Delete(ctx, record.TournamentID(id))
}
