package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dicearena/dicearena/internal/store/record"
)

// Pool gives the connections for River, which the store closes, and the one
// schema on their search path.
func (s Queues) Pool() (pool *pgxpool.Pool, schema string) {
	p := s.store.postgres()
	return p.queuePool, *p.schema.Load()
}

// Migrate creates the arena's tables if need be, and then has migrate bring
// River's up to date while no other process migrates. River's tables are shared with
// another program if they are older than the arena's: then migrate only gets a dry
// run, and any step that it would take is an error.
func (s Queues) Migrate(ctx context.Context, migrate func(dryRun bool) (steps int, err error)) (shared bool, err error) {
	migrateAlone := func() error {
		const query = `SELECT coalesce(to_regclass('river_job') < to_regclass($1), FALSE)`
		if err := s.store.alone(ctx).One(query, Row{versionTable}, &shared); err != nil {
			return err
		}
		steps, err := migrate(shared)
		if shared && steps > 0 {
			return userError{message: s.store.location + " holds the River tables of another program, at another version; " + ownSchemaAdvice}
		}
		return err
	}
	err = s.store.retry(ctx, s.store.retryTime, func() error {
		if err := s.store.prepare(ctx, true); err != nil {
			return err
		}
		return s.store.engine.migrating(ctx, migrateAlone)
	})
	return shared, err
}

// Open lets the workers of one edition join an unfinished tournament.
func (s Queues) Open(ctx context.Context, id record.TournamentID, edition int) error {
	return s.store.update(ctx, id, func(t *Tx) error {
		return t.exec(`INSERT INTO queues VALUES ($1, $2, '', 0, '-infinity') ON CONFLICT DO NOTHING`, id, edition)
	})
}

// Edition is the one that a tournament's queue was opened with, or 0 if it is not open.
func (s Queues) Edition(ctx context.Context, id record.TournamentID) (edition int, err error) {
	err = s.store.autocommit(ctx, func(t *Tx) error {
		return t.One(`SELECT coalesce(max(edition), 0) FROM queues WHERE tournament = $1`, Row{id}, &edition)
	})
	return edition, err
}

// Claim makes a worker the one that adds a tournament's jobs to its queue, unless
// another has claimed that within the lease. It gives 0, or else a term that stays
// the same for as long as no other worker has had the claim.
func (s Queues) Claim(ctx context.Context, id record.TournamentID, worker string, lease time.Duration) (term int64, err error) {
	const query = `WITH won AS (
			UPDATE queues SET term = term + (feeder <> $2)::int, feeder = $2, claimed = ` + utcNow + `
			WHERE tournament = $1 AND (feeder = $2 OR claimed < ` + utcNow + ` - make_interval(secs => $3))
			RETURNING term)
		SELECT coalesce(max(term), 0) FROM won`
	err = s.store.autocommit(ctx, func(t *Tx) error { return t.One(query, Row{id, worker, lease.Seconds()}, &term) })
	return term, err
}

// Resign ends a worker's claim, if it has one.
func (s Queues) Resign(ctx context.Context, id record.TournamentID, worker string) error {
	return s.store.execAlone(ctx, `UPDATE queues SET claimed = '-infinity' WHERE tournament = $1 AND feeder = $2`, id, worker)
}

// MatchesLeft counts those that a tournament still needs.
func (s Queues) MatchesLeft(ctx context.Context, id record.TournamentID) (matches int64, err error) {
	err = s.store.autocommit(ctx, func(t *Tx) error {
		err := t.One(`SELECT planned_matches - matches FROM tournaments WHERE id = $1`, Row{id}, &matches)
		if errors.Is(err, sql.ErrNoRows) {
			return s.store.deleted(id)
		}
		return err
	})
	return matches, err
}

// Remote lists the unfinished tournaments that workers play, oldest first.
func (s Tournaments) Remote(ctx context.Context) (ids []record.TournamentID, err error) {
	err = s.store.transact(ctx, reading, nil, func(t *Tx) error {
		ids, err = column[record.TournamentID](t, `SELECT id FROM tournaments WHERE remote AND NOT finished ORDER BY id`)
		return err
	})
	return ids, err
}
