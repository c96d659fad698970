package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// How long to keep trying a database that is restarting or locked.
const (
	playRetryTime = time.Minute      // where played work is at stake
	readRetryTime = 10 * time.Second // where someone waits for an answer
)

// retry calls try until it succeeds, fails for good, or has failed for longer
// than limit. The error names the database.
func (s *Store) retry(ctx context.Context, limit time.Duration, try func() error) error {
	var since time.Time
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 500*time.Millisecond) {
		err := try()
		if since.IsZero() {
			since = time.Now()
		}
		worded, isWorded := errors.AsType[userError](err)
		switch {
		case isWorded && errors.As(err, new(*pgconn.ConnectError)): // without pgx's list of addresses
			return worded
		case err == nil || isWorded:
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case limit == 0 || !s.engine.transient(err):
			return fmt.Errorf("database %s: %w", s.location, s.engine.explain(err))
		case time.Since(since) > limit:
			return fmt.Errorf("database %s has been unavailable for %.0f s: %w", s.location, limit.Seconds(), s.engine.explain(err))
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
