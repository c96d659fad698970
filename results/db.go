// Package results keeps tournaments and ratings, in PostgreSQL or in an
// embedded SQLite file.
//
// Package arena writes them; this package reads, deletes and copies them. Any
// number of processes may use one database at once.
package results

import (
	"errors"

	"github.com/dicearena/dicearena/internal/record"
)

// ErrNotFound is wrapped by the error for a tournament or a bot that the
// database does not hold.
var ErrNotFound = errors.New("not found")

// A DB is an open database of results. It is safe for concurrent use.
//
// The methods, which are landing:
//
//	Open(ctx, target) (*DB, error)
//	OpenExisting(ctx, target) (*DB, error) // a missing file reads as empty
//	Copy(ctx, from, to *DB) ([]Copied, error)
//	(*DB) Close() error
//	(*DB) Location() string
//	(*DB) Tournaments(ctx) ([]Summary, error) // latest first
//	(*DB) Summary(ctx, id) (Summary, error)
//	(*DB) Tournament(ctx, id) (Tournament, error)
//	(*DB) Ladder(ctx, rules string, LadderOptions) (Ladder, error)
//	(*DB) Ladders(ctx) ([]LadderSummary, error)
//	(*DB) History(ctx, bot string) (History, error)
//	(*DB) Delete(ctx, id) error
type DB record.Handle
