package arena

import (
	"context"
	"errors"
	"time"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/internal/tournament/remote"
	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/results"
)

// ErrNoContest is wrapped by the error that comes with the results of a
// tournament in which none of the bots named remains, or too few for a table.
var ErrNoContest = tournament.ErrNoContest

// A Tournament is a checked setup whose bots have been read.
type Tournament struct {
	inner   *tournament.Tournament
	options Options
	reading time.Duration // how long New took
}

// New checks a setup and takes snapshots of its bots, so that later edits
// change nothing. It builds, plays and stores nothing.
func New(setup Setup, options Options) (*Tournament, error) {
	if setup.Remote && options.Log != "" {
		return nil, usage.Errorf("--log cannot be used with --remote, since the bots then run on the workers")
	}
	began := time.Now()
	h, err := host.Options(options).Open()
	if err != nil {
		return nil, err
	}
	if len(setup.Entries) > 0 {
		if err := h.AdmitEntries(); err != nil {
			return nil, err
		}
	}
	planned, err := setup.plan(h, options)
	if err != nil {
		return nil, err
	}
	return &Tournament{inner: planned, options: options, reading: time.Since(began)}, nil
}

// Run plays the tournament, once, and stores it. A bot's faults are results,
// not errors. If Run fails after it has begun to play, the result has only its
// ID, with which [Resume] can finish it.
func (t *Tournament) Run(ctx context.Context, db *results.DB) (results.Tournament, error) {
	if db == nil {
		return results.Tournament{}, store.ErrNilDB
	}
	if t.inner.Plan.ID != 0 {
		return results.Tournament{}, errors.New("the tournament has been run already")
	}
	defer t.inner.Host.Close()
	t.inner.Deadline = t.options.deadline(t.reading)
	t.inner.Surveyed = t.options.Surveyed
	if t.inner.Plan.Remote {
		return remote.Run(ctx, db, t.inner)
	}
	if err := t.inner.Create(ctx, store.Of(db), t.inner.Host.Limits.Workers); err != nil {
		return t.inner.Unfinished(), err
	}
	return finish(ctx, db, t.inner)
}

// Resume finishes an interrupted tournament, with the result that it would have
// had, or with ID 0 the latest one. It first withdraws the bots named in drop.
// The times and the memory limit default to the tournament's own. For one that
// workers play, Resume waits. The errors are those of [Tournament.Run].
func Resume(ctx context.Context, db *results.DB, id int64, drop []string, options Options) (results.Tournament, error) {
	if db == nil {
		return results.Tournament{}, store.ErrNilDB
	}
	deadline := options.deadline(0)
	awaited, err := remote.Awaited(ctx, db, id)
	if err != nil {
		return results.Tournament{}, err
	}
	if awaited != nil {
		id = int64(awaited.ID)
	}
	if awaited != nil && !awaited.AwaitsComputing() {
		options.Sandbox = "off" // no bot runs here, so there is nothing to refuse
	}
	h, err := host.Options(options).Open()
	if err != nil {
		return results.Tournament{}, err
	}
	defer h.Close()
	t, err := tournament.Resume(ctx, h, store.Of(db), record.TournamentID(id), drop)
	if err != nil {
		return results.Tournament{}, err
	}
	t.Deadline = deadline
	t.Surveyed = options.Surveyed
	if awaited != nil {
		return remote.Resume(ctx, db, t)
	}
	if t.Plan.Finished {
		return t.Result(ctx, db)
	}
	if err := t.Reopen(ctx, store.Of(db)); err != nil {
		return results.Tournament{}, err
	}
	return finish(ctx, db, t)
}

func finish(ctx context.Context, db *results.DB, t *tournament.Tournament) (results.Tournament, error) {
	if err := t.Play(ctx, store.Of(db)); err != nil {
		return t.Unfinished(), err
	}
	return t.Result(ctx, db)
}
