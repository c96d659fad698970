package remote

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/results"
)

// takePart plays a tournament's jobs until the context ends or this machine
// fails. The suspect, unless it is noBot, is the entrant to try first.
func (w *worker) takePart(ctx context.Context, id record.TournamentID, suspect int) error {
	if err := w.awaitQueue(ctx, id); err != nil {
		return err
	}
	leave, err := acquire(ctx, w.joined)
	if err != nil {
		return err
	}
	defer leave()
	plan, err := w.store.Tournaments.Plan(ctx, id)
	if err != nil || plan.Finished {
		return err
	}
	t, err := tournament.Load(w.host, plan)
	if err != nil {
		return &refusal{bot: noBot, err: err}
	}
	defer t.Release()
	defer t.SaveAnswers()
	if err := w.readyAll(ctx, t, suspect); err != nil {
		return err
	}
	if err := w.store.Workers.Join(ctx, id, w.name); err != nil {
		return err
	}
	return newParticipant(w, t).run(ctx)
}

// awaitQueue waits until a tournament's bots are all stored.
func (w *worker) awaitQueue(ctx context.Context, id record.TournamentID) error {
	for wait := tick / 10; ; wait = min(wait+wait/2, 2*time.Second) {
		queuedAs, err := w.store.Queues.Edition(ctx, id)
		switch {
		case err != nil || queuedAs == edition:
			return err
		case queuedAs != 0:
			const mismatch = "it was queued by an incompatible release of dicearena (its jobs are of edition %d, and this release plays edition %d)"
			return &refusal{bot: noBot, err: fmt.Errorf(mismatch, queuedAs, edition)}
		}
		pause(ctx, wait)
	}
}

// readyAll makes every bot that still plays ready, before any job is taken. So
// a worker never takes a job only to give it back, and never blames a bot for
// what its own machine lacks.
func (w *worker) readyAll(ctx context.Context, t *tournament.Tournament, suspect int) error {
	if suspect != noBot {
		if err := w.ready(ctx, t, suspect); err != nil {
			return err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cap(w.slots))
	for bot := range t.Plan.Entrants {
		if bot != suspect {
			group.Go(func() error { return w.ready(ctx, t, bot) })
		}
	}
	return group.Wait()
}

// ready fetches and builds a bot, and sees it start.
func (w *worker) ready(ctx context.Context, t *tournament.Tournament, bot int) (err error) {
	e := t.Plan.Entrants[bot]
	if e.Disqualified != nil || ctx.Err() != nil {
		return ctx.Err()
	}
	w.fetching.Lock()
	t.Entrants[bot], err = w.fetch(ctx, e)
	w.fetching.Unlock()
	if err == nil {
		err = t.Build(ctx, bot)
	}
	if err == nil {
		err = t.Bots[bot].Start(ctx)
	}
	if err == nil {
		err = t.ReopenAnswers(ctx, w.store, bot)
	}
	if err == nil || ctx.Err() != nil {
		return err
	}
	return cannotRun(t.Plan, bot, err)
}

func cannotRun(plan *record.Plan, bot int, err error) *refusal {
	name := plan.Entrants[bot].Name
	if why := tournament.Blame(err); why != nil {
		err = errors.New(why.Detail)
	}
	return &refusal{bot, name, fmt.Errorf("it cannot run %s: %w", name, err)}
}

// fetch takes a bot from the database, and checks it against its version.
func (q *queues) fetch(ctx context.Context, e record.Entrant) (manifest.Manifest, error) {
	packed, missing := q.store.Bots.Get(ctx, e.Version)
	if missing != nil && !errors.Is(missing, results.ErrNotFound) {
		return manifest.Manifest{}, missing
	}
	// A built-in has no files to store.
	unpacked, err := manifest.Unpack(e.Name, e.Version, e.Origin, packed)
	if err != nil && missing != nil && tournament.Blame(err) == nil {
		err = missing
	}
	return unpacked.AsEntry(), err
}
