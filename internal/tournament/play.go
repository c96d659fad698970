package tournament

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

// Play plays what a stored tournament still needs, and finishes it. However it
// returns, finished chunks are saved if they can be, and no bot is left running.
func (l *Lineup) Play(ctx context.Context, st *store.Store) error {
	leave, err := st.Attend(ctx, l.Plan.ID)
	if err != nil {
		return err
	}
	defer leave()
	for {
		if err := l.playPass(ctx, st); err != nil {
			return err
		}
		// Another process may have split a chunk that this one played whole.
		if err := st.Finish(ctx, l.Plan.ID); !errors.Is(err, record.ErrIncomplete) {
			return err
		}
		if l.Plan, err = st.Plan(ctx, l.Plan.ID); err != nil {
			return err
		}
	}
}

// An order is a group of tasks on its way to a worker and back.
type order struct {
	tasks  []Task
	ctx    context.Context
	cancel func()

	chunks []record.Chunk
	err    error
}

// A dispatcher feeds the workers from the schedule, and their chunks to the saver.
type dispatcher struct {
	*Lineup
	st       *store.Store
	schedule *Schedule
	saver    *saver
	away     []*order

	sets            map[int]int64 // played, by table
	played, planned int64         // matches at the tables that count
}

func (l *Lineup) playPass(ctx context.Context, st *store.Store) error {
	recorded, err := st.Recorded(ctx, l.Plan.ID)
	if err != nil {
		return err
	}
	d := &dispatcher{Lineup: l, st: st, schedule: l.NewSchedule(recorded), saver: newSaver(st, l.Plan), sets: map[int]int64{}}
	defer d.schedule.Close()
	for key, split := range recorded {
		if !split {
			d.sets[key.Table] += key.Sets
		}
	}
	d.recount()

	workers := l.Host.Limits.Workers
	orders, done := make(chan *order, workers), make(chan *order, 2*workers)
	group, ctx := errgroup.WithContext(ctx)
	for range workers {
		group.Go(func() error {
			worker := l.NewWorker()
			for o := range orders {
				if o.err = o.ctx.Err(); o.err == nil {
					o.chunks, o.err = worker.Play(o.ctx, o.tasks)
				}
				done <- o
			}
			return nil
		})
	}
	group.Go(func() error { return d.saver.run(ctx) })
	group.Go(func() error {
		defer d.saver.close()
		defer close(orders)
		return d.run(ctx, orders, done)
	})
	return group.Wait()
}

func (d *dispatcher) run(ctx context.Context, orders chan<- *order, done <-chan *order) error {
	for {
		// One order waits in the channel, so that a worker never waits for the next.
		for len(d.away) <= cap(orders) && ctx.Err() == nil {
			tasks, err := d.schedule.Next(func(task Task) (bool, error) { return Split(ctx, d.st, d.Plan, task) })
			if err != nil {
				return err
			}
			if len(tasks) == 0 {
				break
			}
			o := &order{tasks: tasks}
			o.ctx, o.cancel = context.WithCancel(ctx)
			d.away = append(d.away, o)
			orders <- o
		}
		if len(d.away) == 0 {
			return ctx.Err()
		}
		o := <-done
		o.cancel()
		d.away = slices.DeleteFunc(d.away, func(other *order) bool { return other == o })
		if err := d.receive(ctx, o); err != nil {
			return err
		}
	}
}

// Split records that a chunk's halves replace it. It reports false, and the
// halves must not be played, if the chunk has been played whole meanwhile.
func Split(ctx context.Context, st *store.Store, plan *record.Plan, task Task) (bool, error) {
	if err := st.Save(ctx, plan, []record.Chunk{{Key: task.Key, Bots: task.Bots, Split: true}}, 0); err != nil {
		return false, err
	}
	recorded, err := st.Recorded(ctx, plan.ID)
	return recorded[task.Key], err
}

func (d *dispatcher) receive(ctx context.Context, o *order) error {
	if overrun, ok := errors.AsType[*Overrun](o.err); ok {
		d.schedule.Slow(overrun.Bot, o.tasks)
		return nil
	}
	if out, ok := errors.AsType[*process.Disqualified](o.err); ok {
		d.schedule.putBack(o.tasks...)
		return d.takeOut(ctx, d.BotOf(out.Spec), *Blame(out))
	}
	if errors.Is(o.err, context.Canceled) {
		d.schedule.putBack(o.tasks...)
		return nil
	}
	for _, chunk := range o.chunks {
		if d.sets[chunk.Table] += chunk.Sets; d.schedule.Counts(chunk.Bots) {
			d.played += chunk.Sets * int64(d.Plan.Players)
		}
	}
	d.Host.Progress(d.played, d.planned)
	d.saver.add(o.chunks)
	return o.err
}

// takeOut disqualifies a bot, and calls back the orders in which it plays.
func (d *dispatcher) takeOut(ctx context.Context, bot int, why record.Disqualification) error {
	if d.schedule.out[bot] {
		return nil
	}
	d.schedule.out[bot] = true
	for _, o := range d.away {
		if slices.ContainsFunc(o.tasks, func(task Task) bool { return slices.Contains(task.Bots, bot) }) {
			o.cancel()
		}
	}
	d.recount()
	return d.disqualify(ctx, d.st, bot, why)
}

func (d *dispatcher) recount() {
	d.played, d.planned = 0, 0
	for table, bots := range d.Plan.Tables() {
		if d.schedule.Counts(bots) {
			d.played += d.sets[table] * int64(d.Plan.Players)
			d.planned += d.Plan.MatchesPerTable()
		}
	}
	d.Host.Progress(d.played, d.planned)
}
