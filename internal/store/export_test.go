package store

import (
	"context"
	"time"
)

// The tests read back through package results, which imports this one, so they
// are outside the package and reach its private parts by these names.

const PartSize, IdleLimit = partSize, idleLimit

var (
	Connect   = connect
	NewTotals = newTotals
	Update    = (*Store).update
	Exec      = (*Tx).exec
	Refit     = (*Tx).refit
)

func (s *Store) SetRetryTime(d time.Duration) { s.retryTime = d }

func (s *Store) TableNames(ctx context.Context) ([]string, error) { return s.engine.tableNames(ctx) }

func (s *Store) Write(ctx context.Context, work func(*Tx) error) error {
	return s.transact(ctx, writing, nil, work)
}
