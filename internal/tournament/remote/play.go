package remote

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament"
)

// A hold is a job that this worker has taken.
type hold struct {
	tasks  []tournament.Task
	cancel func() // calls off the play under way
}

// work is River's work function. A job never fails: it is done, given up as too
// large, or handed back.
func (p *post) work(ctx context.Context, taken *river.Job[job]) error {
	h := &hold{tasks: taken.Args.tasks(p.plan)}
	defer p.hold(h, taken.ID)()
	chunks, err := p.play(ctx, h)
	if overrun, ok := errors.AsType[*tournament.Overrun](err); ok {
		return river.RecordOutput(ctx, overrun)
	}
	if err == nil {
		err = p.save(ctx, chunks)
	}
	if err == nil {
		return nil
	}
	if errors.As(err, new(*refusal)) {
		p.quit(err)
	}
	p.report(ctx, err)
	pause(ctx, time.Second)
	return river.JobSnooze(0)
}

// hold has the worker's beats name a job, until it is released.
func (w *worker) hold(h *hold, id int64) (release func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.held[h] = id
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.held, h)
	}
}

// play plays those of a job's tasks that count, and starts again whenever a
// bot among them is disqualified.
func (p *post) play(ctx context.Context, h *hold) ([]record.Chunk, error) {
	release, err := acquire(ctx, p.slots)
	if err != nil {
		return nil, err
	}
	defer release()
	for {
		chunks, err := p.attempt(ctx, h)
		out, isOut := errors.AsType[*process.Disqualified](err)
		switch {
		case err == nil, ctx.Err() != nil, errors.As(err, new(*tournament.Overrun)):
			return chunks, err
		case errors.Is(err, context.Canceled):
		case !isOut:
			return nil, &refusal{bot: -1, err: err}
		case out.Reason == process.Start:
			// It has started here before, so something has happened to this machine.
			return nil, cannotRun(p.plan, p.lineup.BotOf(out.Spec), err)
		default:
			if err := p.disqualify(ctx, p.lineup.BotOf(out.Spec), *tournament.Blame(out)); err != nil {
				return nil, err
			}
		}
	}
}

func (p *post) attempt(ctx context.Context, h *hold) ([]record.Chunk, error) {
	ctx, h.cancel = context.WithCancel(ctx)
	defer h.cancel()
	player := p.lend(h)
	if player == nil {
		return nil, ctx.Err()
	}
	defer p.takeBack(h, player)
	return player.Play(ctx, h.tasks)
}

// lend drops a job's void tasks, and gives a player for the rest, or nil if
// there is nothing to play.
func (p *post) lend(h *hold) *tournament.Worker {
	p.mu.Lock()
	defer p.mu.Unlock()
	if h.tasks = slices.DeleteFunc(h.tasks, p.void); len(h.tasks) == 0 || p.left {
		return nil
	}
	p.playing[h] = true
	p.players.Add(1)
	last := len(p.idle) - 1
	if last < 0 {
		return p.lineup.NewWorker()
	}
	player := p.idle[last]
	p.idle = p.idle[:last]
	return player
}

func (p *post) takeBack(h *hold, player *tournament.Worker) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.playing, h)
	p.idle = append(p.idle, player)
	p.players.Done()
}

func (p *post) disqualify(ctx context.Context, bot int, why record.Disqualification) error {
	p.logf("tournament %d: %s", p.plan.ID, disqualified(p.plan, bot, why))
	if err := p.store.Disqualify(ctx, p.plan.ID, bot, why); err != nil {
		return err
	}
	return p.review(ctx)
}

// save stores chunks. Their strikes pass from this worker's count to the
// database's, where a chunk that is played twice counts once.
func (p *post) save(ctx context.Context, chunks []record.Chunk) error {
	if len(chunks) == 0 {
		return nil
	}
	struck := map[int]*host.Strikes{}
	var matches int64
	for _, chunk := range chunks {
		matches += chunk.Sets * int64(p.plan.Players)
		for i, bot := range chunk.Bots {
			if strikes := chunk.Tallies[i].Strikes; strikes > 0 {
				struck[bot] = p.lineup.Strikes[bot]
				struck[bot].Count.Add(-strikes)
			}
		}
	}
	for bot, strikes := range struck {
		if err := p.store.NoteStrike(ctx, p.plan.ID, bot, *tournament.Blame(strikes.Last.Load())); err != nil {
			return err
		}
	}
	if err := p.store.Save(ctx, p.plan, chunks, 0); err != nil {
		return err
	}
	if p.played.Add(matches); len(struck) == 0 {
		return nil
	}
	return p.review(ctx)
}
