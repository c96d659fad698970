package store

import (
	"errors"
	"fmt"

	"github.com/dicearena/dicearena/internal/store/record"
)

// ErrNotFound is wrapped by the error for something that the database does not hold.
var ErrNotFound = errors.New("not found")

// ErrNilDB is the error of a public function that is given no database.
var ErrNilDB = errors.New("the database is nil; get one from results.Open")

// A userError is worded for users and names its database, so it is passed on as
// it is and never retried. It may wrap an error that callers test for.
type userError struct {
	message string
	kind    error
}

func (e userError) Error() string { return e.message }
func (e userError) Unwrap() error { return e.kind }

// NotFound gives an error that says "DATABASE has no ..." and wraps [ErrNotFound].
func (s *Store) NotFound(format string, args ...any) error {
	return userError{s.location + " has no " + fmt.Sprintf(format, args...), ErrNotFound}
}

// NoTournament is [Store.NotFound] for a tournament's number.
func (s *Store) NoTournament(id record.TournamentID) error {
	return s.NotFound("tournament %d; list them with: dicearena tournaments%s", id, s.DBFlag())
}

func (s *Store) deleted(id record.TournamentID) error {
	return userError{fmt.Sprintf("tournament %d has been deleted from %s", id, s.location), ErrNotFound}
}
