package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

// The methods in this file serve the queue of jobs, and need PostgreSQL.

func (s *Store) postgres() *postgresEngine { return s.engine.(*postgresEngine) }

// Pool gives the connections for River, which the store closes, and the one
// schema on their search path.
func (s Queues) Pool() (pool *pgxpool.Pool, schema string) {
	return s.store.postgres().queuePool, *s.store.postgres().schema.Load()
}

// Migrate creates the arena's tables if need be, and then has migrate bring
// River's up to date while no other process migrates. River's tables belong to
// another program if they are older than the arena's: then migrate only gets a dry
// run, and any step that it would take is an error.
func (s Queues) Migrate(ctx context.Context, migrate func(dryRun bool) (steps int, err error)) error {
	return s.store.retry(ctx, s.store.retryTime, func() error {
		if err := s.store.prepare(ctx, true); err != nil {
			return err
		}
		return s.store.engine.migrating(ctx, func() error {
			var others bool
			if err := s.store.alone(ctx).One(`SELECT coalesce(to_regclass('river_job') < to_regclass($1), FALSE)`, Row{versionTable}, &others); err != nil {
				return err
			}
			steps, err := migrate(others)
			if others && steps > 0 {
				return userError{message: s.store.location + " holds the River tables of another program, at another version; " + ownSchemaAdvice}
			}
			return err
		})
	})
}

// DisconnectIfSilent closes every connection for good unless the database answers
// in time. All that waits for the database then fails at once.
func (s *Store) DisconnectIfSilent(limit time.Duration) {
	p := s.postgres()
	ctx, cancel := context.WithTimeout(p.connected, limit)
	defer cancel()
	if s.autocommit(ctx, func(t *Tx) error { return t.exec(`SELECT 1`) }) != nil {
		p.disconnect()
	}
}

// Disconnected is closed once [Store.DisconnectIfSilent] or [Store.Close] has closed the connections.
func (s *Store) Disconnected() <-chan struct{} { return s.postgres().connected.Done() }
