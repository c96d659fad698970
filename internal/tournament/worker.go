package tournament

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/bot/host"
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

// A Worker plays a lineup's tasks on one goroutine.
type Worker struct {
	lineup *Lineup
	engine *batch.Engine
}

// NewWorker gives a worker for the bots that are ready.
func (l *Lineup) NewWorker() *Worker { return &Worker{lineup: l, engine: batch.New(l.Rules)} }

// poolSize is a worker's share of the host's processes.
func (l *Lineup) poolSize() int { return max(l.Plan.Players, l.Host.Processes/l.Host.Limits.Workers) }

// Play plays tasks together. On an error nothing counts; it is an *Overrun, a
// *process.Disqualified, the context's, or a failure of this machine.
func (w *Worker) Play(ctx context.Context, tasks []Task) (played []record.Chunk, err error) {
	l := w.lineup
	chunks, copies := make([]batch.Chunk, len(tasks)), map[int]*host.Copy{}
	for i, task := range tasks {
		chunks[i] = batch.Chunk{
			Key: task.Key, Dice: match.NewDice(l.Plan.Seed, l.Rules, l.Plan.Names(task.Bots)), Entrants: task.Bots,
			FirstMatch: l.Plan.FirstMatch(task.Table), Replays: l.Plan.Replays,
		}
		for _, bot := range task.Bots {
			if copies[bot] == nil {
				copies[bot] = l.Bots[bot].Borrow(l.Strikes[bot])
				defer copies[bot].Return()
			}
			chunks[i].Bots = append(chunks[i].Bots, copies[bot])
		}
	}
	for _, c := range copies {
		if err := c.Start(ctx); err != nil {
			return nil, err
		}
	}
	limited := ctx
	if len(tasks) > 1 || tasks[0].Sets > 1 {
		var stop func()
		limited, stop = w.limit(ctx, slices.Collect(maps.Values(copies)))
		defer stop()
	}
	strikes := map[batch.Bot]int64{}
	w.engine.Deal(chunks)
	for asked, views := w.engine.Next(); views != nil; asked, views = w.engine.Next() {
		err := asked.Ask(limited, views)
		if strikes[asked] += int64(len(views.Strikes)); err == nil {
			continue
		}
		// The bots have seen dice that will be played again.
		for bot, c := range copies {
			l.Strikes[bot].Count.Add(-strikes[c])
			c.End()
		}
		if errors.Is(err, context.Canceled) && ctx.Err() == nil {
			return nil, &Overrun{l.BotOf(asked.(*host.Copy).Spec)}
		}
		return nil, err
	}
	return w.engine.Results(), nil
}

// limit gives a context that ends when the bots have taken far longer than a
// chunk should. Time lost to faults is no reason, since a smaller chunk would
// meet them again.
func (w *Worker) limit(ctx context.Context, bots []*host.Copy) (context.Context, func()) {
	crowd := max(1, w.lineup.Host.Limits.Workers/runtime.NumCPU())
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
