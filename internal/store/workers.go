package store

import (
	"context"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
)

// The methods in this file need PostgreSQL. Its clock is the only one that they
// read, since the clocks of workers may disagree.
const utcNow = `(now() AT TIME ZONE 'UTC')`

// autocommit runs statements that are each their own transaction, so that a worker
// which is suspended holds no lock, and a heartbeat never waits behind a save.
func (s *Store) autocommit(ctx context.Context, work func(*Tx) error) error {
	return s.retry(ctx, s.retryTime, func() error { return work(s.alone(ctx)) })
}

func (s *Store) execAlone(ctx context.Context, query string, args ...any) error {
	return s.autocommit(ctx, func(t *Tx) error { return t.exec(query, args...) })
}

// numberOrZero runs a statement that gives one number or no row.
func (s *Store) numberOrZero(ctx context.Context, query string, args ...any) (number int64, err error) {
	err = s.autocommit(ctx, func(t *Tx) error {
		numbers, err := column[int64](t, query, args...)
		if len(numbers) > 0 {
			number = numbers[0]
		}
		return err
	})
	return number, err
}

// Open lets the workers of one edition join an unfinished tournament.
func (s Queues) Open(ctx context.Context, id record.TournamentID, edition int) error {
	return s.store.update(ctx, id, false, func(t *Tx) error {
		return t.exec(`INSERT INTO queues VALUES ($1, $2, '', 0, '-infinity') ON CONFLICT DO NOTHING`, id, edition)
	})
}

// Edition is the one that a tournament's queue was opened with, or 0 if it is not open.
func (s Queues) Edition(ctx context.Context, id record.TournamentID) (int, error) {
	edition, err := s.store.numberOrZero(ctx, `SELECT edition FROM queues WHERE tournament = $1`, id)
	return int(edition), err
}

// Leave forgets a worker.
func (s Workers) Leave(ctx context.Context, worker string) error {
	return s.store.execAlone(ctx, `WITH refused AS (DELETE FROM refusals WHERE worker = $1) DELETE FROM workers WHERE worker = $1`, worker)
}

// List lists those with a recent heartbeat, and why any cannot play a tournament.
func (s Workers) List(ctx context.Context, id record.TournamentID) (workers []record.Worker, err error) {
	err = s.store.autocommit(ctx, func(t *Tx) error {
		var w record.Worker
		workers = nil
		return t.Each(`SELECT w.worker, slots, coalesce(bot, ''), coalesce(reason, '')
			FROM workers w LEFT JOIN refusals r ON r.worker = w.worker AND tournament = $1
			WHERE seen > `+utcNow+` - interval '10 seconds' ORDER BY w.worker`,
			Row{id}, Row{&w.Name, &w.Slots, &w.Refusal.Bot, &w.Refusal.Reason}, func() error {
				workers = append(workers, w)
				return nil
			})
	})
	return workers, err
}

// Refuse records why a worker stays out of a tournament. The zero Refusal
// says that it no longer does.
func (s Workers) Refuse(ctx context.Context, id record.TournamentID, worker string, why record.Refusal) error {
	if why == (record.Refusal{}) {
		return s.store.execAlone(ctx, `DELETE FROM refusals WHERE tournament = $1 AND worker = $2`, id, worker)
	}
	return s.store.execAlone(ctx, `INSERT INTO refusals SELECT tournament, $2, $3, $4 FROM queues WHERE tournament = $1
		ON CONFLICT (tournament, worker) DO UPDATE SET bot = excluded.bot, reason = excluded.reason`, id, worker, why.Bot, AsText(why.Reason))
}

// Claim makes a worker the one that adds a tournament's jobs to its queue, unless
// another has claimed that within the lease. It gives 0, or else a term that stays
// the same for as long as no other worker has had the claim.
func (s Queues) Claim(ctx context.Context, id record.TournamentID, worker string, lease time.Duration) (int64, error) {
	return s.store.numberOrZero(ctx, `UPDATE queues SET term = term + (feeder <> $2)::int, feeder = $2, claimed = `+utcNow+`
		WHERE tournament = $1 AND (feeder = $2 OR claimed < `+utcNow+` - make_interval(secs => $3)) RETURNING term`, id, worker, lease.Seconds())
}

// Resign ends a worker's claim, if it has one.
func (s Queues) Resign(ctx context.Context, id record.TournamentID, worker string) error {
	return s.store.execAlone(ctx, `UPDATE queues SET claimed = '-infinity' WHERE tournament = $1 AND feeder = $2`, id, worker)
}

// Remote lists the unfinished tournaments that workers play, oldest first.
func (s Tournaments) Remote(ctx context.Context) (ids []record.TournamentID, err error) {
	err = s.store.transact(ctx, reading, nil, func(t *Tx) error {
		ids, err = column[record.TournamentID](t, `SELECT id FROM tournaments WHERE remote AND NOT finished ORDER BY id`)
		return err
	})
	return ids, err
}
