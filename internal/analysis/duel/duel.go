// Package duel measures one bot against another: the first takes each seat in
// turn, and the other has all the rest.
//
// A [Duel] plays matches, and takes the luck of the dice out of their results.
// [Exact] computes the same figures for bots whose every answer is known.
package duel

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/dicearena/dicearena/internal/bot/answers"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament/batch"
)

const (
	// window is the most sets that are held in memory at once.
	window = 1 << 16
	// A worker's chunks grow while they take less than quickChunk.
	quickChunk = 100 * time.Millisecond
)

// Options say how a duel is played.
type Options struct {
	// Seed fixes the dice, with the rules and the bots' names.
	Seed string
	// Nameless leaves the names out of that.
	Nameless bool
	// FixedChunks plays all that [Duel.Play] asks for at once, as far as it fits. With one worker,
	// the order of a bot's views then owes nothing to the machine's speed.
	FixedChunks bool
	// Workers is how many chunks are played at once; 1 by default. No result depends on it.
	Workers int
	// Strict makes the first fault a *process.Disqualified, and not a forfeit.
	Strict bool
	// AnyStrikes lets a bot play on however many strikes it has.
	AnyStrikes bool
	// Watch, if set, is shown the first bot's matches, by each worker.
	Watch func(Match)
	// Progress, if set, is told how many of this duel's matches have been played.
	Progress func(played, planned int64)
}

// A Duel plays sets between two bots.
type Duel struct {
	*Evidence
	// Faults and Strikes are by bot, 0 or 1.
	Faults  []record.FaultCount
	Strikes [2]host.Strikes

	options Options
	bots    [2]*host.Bot
	tables  [2]*answers.Table // of a built-in, which then needs no process
	judge   Judge
	workers []*worker

	mu            sync.Mutex
	taken, played int64 // sets
}

type worker struct {
	engine *batch.Engine
	bots   [2]batch.Answerer
	size   int64 // of its next chunk, in sets
}

// New starts the bots, which must be prepared for the same rules.
func New(ctx context.Context, bots [2]*host.Bot, o Options) (*Duel, error) {
	rules := bots[0].Spec.Rules
	d := &Duel{Evidence: NewEvidence(rules), options: o, bots: bots}
	size := int64(1)
	if o.FixedChunks {
		size = batch.ChunkSets(rules)
	}
	for range max(o.Workers, 1) {
		d.workers = append(d.workers, &worker{engine: batch.New(rules), size: size})
	}
	group, ctx := errgroup.WithContext(ctx)
	for i, bot := range bots {
		d.tables[i] = answers.OfBuiltin(bot)
		if d.tables[i] == nil {
			group.Go(func() error { return bot.Start(ctx) })
		}
	}
	d.judge = NewJudge(rules)
	return d, group.Wait()
}

// Play goes on until the evidence has so many sets. Given a deadline, it stops
// soon after that, with one set at least. After an error the duel is of no more use.
func (d *Duel) Play(ctx context.Context, goal int64, deadline time.Time) error {
	for i := range d.Strikes {
		d.Strikes[i].Limit.Store(d.strikeLimit(goal))
	}
	r := run{Duel: d, goal: goal, deadline: deadline, began: time.Now(), before: d.Sets}
	for d.Sets < goal && !r.late() {
		r.first = d.Sets
		r.sets = make([]Set, min(window, goal-d.Sets))
		group, ctx := errgroup.WithContext(ctx)
		for _, w := range d.workers {
			group.Go(func() error { return r.work(ctx, w) })
		}
		if err := group.Wait(); err != nil {
			return err
		}
		// Sums of floats depend on their order, so sets are added once all are in.
		for i := range d.taken - r.first {
			d.Add(&r.sets[i])
		}
	}
	return nil
}

func (d *Duel) strikeLimit(sets int64) int64 {
	switch {
	case d.options.Strict:
		return StrictStrikes
	case d.options.AnyStrikes:
		return math.MaxInt64
	}
	return host.StrikeLimit(sets * SetSize(d.rules))
}

// A run is one call of [Duel.Play].
type run struct {
	*Duel
	before, goal    int64 // sets
	began, deadline time.Time

	first int64 // the number of sets[0]
	sets  []Set
}

func (r *run) late() bool { return r.taken > 0 && !r.deadline.IsZero() && time.Now().After(r.deadline) }

// take gives up to so many of the next sets, and few enough to leave some for every worker.
func (r *run) take(most int64) (first, count int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.late() {
		return 0, 0
	}
	size := int64(len(r.sets))
	workers := int64(len(r.workers))
	first = r.taken
	count = min(most, (size+workers-1)/workers, r.first+size-r.taken)
	r.taken += count
	return first, count
}

func (r *run) work(ctx context.Context, w *worker) error {
	for i, bot := range r.bots {
		c := bot.Borrow(&r.Strikes[i])
		defer c.Return()
		switch {
		case r.tables[i] != nil:
			w.bots[i] = r.tables[i].Through(c)
		case r.options.Strict:
			w.bots[i] = Strict{c}
		default:
			w.bots[i] = c
		}
	}
	for {
		first, count := r.take(w.size)
		if count == 0 {
			return nil
		}
		began := time.Now()
		chunks, err := w.engine.Play(ctx, r.chunks(w, first, count))
		if err != nil {
			return err
		}
		if count == w.size && time.Since(began) < quickChunk {
			w.size = min(4*w.size, batch.ChunkSets(r.rules))
		}
		r.count(chunks, count)
	}
}

// chunks gives the duel's table, which for two seats is the one that a tournament
// would play. In solitaire each bot has a table, on the same dice.
func (r *run) chunks(w *worker, first, count int64) []batch.Chunk {
	names := []string{r.bots[0].Name, r.bots[1].Name}
	if r.options.Nameless {
		names = []string{"", ""}
	}
	dice := match.NewDice(r.options.Seed, r.rules, names)
	chunk := func(entrants ...int) batch.Chunk {
		c := batch.Chunk{Key: record.Key{First: first, Sets: count}, Dice: dice, Entrants: entrants, FirstMatch: 1}
		for _, entrant := range entrants {
			c.Bots = append(c.Bots, w.bots[entrant])
		}
		c.Watch = func(p batch.Played) {
			set := &r.sets[p.Set-r.first]
			m := Match{Dice: dice, Set: p.Set, Moves: p.Moves}
			seat := slices.IndexFunc(p.Seats[:len(entrants)], func(bot uint8) bool { return entrants[bot] == 0 })
			if seat < 0 { // the other bot's solitaire
				set[1] = r.judge.Result(m)
				return
			}
			m.Seat = uint8(seat)
			set[seat] = r.judge.Result(m)
			if r.options.Watch != nil {
				r.options.Watch(m)
			}
		}
		return c
	}
	others := slices.Repeat([]int{1}, r.rules.Players()-1)
	switch {
	case len(others) == 0:
		return []batch.Chunk{chunk(0), chunk(1)}
	case names[1] < names[0]:
		return []batch.Chunk{chunk(append(others, 0)...)}
	}
	return []batch.Chunk{chunk(append([]int{0}, others...)...)}
}

// count notes the faults of some sets that have been played, and the progress.
func (r *run) count(chunks []record.Chunk, sets int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, chunk := range chunks {
		for _, fault := range chunk.Faults {
			r.addFault(fault)
		}
	}
	r.played += sets
	if r.options.Progress != nil {
		planned := r.goal
		if !r.deadline.IsZero() {
			pace := float64(r.played-r.before) / float64(time.Since(r.began)+1)
			planned = min(planned, r.played+int64(pace*float64(max(time.Until(r.deadline), 0))))
		}
		r.options.Progress(r.played*SetSize(r.rules), planned*SetSize(r.rules))
	}
}

func (d *Duel) addFault(fault record.FaultCount) {
	i, known := slices.BinarySearchFunc(d.Faults, fault, func(a, b record.FaultCount) int {
		return cmp.Or(cmp.Compare(a.Bot, b.Bot), cmp.Compare(a.Reason, b.Reason))
	})
	if !known {
		d.Faults = slices.Insert(d.Faults, i, record.FaultCount{})
	}
	d.Faults[i].Add(fault)
}
