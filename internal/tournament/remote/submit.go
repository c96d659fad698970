package remote

import (
	"context"
	"fmt"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/results"
)

// Run plans a tournament, computes its exact tables here, hands the rest to the workers
// and waits for its result. If it fails after the plan is stored, the result has only its ID, and is marked
// as remote if the workers go on with it.
func Run(ctx context.Context, db *results.DB, t *tournament.Tournament) (results.Tournament, error) {
	q, err := open(ctx, db)
	if err != nil {
		return results.Tournament{}, err
	}
	if err := refuseUnvendored(ctx, t); err != nil {
		return results.Tournament{}, err
	}
	workers, err := q.store.Workers.List(ctx, 0)
	if err != nil {
		return results.Tournament{}, err
	}
	slots := max(1, slotsOf(workers))
	if err := t.Create(ctx, q.store, slots); err != nil {
		return t.Unfinished(), err
	}
	if err := t.Compute(ctx, q.store, slots); err != nil {
		return t.Unfinished(), err
	}
	if t.HasOnlyExactTables() {
		return q.finishComputed(ctx, t)
	}
	t.SaveAnswers()
	if err := q.submit(ctx, t); err != nil {
		return t.Unfinished(), err
	}
	t.Host.Notice(fmt.Sprintf("tournament %d is queued for workers, and goes on if you close this", t.Plan.ID))
	return q.await(ctx, t)
}

// refuseUnvendored refuses a bot that every worker would turn down, since each builds it as an entry.
func refuseUnvendored(ctx context.Context, t *tournament.Tournament) error {
	o := lang.Options{Notice: t.Host.Notice, Limits: t.Host.LimitsOr(t.Plan.PerBot)}
	for _, m := range t.Entrants {
		if m.LacksModules(ctx, o) {
			return usage.Errorf("no worker can build %s, since workers download no modules; "+
				"run go mod vendor in its folder, or play it here without --remote", m.Shown)
		}
	}
	return nil
}

func (q *queues) finishComputed(ctx context.Context, t *tournament.Tournament) (results.Tournament, error) {
	if err := q.store.Tournaments.Finish(ctx, t.Plan.ID); err != nil {
		return t.Unfinished(), err
	}
	return t.Result(ctx, q.db)
}

// Awaited gives the plan of a tournament, or with 0 of the latest unfinished one,
// if it waits for workers, and otherwise nil.
func Awaited(ctx context.Context, db *results.DB, id int64) (*record.Plan, error) {
	q := watching(db)
	if !q.store.IsPostgres() {
		return nil, nil // no worker reaches a copy in a file
	}
	plan, err := q.store.Tournaments.Plan(ctx, record.TournamentID(id))
	if err != nil || !plan.Remote || plan.Finished {
		return nil, err
	}
	return plan, nil
}

// Resume waits for the result of a remote tournament. If its run ended before it
// had computed its exact tables and stored every bot, Resume does that.
func Resume(ctx context.Context, db *results.DB, t *tournament.Tournament) (results.Tournament, error) {
	q, err := open(ctx, db)
	if err != nil {
		return results.Tournament{}, err
	}
	open, err := q.store.Queues.Edition(ctx, t.Plan.ID)
	if err != nil {
		return results.Tournament{}, err
	}
	if open != 0 || t.Plan.Finished {
		return q.await(ctx, t)
	}
	if err := q.restock(ctx, t); err != nil {
		return results.Tournament{}, err
	}
	if err := t.BuildAndCompute(ctx, q.store, leastSlots); err != nil {
		return results.Tournament{}, err
	}
	if t.HasOnlyExactTables() {
		return q.finishComputed(ctx, t)
	}
	if err := q.submit(ctx, t); err != nil {
		return results.Tournament{}, err
	}
	return q.await(ctx, t)
}

// restock finds the bots of a stored plan: in the database, or else on this machine.
func (q *queues) restock(ctx context.Context, t *tournament.Tournament) (err error) {
	for bot, e := range t.Plan.Entrants {
		if e.Disqualified != nil {
			continue
		}
		t.Entrants[bot], err = q.fetch(ctx, e)
		if err != nil && ctx.Err() == nil {
			t.Entrants[bot], err = intake.Reopen(e.Name, e.Version, e.Origin)
		}
		if err != nil {
			return fmt.Errorf("%w\n%s", err, tournament.DropHint(q.store, t.Plan.ID, e.Name))
		}
	}
	return nil
}

// submit stores the bots and the first jobs, and lets the workers in.
func (q *queues) submit(ctx context.Context, t *tournament.Tournament) error {
	plan := t.Plan
	for bot, e := range t.Entrants {
		if e.Builtin || plan.Entrants[bot].Disqualified != nil {
			continue
		}
		packed, err := e.Pack()
		if err != nil {
			return err
		}
		if err := q.store.Bots.Put(ctx, plan.ID, e.Version, packed); err != nil {
			return err
		}
	}
	// The first jobs only save time: should they fail, the feeder queues them.
	f := q.newFeeder(t, 0, t.Host.Notice)
	if err := f.load(ctx); err == nil {
		_ = f.fill(ctx, 0)
	}
	return q.store.Queues.Open(ctx, plan.ID, edition)
}

func (q *queues) await(ctx context.Context, t *tournament.Tournament) (results.Tournament, error) {
	w := &watcher{queues: q, plan: t.Plan, notice: t.Host.Notice, progress: t.Host.Progress, lastCall: t.LastCall()}
	w.finisher = q.newFeeder(t, 0, func(string) {})
	if err := w.watch(ctx); err != nil {
		return results.Tournament{Summary: results.Summary{ID: int64(t.Plan.ID), Remote: true}}, err
	}
	return t.Result(ctx, q.db)
}
