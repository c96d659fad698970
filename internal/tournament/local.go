package tournament

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

// Play computes and plays on this machine what a stored tournament still needs, and finishes
// it. However it returns, finished chunks are saved if they can be, and no bot is left thinking.
func (t *Tournament) Play(ctx context.Context, st *store.Store) error {
	leave, err := st.Tournaments.MarkRunning(ctx, t.Plan.ID)
	if err != nil {
		return err
	}
	defer leave()
	defer t.SaveAnswers()
	workers := t.Host.Limits.Workers
	if err := t.Compute(ctx, st, workers); err != nil {
		return err
	}
	if t.HasOnlyExactTables() {
		// Meanwhile another process may have found that a bot must play live.
		if err := st.Tournaments.Finish(ctx, t.Plan.ID); !errors.Is(err, record.ErrIncomplete) {
			return err
		}
	}
	l := &local{
		Dispatcher: t.NewDispatcher(st, workers, t.Host.Notice), saver: newSaver(st, t.Plan),
		todo: make(chan *handedOut, workers), done: make(chan *handedOut, 2*workers),
	}
	l.flush = l.saver.flush
	group, ctx := errgroup.WithContext(ctx)
	for range workers {
		group.Go(func() error {
			worker := t.NewWorker(st)
			for h := range l.todo {
				h.err = h.ctx.Err()
				if h.err == nil {
					h.chunks, h.report, h.err = worker.Play(h.ctx, h.job)
				}
				l.done <- h
			}
			return nil
		})
	}
	group.Go(func() error { return l.saver.run(ctx) })
	group.Go(func() error {
		defer l.saver.close()
		defer close(l.todo)
		return l.run(ctx)
	})
	return group.Wait()
}

// A handedOut is a job on its way to a worker and back.
type handedOut struct {
	job    Job
	ctx    context.Context
	cancel func()

	chunks []record.Chunk
	report Report
	err    error
}

// local carries a dispatcher's jobs to this machine's workers, and their chunks to the saver.
type local struct {
	*Dispatcher
	saver      *saver
	inOrder    *inOrder // only with a deadline
	todo, done chan *handedOut
	away       []*handedOut
	phase      phase
}

// A phase is how near a tournament is to its deadline.
type phase uint8

const (
	playing   phase = iota
	finishing       // the deadline has come, and the last jobs are under way
	over            // their time has passed too
)

func (l *local) run(ctx context.Context) error {
	lastCall := l.t.LastCall()
	for {
		if err := l.Load(ctx, nil); err != nil {
			return err
		}
		if lastCall != nil {
			_, played, _, err := l.st.Chunks.Played(ctx, l.t.Plan)
			if err != nil {
				return err
			}
			l.inOrder = &inOrder{played: played}
		}
		if err := l.playAll(ctx, lastCall); err != nil {
			return err
		}
		if l.phase != playing {
			return l.FinishEarly(ctx)
		}
		// The store leaves out a chunk that overlaps another process's, or whose bot has since had to play live.
		if err := l.Finish(ctx); !errors.Is(err, record.ErrIncomplete) {
			return err
		}
	}
}

// playAll returns when there is no job left to hand out or to wait for.
func (l *local) playAll(ctx context.Context, clock <-chan time.Time) error {
	ticker := time.NewTicker(reviewEvery / 2)
	defer ticker.Stop()
	for {
		l.t.Host.Progress(min(l.played, l.planned), l.planned)
		l.handOut(ctx)
		if len(l.away) == 0 {
			return ctx.Err()
		}
		select {
		case h := <-l.done:
			if err := l.receive(ctx, h); err != nil {
				return err
			}
		case <-clock:
			clock = l.nextPhase()
		case <-ticker.C:
		}
		if ctx.Err() != nil {
			continue // the jobs that have ended are still saved
		}
		changed, err := l.Review(ctx)
		if err != nil {
			return err
		}
		if changed {
			l.callBack(func(h *handedOut) bool { return !l.wants(h.job) })
		}
	}
}

// nextPhase gives the clock for the one after it, if there is one.
func (l *local) nextPhase() <-chan time.Time {
	if l.phase == playing {
		l.phase = finishing
		return time.After(lastJobs)
	}
	l.phase = over
	l.callBack(func(*handedOut) bool { return true })
	return nil
}

// mayBegin reports whether there is time for another job. After the deadline
// only the opening goes on, so that every bot is rated.
func (l *local) mayBegin() bool {
	return l.phase == playing || l.phase == finishing && len(l.schedule.opening) > 0
}

// handOut keeps one job waiting, so that a worker never waits for the next.
func (l *local) handOut(ctx context.Context) {
	for len(l.away) <= cap(l.todo) && ctx.Err() == nil && l.mayBegin() {
		job, ok := l.Next()
		if !ok {
			return
		}
		h := &handedOut{job: job}
		h.ctx, h.cancel = context.WithCancel(ctx)
		l.away = append(l.away, h)
		l.todo <- h
	}
}

func (l *local) callBack(chosen func(*handedOut) bool) {
	for _, h := range l.away {
		if chosen(h) {
			h.cancel()
		}
	}
}

func (l *local) receive(ctx context.Context, h *handedOut) error {
	calledBack := h.ctx.Err() != nil
	h.cancel()
	l.away = slices.DeleteFunc(l.away, func(other *handedOut) bool { return other == h })
	if h.err != nil {
		l.Return(h.job)
		return l.failed(ctx, h.err, calledBack)
	}
	l.Done(h.job, h.report)
	if bot := h.report.GivenUp; bot != nil {
		// Its other jobs are sized by the same wrong guess.
		l.callBack(func(other *handedOut) bool {
			return !other.job.isSingleSet() && other.job.Seats(&l.plan, func(seated int) bool { return seated == *bot })
		})
	}
	if l.inOrder != nil {
		h.chunks = l.inOrder.release(h.chunks)
	}
	for _, c := range h.chunks {
		if l.plan.Counts(c.Bots) {
			l.played += c.Sets * int64(l.plan.Players)
		}
	}
	l.saver.add(h.chunks)
	return nil
}

// failed takes the error of a job, and gives it back if the tournament cannot go on.
func (l *local) failed(ctx context.Context, err error, calledBack bool) error {
	if out, ok := errors.AsType[*process.Disqualified](err); ok {
		bot := l.t.BotOf(out.Spec)
		if !l.t.Bots[bot].Builtin {
			l.stale = true
			l.nextAll = time.Time{}
			return l.st.Entrants.Disqualify(ctx, l.plan.ID, bot, *Blame(out))
		}
	}
	if calledBack {
		return nil
	}
	return err
}
