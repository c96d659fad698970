package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
)

// This file holds all the SQL on River's own tables, for what River's API lacks:
// it has no heartbeat for a job, does not retry or delete a running one, counts no
// jobs and removes no queue. TestRiversTablesAreAsTheStoreExpects, in package
// remote, runs each statement against a real River client.

// Sweep removes the jobs of tournaments that are finished or deleted.
func (s Queues) Sweep(ctx context.Context) error {
	return s.store.autocommit(ctx, func(t *Tx) error {
		// A database has no tables of River's until it has had a worker or a remote run.
		var exists bool
		if err := t.One(`SELECT to_regclass('river_queue') IS NOT NULL`, nil, &exists); err != nil || !exists {
			return err
		}
		return t.exec(`WITH needed AS (SELECT $1::text || id FROM tournaments WHERE remote AND NOT finished),
			jobs AS (DELETE FROM river_job WHERE starts_with(queue, $1) AND queue NOT IN (TABLE needed)),
			names AS (DELETE FROM river_queue WHERE starts_with(name, $1) AND name NOT IN (TABLE needed)),
			dead AS (DELETE FROM workers WHERE seen < `+utcNow+` - interval '1 hour')
			DELETE FROM queues USING tournaments WHERE id = tournament AND finished`, record.QueuePrefix)
	})
}

// Beat shows that a worker is alive and still holds these jobs.
func (s Workers) Beat(ctx context.Context, worker string, slots int, jobs []int64) error {
	return s.store.execAlone(ctx, `WITH held AS (UPDATE river_job SET attempted_at = now()
			WHERE id IN (SELECT id FROM river_job WHERE id = ANY ($3) AND state = 'running' FOR UPDATE SKIP LOCKED))
		INSERT INTO workers VALUES ($1, $2, `+utcNow+`) ON CONFLICT (worker) DO UPDATE SET seen = excluded.seen`, worker, slots, jobs)
}

// Rescue offers again the jobs that no heartbeat has named for some time, and counts
// them. It also brings forward a job that a worker with a fast clock has handed back.
func (s Queues) Rescue(ctx context.Context, id record.TournamentID, silence time.Duration) (int, error) {
	count, err := s.store.numberOrZero(ctx, `WITH lost AS (SELECT id, state FROM river_job WHERE queue = $1
			AND (state = 'running' AND attempted_at < now() - make_interval(secs => $2) OR state = 'available' AND scheduled_at > now())
			FOR UPDATE SKIP LOCKED)
		UPDATE river_job j SET state = 'available', attempt = 0, scheduled_at = created_at FROM lost WHERE j.id = lost.id
		RETURNING (lost.state = 'running')::int`, record.QueueName(id), silence.Seconds())
	return int(count), err
}

// Backlog says how much work is left.
func (s Queues) Backlog(ctx context.Context, id record.TournamentID) (b record.Backlog, err error) {
	err = s.store.autocommit(ctx, func(t *Tx) error {
		var matches sql.NullInt64
		err := t.One(`SELECT (SELECT planned_matches - matches FROM tournaments WHERE id = $1),
			(SELECT count(*) FROM river_job WHERE state = 'available' AND queue = $2),
			(SELECT count(*) FROM river_job WHERE state = 'running' AND queue = $2)`,
			Row{id, record.QueueName(id)}, &matches, &b.Waiting, &b.Running)
		b.Matches = matches.Int64
		if err == nil && !matches.Valid {
			return s.store.deleted(id)
		}
		return err
	})
	return b, err
}
