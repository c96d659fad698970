package remote

import (
	"context"
	"fmt"

	"github.com/dicearena/dicearena/internal/bot/source"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/results"
)

// Run plans a tournament, hands it to the workers and waits for its result. If
// it fails after the plan is stored, the result has only its ID, and is marked
// as remote if the workers go on with it.
func Run(ctx context.Context, db *results.DB, lineup *tournament.Lineup) (results.Tournament, error) {
	q, err := open(ctx, db)
	if err != nil {
		return results.Tournament{}, err
	}
	workers, err := q.store.Workers(ctx, 0)
	if err != nil {
		return results.Tournament{}, err
	}
	if err := lineup.Create(ctx, q.store, max(1, slotsOf(workers))); err != nil {
		return lineup.Unfinished(), err
	}
	if err := q.submit(ctx, lineup); err != nil {
		return lineup.Unfinished(), err
	}
	lineup.Host.Notice(fmt.Sprintf("tournament %d is queued for workers, and goes on if you close this", lineup.Plan.ID))
	return q.await(ctx, lineup)
}

// Awaited gives the ID of a tournament, or with 0 of the latest unfinished one,
// if it waits for workers, and otherwise 0.
func Awaited(ctx context.Context, db *results.DB, id int64) (int64, error) {
	q := watching(db)
	if !q.store.IsPostgres() {
		return 0, nil // no worker reaches a copy in a file
	}
	plan, err := q.store.Plan(ctx, id)
	if err != nil || !plan.Remote || plan.Finished {
		return 0, err
	}
	return plan.ID, nil
}

// Resume waits for the result of a remote tournament. If its run ended before it
// had stored every bot, Resume does that.
func Resume(ctx context.Context, db *results.DB, lineup *tournament.Lineup) (results.Tournament, error) {
	q, err := open(ctx, db)
	if err != nil {
		return results.Tournament{}, err
	}
	open, err := q.store.Edition(ctx, lineup.Plan.ID)
	if err == nil && open == 0 && !lineup.Plan.Finished {
		if err = q.restock(ctx, lineup); err == nil {
			err = q.submit(ctx, lineup)
		}
	}
	if err != nil {
		return results.Tournament{}, err
	}
	return q.await(ctx, lineup)
}

// restock finds the bots of a stored plan: in the database, or else on this machine.
func (q *Queue) restock(ctx context.Context, lineup *tournament.Lineup) (err error) {
	for bot, e := range lineup.Plan.Entrants {
		if e.Disqualified != nil {
			continue
		}
		if lineup.Entrants[bot], err = q.fetch(ctx, e); err != nil && ctx.Err() == nil {
			lineup.Entrants[bot], err = source.Reopen(e.Name, e.Version, e.Origin)
		}
		if err != nil {
			return fmt.Errorf("%w\n%s", err, tournament.DropHint(q.store, lineup.Plan.ID, e.Name))
		}
	}
	return nil
}

// submit stores the bots and the first jobs, and lets the workers in.
func (q *Queue) submit(ctx context.Context, lineup *tournament.Lineup) error {
	plan := lineup.Plan
	for bot, e := range lineup.Entrants {
		if e.Builtin || plan.Entrants[bot].Disqualified != nil {
			continue
		}
		packed, err := e.Pack()
		if err != nil {
			return err
		}
		if err := q.store.PutBot(ctx, plan.ID, e.Version, packed); err != nil {
			return err
		}
	}
	// The first jobs only save time: should they fail, the feeder queues them.
	if f, err := q.newFeeder(ctx, lineup); err == nil {
		_, _ = f.enqueue(ctx, window(0))
		f.close()
	}
	return q.store.OpenQueue(ctx, plan.ID, edition)
}

func (q *Queue) await(ctx context.Context, lineup *tournament.Lineup) (results.Tournament, error) {
	w := &watcher{Queue: q, plan: lineup.Plan, notice: lineup.Host.Notice, progress: lineup.Host.Progress, mayFinish: true}
	if err := w.watch(ctx); err != nil {
		return results.Tournament{Summary: results.Summary{ID: lineup.Plan.ID, Remote: true}}, err
	}
	return lineup.Result(ctx, q.db)
}
