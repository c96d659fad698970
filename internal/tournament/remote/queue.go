// Package remote spreads a tournament over worker processes, with River.
//
// Each tournament has a River queue, in which a job is a group of chunks. One of
// its workers at a time is the feeder: it holds the schedule, keeps a window of
// jobs queued, and finishes the tournament. Only the stored chunks are the
// truth. A job may be played twice, since a chunk is stored once, or be lost,
// since the feeder looks for what is missing when the queue has run dry.
package remote

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/ui/usage"
	"github.com/dicearena/dicearena/results"
)

// edition changes with any release that would play a job differently, or could
// not read it. A worker joins only the tournaments of its own edition.
const edition = 1

// A Queue is a PostgreSQL database of results, with River's tables beside them.
type Queue struct {
	db    *results.DB
	store *store.Store

	pool *pgxpool.Pool
	jobs *river.Client[pgx.Tx] // inserts and removes jobs, and works none
}

// open creates the tables if need be. It refuses the embedded file.
func open(ctx context.Context, db *results.DB) (*Queue, error) {
	q := watching(db)
	if q.store.URL() == "" {
		return nil, &usage.Error{Message: "workers share their work through PostgreSQL, and " + db.Location() + " is an embedded file\n" +
			"give --db postgres://USER:PASSWORD@HOST/NAME, or set DICEARENA_DB; dicearena db copy moves results there"}
	}
	config, err := pgxpool.ParseConfig(q.store.URL())
	if err != nil {
		return nil, errors.New("the database URL is not valid") // the cause may quote a password
	}
	config.MaxConns, config.MaxConnIdleTime = 2, time.Minute
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 5 * time.Second
	}
	if config.ConnConfig.RuntimeParams["application_name"] == "" {
		config.ConnConfig.RuntimeParams["application_name"] = "dicearena"
	}
	if q.pool, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), config); err != nil {
		return nil, err
	}
	if err = q.store.Migrate(ctx, func() error { return q.migrate(ctx) }); err == nil {
		q.jobs, err = q.newClient(river.Config{})
	}
	if err != nil {
		q.Close()
		return nil, err
	}
	return q, nil
}

// watching gives a queue that only reads, and need not be closed.
func watching(db *results.DB) *Queue {
	s := store.Of(db)
	return &Queue{db: db, store: s}
}

// Close releases the queue's connections, and leaves the database open.
func (q *Queue) Close() { q.pool.Close() }

// quiet is River's log. All that River would report is a database that is
// away, which the beats notice too.
func quiet() *slog.Logger { return slog.New(slog.DiscardHandler) }

func (q *Queue) migrate(ctx context.Context) error {
	migrator, err := rivermigrate.New(riverpgxv5.New(q.pool), &rivermigrate.Config{Logger: quiet()})
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	return err
}

// newClient turns River's own upkeep off. Its rescue goes by a job's age, and
// so cannot tell a slow worker from a dead one; the feeder goes by beats.
func (q *Queue) newClient(config river.Config) (*river.Client[pgx.Tx], error) {
	config.Logger, config.LeaderElectionDisabled, config.JobTimeout = quiet(), true, -1
	config.PollOnly, config.FetchCooldown, config.FetchPollInterval = true, time.Millisecond, tick
	return river.NewClient(riverpgxv5.New(q.pool), &config)
}

// pause waits, and reports whether the context is still live.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// parting gives a context for tidying up after another has ended.
func parting(ctx context.Context) (context.Context, func()) {
	return context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
}
