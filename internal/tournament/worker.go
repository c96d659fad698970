package tournament

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament/batch"
)

// A Task is a chunk to play, with the entrants at its table.
type Task struct {
	record.Key
	Bots []int
}

// An Overrun is the error of tasks that ran far over their time and were given up.
type Overrun struct {
	Bot int // the entrant that was thinking
}

func (o *Overrun) Error() string { return fmt.Sprintf("a chunk ran over its time with bot %d", o.Bot) }

// A Worker plays a lineup's tasks on one goroutine. It keeps the processes of
// the bots that it has used last, and must be closed.
type Worker struct {
	lineup *Lineup
	engine *batch.Engine
	pool   []*process.Bot // the least recently used first
}

// NewWorker gives a worker for the bots that are ready.
func (l *Lineup) NewWorker() *Worker { return &Worker{lineup: l, engine: batch.New(l.Rules)} }

// poolSize is how many processes a worker keeps. More would save starts, at the
// cost of memory and of three open files each.
func (l *Lineup) poolSize() int { return max(l.Plan.Players, min(14, 200/l.host.Limits.Workers)) }

// Close ends the worker's bots.
func (w *Worker) Close() { w.evict(0) }

func (w *Worker) evict(keep int) {
	for ; len(w.pool) > keep; w.pool = w.pool[1:] {
		w.pool[0].Close()
	}
}

func (w *Worker) use(spec *process.Spec) *process.Bot {
	bot := spec.New()
	if i := slices.IndexFunc(w.pool, func(b *process.Bot) bool { return b.Spec == spec }); i >= 0 {
		bot = w.pool[i]
		w.pool = slices.Delete(w.pool, i, i+1)
	}
	w.pool = append(w.pool, bot)
	return bot
}

// Play plays tasks together. On an error nothing counts; it is an *Overrun, a
// *process.Disqualified, the context's, or a failure of this machine.
func (w *Worker) Play(ctx context.Context, tasks []Task) ([]record.Chunk, error) {
	l := w.lineup
	jobs := make([]batch.Job, len(tasks))
	var playing []*process.Bot
	for i, task := range tasks {
		jobs[i] = batch.Job{
			Key: task.Key, Dice: match.NewDice(l.Plan.Seed, l.Rules, l.Plan.Names(task.Bots)), Entrants: task.Bots,
			FirstMatch: l.Plan.FirstMatch(task.Table), Replays: l.Plan.Replays,
		}
		for _, entrant := range task.Bots {
			bot := w.use(l.Specs[entrant])
			if jobs[i].Bots = append(jobs[i].Bots, bot); !slices.Contains(playing, bot) {
				playing = append(playing, bot)
			}
		}
	}
	w.evict(max(l.poolSize(), len(playing)))
	for _, bot := range playing {
		if err := bot.Start(ctx); err != nil {
			return nil, err
		}
	}
	if len(tasks) == 1 && tasks[0].Sets == 1 {
		return w.engine.Play(ctx, jobs)
	}
	limited, stop := w.limit(ctx, playing)
	defer stop()
	chunks, err := w.engine.Play(limited, jobs)
	if errors.Is(err, context.Canceled) && ctx.Err() == nil {
		return nil, &Overrun{slices.Index(l.Specs, w.engine.LastAsked.Spec)}
	}
	return chunks, err
}

// limit gives a context that ends when the bots have taken far longer than a
// chunk should. Time lost to faults is no reason, since a smaller chunk would
// meet them again.
func (w *Worker) limit(ctx context.Context, bots []*process.Bot) (context.Context, func()) {
	crowd := max(1, w.lineup.host.Limits.Workers/runtime.NumCPU())
	patience := time.Duration(crowd) * (3*time.Second + 2*bots[0].Spec.Limits.MoveTime)
	failures := func() (n int64) {
		for _, bot := range bots {
			n += bot.Failures.Load()
		}
		return n
	}
	for _, bot := range bots {
		patience += 2 * bot.Spec.WarmUp()
	}
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func(before int64) {
		defer close(done)
		defer cancel()
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(patience):
			}
			now := failures()
			if now == before {
				return
			}
			before = now
		}
	}(failures())
	return ctx, func() { cancel(); <-done }
}
