// Package remote spreads a tournament over worker processes, with River.
//
// Each tournament has a River queue, in which a job is a group of chunks. One of
// its workers at a time is the feeder: it holds the dispatcher, keeps a window of
// jobs queued, and finishes the tournament. Only the stored chunks are the
// truth. A job may be played twice, since a chunk is stored once, or be lost,
// since the feeder looks for what is missing when the queue has run dry.
package remote

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/results"
)

// edition changes with any release that would play a job differently, or could
// not read it. A worker joins only the tournaments of its own edition.
const edition = 2

// queues are those of all the tournaments in a PostgreSQL database: River's tables, beside the results.
type queues struct {
	db    *results.DB
	store *store.Store

	client      *river.Client[pgx.Tx] // inserts and removes jobs, and works none
	sharedRiver bool                  // River's tables are another program's
}

// watching gives queues that can only be read.
func watching(db *results.DB) *queues {
	return &queues{db: db, store: store.Of(db)}
}

// pause waits, and reports whether the context is still live.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// forCleanup gives a context for tidying up after another has ended.
func forCleanup(ctx context.Context) (context.Context, func()) {
	return context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
}
