package compare

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/internal/tournament/batch"
)

// A Duel plays sets between two bot processes. It must be closed.
type Duel struct {
	// Wins counts the first bot's wins; in solitaire, the sets in which it
	// scored more. Faults are by bot, 0 or 1, and reason.
	Wins   int64
	Faults []record.Fault

	host      *tournament.Host
	specs     [2]*process.Spec
	seed      string
	judge     Judge
	chunkSets int64
	workers   []*worker

	mu     sync.Mutex
	played int64
}

type worker struct {
	engine *batch.Engine
	bots   [2]*process.Bot
}

// NewDuel starts and times the bots.
func NewDuel(ctx context.Context, host *tournament.Host, specs [2]*process.Spec, seed string) (*Duel, error) {
	rules := specs[0].Rules
	d := &Duel{host: host, specs: specs, seed: seed}
	for range host.Limits.Workers {
		d.workers = append(d.workers, &worker{batch.New(rules), [2]*process.Bot{specs[0].New(), specs[1].New()}})
	}
	var sizes [2]int64
	group, ctx := errgroup.WithContext(ctx)
	for i, bot := range d.workers[0].bots {
		group.Go(func() error {
			decision, err := tournament.TimeDecision(ctx, bot)
			sizes[i] = tournament.ChunkSets(rules, decision)
			return err
		})
	}
	d.judge = NewJudge(rules)
	if err := group.Wait(); err != nil {
		d.Close()
		return nil, err
	}
	d.chunkSets = min(sizes[0], sizes[1])
	return d, nil
}

// Close ends the bots.
func (d *Duel) Close() {
	for _, w := range d.workers {
		w.bots[0].Close()
		w.bots[1].Close()
	}
}

// Play fills a slice with the sets from first on, for [Decide].
func (d *Duel) Play(ctx context.Context, first int64, sets []Set, look int64) error {
	for _, spec := range d.specs {
		spec.StrikeLimit = process.StrikeLimit(2 * look)
	}
	count, workers := int64(len(sets)), int64(len(d.workers))
	size := min(d.chunkSets, (count+workers-1)/workers)
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for _, w := range d.workers {
		group.Go(func() error {
			for from := taken.Add(size) - size; from < count; from = taken.Add(size) - size {
				part := sets[from:min(from+size, count)]
				chunks, err := w.engine.Play(ctx, d.jobs(w, first+from, part))
				if err != nil {
					return err
				}
				d.count(chunks, part, look)
			}
			return nil
		})
	}
	return group.Wait()
}

// jobs gives the table that a tournament of the two would play, or in solitaire
// a table each, on the same dice.
func (d *Duel) jobs(w *worker, first int64, sets []Set) []batch.Job {
	rules := d.specs[0].Rules
	dice := match.NewDice(d.seed, rules, []string{d.specs[0].Name, d.specs[1].Name})
	job := func(entrants ...int) batch.Job {
		j := batch.Job{Key: record.Key{First: first, Sets: int64(len(sets))}, Dice: dice, Entrants: entrants, FirstMatch: 1}
		for _, entrant := range entrants {
			j.Bots = append(j.Bots, w.bots[entrant])
		}
		j.Watch = func(p batch.Played) {
			d.judge.Add(&sets[p.Set-first], dice, p.Set, p.Moves, uint8(entrants[p.Seats[0]]))
		}
		return j
	}
	switch {
	case rules.Players() == 1:
		return []batch.Job{job(0), job(1)}
	case d.specs[1].Name < d.specs[0].Name:
		return []batch.Job{job(1, 0)}
	}
	return []batch.Job{job(0, 1)}
}

func (d *Duel) count(chunks []record.Chunk, sets []Set, look int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, set := range sets {
		d.Wins += wins(d.specs[0].Rules, set)
	}
	for _, chunk := range chunks {
		for _, fault := range chunk.Faults {
			d.addFault(fault)
		}
	}
	d.played += 2 * int64(len(sets))
	d.host.Progress(d.played, 2*look)
}

func wins(rules hand.Rules, set Set) int64 {
	switch {
	case rules.Players() > 1:
		return int64(2*set.Lead + 1)
	case set.Lead > 0:
		return 1
	}
	return 0
}

func (d *Duel) addFault(fault record.Fault) {
	i, known := slices.BinarySearchFunc(d.Faults, fault, func(a, b record.Fault) int {
		return cmp.Or(cmp.Compare(a.Bot, b.Bot), cmp.Compare(a.Reason, b.Reason))
	})
	if !known {
		d.Faults = slices.Insert(d.Faults, i, fault)
		return
	}
	total := d.Faults[i].Count + fault.Count
	if fault.Match < d.Faults[i].Match {
		d.Faults[i] = fault
	}
	d.Faults[i].Count = total
}
