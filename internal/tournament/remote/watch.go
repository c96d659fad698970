package remote

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/results"
)

// Watch waits until workers have finished a tournament that is [Awaited], and writes nothing to
// the database. It tells of disqualifications, and of whatever holds the work up.
func Watch(ctx context.Context, db *results.DB, id int64, notice func(string), progress func(played, planned int64)) error {
	q := watching(db)
	plan, err := q.store.Tournaments.Plan(ctx, record.TournamentID(id))
	if err != nil {
		return err
	}
	w := &watcher{queues: q, plan: plan, notice: notice, progress: progress}
	return w.watch(ctx)
}

type watcher struct {
	*queues
	plan     *record.Plan
	notice   func(string)
	progress func(played, planned int64)
	// finisher, unless it is nil, ends a tournament that has nothing left to play
	// and no worker to do that, and ends any at the last call.
	finisher *feeder
	lastCall <-chan time.Time

	told     []record.Entrant
	listed   time.Time               // when the workers last were
	holdUp   string                  // as last told
	refusals map[record.Refusal]bool // those told
}

func (w *watcher) watch(ctx context.Context) error {
	w.told = w.plan.Entrants
	w.refusals = map[record.Refusal]bool{}
	away := false
	began := time.Now()
	for {
		finished, err := w.look(ctx)
		switch {
		case finished, errors.Is(err, results.ErrNotFound):
			return err
		case err != nil && !away && ctx.Err() == nil:
			w.notice(err.Error() + "\nstill trying")
		}
		away = err != nil
		// The end is noticed within a small share of the run's length.
		interval := max(time.Since(began)/100, 25*time.Millisecond)
		select {
		case <-time.After(min(interval, time.Second)):
		case <-w.lastCall:
			if err := w.finisher.FinishEarly(ctx); err != nil {
				return err
			}
			_ = w.finisher.jobs.clear(ctx) // workers sweep too as they leave
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (w *watcher) look(ctx context.Context) (finished bool, err error) {
	summary, err := w.db.Summary(ctx, int64(w.plan.ID))
	if errors.Is(err, results.ErrNotFound) {
		return false, deleted(w.plan.ID)
	} else if err != nil {
		return false, err
	}
	w.progress(summary.Matches, summary.PlannedMatches)
	if summary.Status == results.Finished {
		return true, w.tellEntrants(ctx)
	}
	if time.Since(w.listed) < time.Second {
		return false, nil
	}
	w.listed = time.Now()
	workers, err := w.store.Workers.List(ctx, w.plan.ID)
	if err != nil {
		return false, err
	}
	if w.finisher != nil && summary.Matches >= summary.PlannedMatches && slotsOf(workers) == 0 {
		return false, w.finisher.finish(ctx)
	}
	if err := w.tellEntrants(ctx); err != nil {
		return false, err
	}
	queuedAs, err := w.store.Queues.Edition(ctx, w.plan.ID)
	if err != nil || summary.Matches >= summary.PlannedMatches {
		return false, err
	}
	// A queue goes when its tournament ends, so there are other signs that it was opened.
	botsStored := queuedAs != 0 || w.finisher != nil || summary.Matches > 0
	w.tellWorkers(workers, botsStored)
	return false, nil
}

// deleted is the error of a tournament that was cancelled.
type deleted record.TournamentID

func (id deleted) Error() string { return fmt.Sprintf("tournament %d has been deleted", int64(id)) }
func (deleted) Unwrap() error    { return results.ErrNotFound }

func (w *watcher) tellEntrants(ctx context.Context) error {
	status, err := w.store.Tournaments.Status(ctx, w.plan.ID)
	if err == nil {
		tournament.Announce(w.told, status.Entrants, w.notice)
		w.told = status.Entrants
	}
	return err
}

func (w *watcher) tellWorkers(workers []record.Worker, botsStored bool) {
	var culprit string
	for _, worker := range workers {
		why := worker.Refusal
		if why.Bot != "" && w.isOut(why.Bot) {
			return // that worker is about to join
		}
		if why.Reason != "" && !w.refusals[why] {
			w.refusals[why] = true
			w.notice(fmt.Sprintf("worker %s leaves tournament %d to others: %s", worker.Name, w.plan.ID, why.Reason))
		}
		if why.Bot != "" {
			culprit = why.Bot
		}
	}
	var holdUp string
	switch {
	case !botsStored:
		holdUp = fmt.Sprintf("the bots of tournament %d are not all stored yet; if its run has ended, store them with: dicearena resume %[1]d%s", w.plan.ID, w.store.DBFlag())
	case len(workers) == 0:
		holdUp = fmt.Sprintf("no worker is alive, so tournament %d waits; start one with: dicearena worker%s", w.plan.ID, w.store.DBFlag())
	case slotsOf(workers) == 0:
		holdUp = fmt.Sprintf("no worker can play tournament %d, so it waits for one that can", w.plan.ID)
		if culprit != "" {
			holdUp += "\nthe obstacle is " + culprit + "; " + tournament.DropHint(w.store, w.plan.ID, culprit)
		}
	}
	switch holdUp {
	case w.holdUp:
	case "":
		w.notice("a worker has joined")
	default:
		w.notice(holdUp)
	}
	w.holdUp = holdUp
}

func (w *watcher) isOut(bot string) bool {
	for _, e := range w.told {
		if e.Name == bot {
			return e.Disqualified != nil
		}
	}
	return false
}
