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

// A participant is a worker at one tournament.
type participant struct {
	*worker
	tournament *tournament.Tournament
	plan       *record.Plan // as it was on joining
	quit       context.CancelCauseFunc

	term   atomic.Int64 // as the feeder, or 0
	played atomic.Int64 // matches

	mu       sync.Mutex
	left     bool             // no more play begins
	entrants []record.Entrant // as last read
	playing  map[*takenJob]bool
	idle     []*tournament.Worker
	players  sync.WaitGroup // those that are not idle
}

func newParticipant(w *worker, t *tournament.Tournament) *participant {
	return &participant{worker: w, tournament: t, plan: t.Plan, entrants: t.Plan.Entrants, playing: map[*takenJob]bool{}}
}

// run works until the context ends or a job meets a refusal.
func (p *participant) run(ctx context.Context) error {
	ctx, p.quit = context.WithCancelCause(ctx)
	defer p.quit(nil)
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(p.work))
	own := map[string]river.QueueConfig{QueueName(p.plan.ID): {MaxWorkers: cap(p.slots)}}
	client, err := p.newClient(river.Config{Workers: workers, Queues: own})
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

	tidy, cancel := forCleanup(ctx)
	defer cancel()
	p.report(tidy, p.store.Queues.Resign(tidy, p.plan.ID, p.name))
	p.report(tidy, p.sweep(tidy))
	p.logf("tournament %d: left after playing %d matches", p.plan.ID, p.played.Load())
	return context.Cause(ctx)
}

// keepUp learns who is disqualified, and whether this worker is the feeder.
func (p *participant) keepUp(ctx context.Context) {
	term, err := p.store.Queues.Claim(ctx, p.plan.ID, p.name, 5*p.beatEvery())
	p.term.Store(term)
	if err == nil {
		err = p.review(ctx)
	}
	p.report(ctx, err)
}

// review calls off the play of bots that are disqualified.
func (p *participant) review(ctx context.Context) error {
	status, err := p.store.Tournaments.Status(ctx, p.plan.ID)
	if err != nil {
		return err
	}
	p.tournament.Follow(status)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.entrants = status.Entrants
	for job := range p.playing {
		if slices.ContainsFunc(job.Chunks, p.isVoid) {
			job.cancel()
		}
	}
	return nil
}

// isVoid reports whether a chunk's table no longer counts. The participant must be locked.
func (p *participant) isVoid(chunk record.Key) bool {
	return slices.ContainsFunc(p.plan.BotsAt(chunk.Table), func(bot int) bool { return p.entrants[bot].Disqualified != nil })
}

// feed serves as the feeder whenever this worker has the claim.
func (p *participant) feed(ctx context.Context) {
	for ctx.Err() == nil {
		term := p.term.Load()
		if term != 0 {
			if err := p.feedFor(ctx, term); err != nil {
				p.report(ctx, err)
				pause(ctx, p.beatEvery())
			}
		}
		pause(ctx, tick)
	}
}

// feedFor feeds until the term ends.
func (p *participant) feedFor(ctx context.Context, term int64) error {
	// The feeder alone keeps the tournament's playing time, so that it is counted once.
	clock := time.Now()
	keepTime := func() error {
		elapsed := min(time.Since(clock), p.silence)
		clock = time.Now()
		return p.store.Chunks.Save(ctx, p.plan, nil, elapsed)
	}
	slots, err := p.countSlots(ctx)
	if err != nil {
		return err
	}
	f := p.newFeeder(p.tournament, slots, func(text string) { p.logf("tournament %d: %s", p.plan.ID, text) })
	if err := f.load(ctx); err != nil {
		return err
	}
	for p.term.Load() == term {
		left, err := p.store.Queues.MatchesLeft(ctx, p.plan.ID)
		if err != nil {
			return err
		}
		if left <= 0 {
			if err := keepTime(); err != nil {
				return err
			}
			err := f.finish(ctx)
			if err == nil {
				return p.conclude(ctx)
			}
			if !errors.Is(err, record.ErrIncomplete) {
				return err
			}
		}
		if time.Since(clock) > p.beatEvery() {
			if err := keepTime(); err != nil {
				return err
			}
			slots, err = p.checkWorkers(ctx, f)
			if err != nil {
				return err
			}
		}
		if err := f.topUp(ctx, slots); err != nil {
			return err
		}
		pause(ctx, tick)
	}
	return nil
}

// checkWorkers takes back the jobs of silent workers, and counts the slots of the others.
func (p *participant) checkWorkers(ctx context.Context, f *feeder) (slots int, err error) {
	lost, err := f.reclaim(ctx, p.silence)
	if err != nil {
		return 0, err
	}
	if lost > 0 {
		p.logf("tournament %d: %d job(s) queued again, after %v without word from their worker", p.plan.ID, lost, p.silence)
	}
	return p.countSlots(ctx)
}

func (p *participant) countSlots(ctx context.Context) (int, error) {
	workers, err := p.store.Workers.List(ctx, p.plan.ID)
	return slotsOf(workers), err
}

// conclude says that the tournament is finished, and waits to be dismissed.
func (p *participant) conclude(ctx context.Context) error {
	p.logf("tournament %d: finished", p.plan.ID)
	select {
	case p.ended <- struct{}{}:
	default:
	}
	<-ctx.Done()
	return nil
}
