package remote

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"

	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament"
)

// handBackTime is how long a worker that leaves waits for the database to take its jobs back.
const handBackTime = 5 * time.Second

// A post is a worker's part in one tournament.
type post struct {
	*worker
	lineup *tournament.Lineup
	plan   *record.Plan // as it was on joining
	quit   context.CancelCauseFunc

	term   atomic.Int64 // as the feeder, or 0
	played atomic.Int64 // matches

	mu      sync.Mutex
	left    bool   // no more play begins
	out     []bool // by entrant
	playing map[*hold]bool
	idle    []*tournament.Worker
	players sync.WaitGroup // those that are not idle
}

func newPost(w *worker, lineup *tournament.Lineup) *post {
	p := &post{worker: w, lineup: lineup, plan: lineup.Plan, playing: map[*hold]bool{}}
	for _, e := range p.plan.Entrants {
		p.out = append(p.out, e.Disqualified != nil)
	}
	return p
}

// run works until the context ends or a job meets a refusal.
func (p *post) run(ctx context.Context) error {
	ctx, p.quit = context.WithCancelCause(ctx)
	defer p.quit(nil)
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(p.work))
	client, err := p.newClient(river.Config{
		ID: p.name, Workers: workers, Queues: map[string]river.QueueConfig{record.QueueName(p.plan.ID): {MaxWorkers: cap(p.slots)}},
	})
	if err != nil {
		return err
	}
	if err := client.Start(ctx); err != nil {
		return err
	}
	p.logf("tournament %d: joined", p.plan.ID)
	p.keepUp(ctx)
	var feeding sync.WaitGroup
	feeding.Go(func() { p.feed(ctx) })
	for pause(ctx, p.beatEvery()) {
		p.keepUp(ctx)
	}
	feeding.Wait()
	select {
	case <-client.Stopped():
	case <-p.store.Disconnected():
	case <-time.After(handBackTime):
	}
	p.mu.Lock()
	p.left = true
	p.mu.Unlock()
	p.players.Wait()

	tidy, cancel := parting(ctx)
	defer cancel()
	p.report(tidy, errors.Join(p.store.Resign(tidy, p.plan.ID, p.name), p.store.Sweep(tidy)))
	p.logf("tournament %d: left after playing %d matches", p.plan.ID, p.played.Load())
	return context.Cause(ctx)
}

// keepUp learns who is disqualified, and whether this worker is the feeder.
func (p *post) keepUp(ctx context.Context) {
	term, err := p.store.Claim(ctx, p.plan.ID, p.name, 5*p.beatEvery())
	p.term.Store(term)
	if err == nil {
		err = p.review(ctx)
	}
	p.report(ctx, err)
}

// review calls off the play of bots that are disqualified, on whichever worker.
func (p *post) review(ctx context.Context) error {
	out, err := p.judge(ctx, p.plan)
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, bot := range out {
		p.out[bot] = true
	}
	for h := range p.playing {
		if slices.ContainsFunc(h.tasks, p.void) {
			h.cancel()
		}
	}
	return err
}

// void reports whether a task's table no longer counts. The post must be locked.
func (p *post) void(task tournament.Task) bool {
	return slices.ContainsFunc(task.Bots, func(bot int) bool { return p.out[bot] })
}

// feed serves as the feeder whenever this worker has the claim.
func (p *post) feed(ctx context.Context) {
	for ok := true; ok; ok = pause(ctx, tick) {
		term := p.term.Load()
		if term == 0 {
			continue
		}
		if err := p.feedFor(ctx, term); err != nil {
			p.report(ctx, err)
			pause(ctx, p.beatEvery())
		}
	}
}

// feedFor feeds from one schedule, until the term ends or the queue runs dry.
func (p *post) feedFor(ctx context.Context, term int64) error {
	// The feeder alone keeps the tournament's playing time, so that it is counted once.
	clock := time.Now()
	keepTime := func(ctx context.Context) error {
		elapsed := min(time.Since(clock), p.silence)
		clock = time.Now()
		return p.store.Save(ctx, p.plan, nil, elapsed)
	}
	f, err := p.newFeeder(ctx, p.lineup)
	if err != nil {
		return err
	}
	defer f.close()
	slots := cap(p.slots)
	for more := true; more && p.term.Load() == term; {
		backlog, err := p.store.Backlog(ctx, p.plan.ID)
		if err != nil {
			return err
		}
		if backlog.Matches <= 0 {
			if err := keepTime(ctx); err != nil {
				return err
			}
			return p.conclude(ctx)
		}
		if time.Since(clock) > p.beatEvery() {
			if err := keepTime(ctx); err != nil {
				return err
			}
			if slots, err = p.muster(ctx); err != nil {
				return err
			}
		}
		p.mu.Lock()
		f.schedule.Exclude(p.out)
		p.mu.Unlock()
		if more, err = f.topUp(ctx, backlog, slots); err != nil {
			return err
		}
		pause(ctx, tick)
	}
	return nil
}

// muster takes back the jobs of silent workers, and counts the slots of the others.
func (p *post) muster(ctx context.Context) (slots int, err error) {
	rescued, err := p.store.Rescue(ctx, p.plan.ID, p.silence)
	if err != nil {
		return 0, err
	}
	if rescued > 0 {
		p.logf("tournament %d: %d job(s) queued again, after %v without word from their worker", p.plan.ID, rescued, p.silence)
	}
	workers, err := p.store.Workers(ctx, p.plan.ID)
	return slotsOf(workers), err
}

// conclude finishes the tournament, and waits to be dismissed.
func (p *post) conclude(ctx context.Context) error {
	if err := p.finish(ctx, p.plan); err != nil {
		return err
	}
	p.logf("tournament %d: finished", p.plan.ID)
	select {
	case p.ended <- struct{}{}:
	default:
	}
	<-ctx.Done()
	return nil
}
