package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
)

// utcNow is the server's clock. It is the only one that workers go by, since their own may disagree.
const utcNow = `(now() AT TIME ZONE 'UTC')`

// Beat shows that a worker is alive, and which jobs it holds.
func (s Workers) Beat(ctx context.Context, worker string, slots int, jobs []record.JobID) error {
	list, _ := json.Marshal(jobs) // a list of integers always encodes
	const query = `INSERT INTO workers (worker, slots, jobs, seen) VALUES ($1, $2, $3, ` + utcNow + `)
		ON CONFLICT (worker) DO UPDATE SET jobs = excluded.jobs, seen = excluded.seen`
	return s.store.execAlone(ctx, query, worker, slots, string(list))
}

// HeldJobs lists the jobs of the workers that have been silent for less than some time.
func (s Workers) HeldJobs(ctx context.Context, silence time.Duration) (jobs []record.JobID, err error) {
	const query = `SELECT jsonb_array_elements_text(nullif(jobs, 'null')::jsonb)::bigint FROM workers
		WHERE seen > ` + utcNow + ` - make_interval(secs => $1)`
	err = s.store.autocommit(ctx, func(t *Tx) error {
		jobs, err = column[record.JobID](t, query, silence.Seconds())
		return err
	})
	return jobs, err
}

// Leave forgets a worker, and any that died long ago.
func (s Workers) Leave(ctx context.Context, worker string) error {
	const query = `WITH refused AS (DELETE FROM refusals WHERE worker = $1)
		DELETE FROM workers WHERE worker = $1 OR seen < ` + utcNow + ` - interval '1 day'`
	return s.store.execAlone(ctx, query, worker)
}

// List gives the workers with a recent heartbeat, and why any cannot play a tournament.
func (s Workers) List(ctx context.Context, id record.TournamentID) (workers []record.Worker, err error) {
	const query = `SELECT w.worker, slots, coalesce(bot, ''), coalesce(reason, '')
		FROM workers w LEFT JOIN refusals r ON r.worker = w.worker AND tournament = $1
		WHERE seen > ` + utcNow + ` - interval '10 seconds' ORDER BY w.worker`
	err = s.store.autocommit(ctx, func(t *Tx) error {
		var w record.Worker
		workers = nil
		return t.Each(query, Row{id}, Row{&w.Name, &w.Slots, &w.Refusal.Bot, &w.Refusal.Reason}, func() error {
			workers = append(workers, w)
			return nil
		})
	})
	return workers, err
}

// Refuse records why a worker stays out of a tournament.
func (s Workers) Refuse(ctx context.Context, id record.TournamentID, worker string, why record.Refusal) error {
	const query = `INSERT INTO refusals SELECT tournament, $2, $3, $4 FROM queues WHERE tournament = $1
		ON CONFLICT (tournament, worker) DO UPDATE SET bot = excluded.bot, reason = excluded.reason`
	return s.store.execAlone(ctx, query, id, worker, why.Bot, AsText(why.Reason))
}

// Join records that a worker no longer stays out of a tournament.
func (s Workers) Join(ctx context.Context, id record.TournamentID, worker string) error {
	return s.store.execAlone(ctx, `DELETE FROM refusals WHERE tournament = $1 AND worker = $2`, id, worker)
}
