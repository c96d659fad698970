package tournament

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/dicearena/dicearena/internal/bot/answers"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament/batch"
)

// A Worker plays a tournament's jobs on one goroutine.
type Worker struct {
	t      *Tournament
	st     *store.Store
	engine *batch.Engine

	batches atomic.Int64 // answered so far
}

// NewWorker gives a worker for the bots that are ready.
func (t *Tournament) NewWorker(st *store.Store) *Worker {
	return &Worker{t: t, st: st, engine: batch.New(t.Rules)}
}

// A player is an entrant for the length of one job.
type player struct {
	bot     int
	copy    *host.Copy
	strikes *host.Strikes  // nil if it may have any number
	table   *answers.Table // nil if it plays live
	asker   batch.Answerer

	took   time.Duration
	struck bool
}

// Play plays a job, and gives its chunks unless the report says that it was given
// up. The error is a *process.Disqualified for a bot that no longer starts, the
// context's, or a failure of this machine.
func (w *Worker) Play(ctx context.Context, job Job) ([]record.Chunk, Report, error) {
	chunks, players := w.seat(job)
	core := process.TakeCore(w.t.Host.Limits.Workers)
	defer core.Leave()
	for _, p := range players {
		p.copy.Core = core
		defer p.copy.Return()
	}
	for _, p := range players {
		if p.table == nil {
			if err := p.copy.Start(ctx); err != nil {
				return nil, Report{}, err
			}
		}
	}
	last, err := w.askAhead(ctx, job.Ahead, players)
	limited := ctx
	if !job.isSingleSet() {
		var stop func()
		limited, stop = w.limit(ctx, players)
		defer stop()
	}
	if err == nil {
		last, err = w.ask(limited, chunks, players)
	}
	report := Report{Took: map[int]time.Duration{}}
	for _, p := range players {
		report.Took[p.bot] = p.took
		if p.struck {
			report.Struck = append(report.Struck, p.bot)
		}
		if err != nil {
			p.copy.End() // it has seen dice that will be played again
		}
	}
	if err == nil {
		return w.results(players), report, nil
	}
	report.GivenUp = &last.bot
	out, isOut := errors.AsType[*process.Disqualified](err)
	dependent, isDependent := errors.AsType[*answers.Dependent](err)
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case isDependent:
		err = w.playLive(ctx, last, dependent.Why)
	case isOut && out.Reason != process.Start:
		err = nil
	case limited.Err() != nil:
		report.GivenUp = &slices.MaxFunc(players, func(a, b *player) int { return int(a.took - b.took) }).bot
		err = nil
	}
	return nil, report, err
}

// seat borrows a process for each of a job's entrants.
func (w *Worker) seat(job Job) ([]batch.Chunk, []*player) {
	t := w.t
	plan := w.t.Plan
	chunks := make([]batch.Chunk, len(job.Chunks))
	players := map[int]*player{}
	for i, key := range job.Chunks {
		bots := plan.BotsAt(key.Table)
		chunks[i] = batch.Chunk{
			Key: key, Dice: match.NewDice(plan.TableSeed(bots), t.Rules, plan.Names(bots)), Entrants: bots,
			FirstMatch: plan.FirstMatch(key.Table), Replays: plan.Replays,
		}
		for _, bot := range bots {
			if players[bot] == nil {
				p := &player{bot: bot, table: t.answers[bot].Load()}
				if !job.isSingleSet() {
					p.strikes = host.Allow(job.Strikes[bot])
				}
				p.copy = t.Bots[bot].Borrow(p.strikes)
				p.asker = p.copy
				if p.table != nil {
					p.asker = p.table.Through(p.copy)
				}
				players[bot] = p
			}
			chunks[i].Bots = append(chunks[i].Bots, players[bot].asker)
		}
	}
	return chunks, slices.Collect(maps.Values(players))
}

// askAhead fills tables of answers for about the time of a job, or gives the player whose error stopped it.
func (w *Worker) askAhead(ctx context.Context, ahead *Ahead, players []*player) (*player, error) {
	began := time.Now()
	decisions := decisionsPerSet(w.t.Rules) * float64(w.t.Host.Limits.Workers)
	for _, p := range players {
		if asker, ok := p.asker.(*answers.Asker); ok && ahead != nil && time.Since(began).Seconds() < usualJob {
			if err := asker.AskAhead(ctx, decisions*float64(ahead.Sets[p.bot]), ahead.Allowed); err != nil {
				return p, err
			}
		}
	}
	return nil, nil
}

// ask steps the matches to their end, or gives the player whose error stopped them.
func (w *Worker) ask(ctx context.Context, chunks []batch.Chunk, players []*player) (*player, error) {
	w.engine.Deal(chunks)
	for {
		asker, views := w.engine.Next()
		if views == nil {
			return nil, nil
		}
		p := players[slices.IndexFunc(players, func(p *player) bool { return p.asker == asker })]
		began := time.Now()
		err := asker.Ask(ctx, views)
		w.batches.Add(1)
		p.took += time.Since(began)
		p.struck = p.struck || len(views.Strikes) > 0
		if p.table == nil {
			w.t.asked.Add(int64(views.Len()))
		}
		if err != nil {
			return p, err
		}
	}
}

func (w *Worker) results(players []*player) []record.Chunk {
	chunks := w.engine.Results()
	for _, p := range players {
		if p.table == nil {
			continue
		}
		for i := range chunks {
			if c := &chunks[i]; slices.Contains(c.Bots, p.bot) {
				c.Tabulated = append(c.Tabulated, p.bot)
			}
		}
	}
	chunks[0].Asked = w.t.asked.Swap(0)
	return chunks
}

// playLive ends the tabulation of a bot. The store forgets its tables, and the dispatcher then finds them missing.
func (w *Worker) playLive(ctx context.Context, p *player, why string) error {
	if err := w.st.Entrants.PlayLive(ctx, w.t.Plan.ID, p.bot, why); err != nil {
		return err
	}
	w.t.answers[p.bot].Store(nil)
	_ = p.table.Save() // without it, the next tournament finds the same out again
	return nil
}

// limit gives a context that ends when the bots have taken far longer than a
// job should. Time lost to strikes is no reason, since a smaller job would meet them
// again. Neither are the many quick batches of long matches, which it would send too.
func (w *Worker) limit(ctx context.Context, players []*player) (context.Context, func()) {
	crowd := max(1, w.t.Host.Limits.Workers/runtime.NumCPU())
	patience := time.Duration(crowd) * (3*time.Second + 2*players[0].copy.Spec.Limits.MoveTime)
	for _, p := range players {
		patience += 2 * p.copy.Spec.WarmUp()
	}
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		w.waitWhileExcused(ctx, patience, players)
	}()
	return ctx, cancel
}

// waitWhileExcused returns after the first period that has neither a strike nor quick batches.
func (w *Worker) waitWhileExcused(ctx context.Context, period time.Duration, players []*player) {
	for {
		strikes := strikesOf(players)
		batches := w.batches.Load()
		select {
		case <-ctx.Done():
			return
		case <-time.After(period):
		}
		quick := time.Duration(w.batches.Load()-batches)*time.Millisecond > period
		if !quick && strikesOf(players) == strikes {
			return
		}
	}
}

func strikesOf(players []*player) (count int64) {
	for _, p := range players {
		count += p.strikes.Count.Load()
	}
	return count
}
