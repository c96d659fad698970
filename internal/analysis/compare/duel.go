package compare

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament/batch"
)

// A Duel plays sets between two bots.
type Duel struct {
	// Wins counts the first bot's wins; in solitaire, the sets in which it
	// scored more. Faults are by bot, 0 or 1, and reason.
	Wins   int64
	Faults []record.FaultCount

	host      *host.Host
	bots      [2]*host.Bot
	strikes   [2]host.Strikes
	seed      string
	judge     Judge
	chunkSets int64
	engines   []*batch.Engine // one for each worker

	mu     sync.Mutex
	played int64
}

// NewDuel starts and times the bots.
func NewDuel(ctx context.Context, h *host.Host, bots [2]*host.Bot, seed string) (*Duel, error) {
	rules := bots[0].Spec.Rules
	d := &Duel{host: h, bots: bots, seed: seed}
	for range h.Limits.Workers {
		d.engines = append(d.engines, batch.New(rules))
	}
	var sizes [2]int64
	group, ctx := errgroup.WithContext(ctx)
	for i, bot := range bots {
		group.Go(func() error {
			decision, err := bot.Time(ctx)
			sizes[i] = batch.ChunkSets(rules, decision)
			return err
		})
	}
	d.judge = NewJudge(rules)
	if err := group.Wait(); err != nil {
		return nil, err
	}
	d.chunkSets = min(sizes[0], sizes[1])
	return d, nil
}

// Play fills a slice with the sets from first on, for [Decide].
func (d *Duel) Play(ctx context.Context, first int64, sets []Set, look int64) error {
	for i := range d.strikes {
		d.strikes[i].Limit.Store(host.StrikeLimit(2 * look))
	}
	count, workers := int64(len(sets)), int64(len(d.engines))
	size := min(d.chunkSets, (count+workers-1)/workers)
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for _, engine := range d.engines {
		group.Go(func() error {
			var copies [2]*host.Copy
			for i, bot := range d.bots {
				copies[i] = bot.Borrow(&d.strikes[i])
				defer copies[i].Return()
			}
			for from := taken.Add(size) - size; from < count; from = taken.Add(size) - size {
				part := sets[from:min(from+size, count)]
				chunks, err := engine.Play(ctx, d.chunks(copies, first+from, part))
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

// chunks gives the table that a tournament of the two would play, or in solitaire
// a table each, on the same dice.
func (d *Duel) chunks(copies [2]*host.Copy, first int64, sets []Set) []batch.Chunk {
	rules := d.bots[0].Spec.Rules
	dice := match.NewDice(d.seed, rules, []string{d.bots[0].Name, d.bots[1].Name})
	chunk := func(entrants ...int) batch.Chunk {
		c := batch.Chunk{Key: record.Key{First: first, Sets: int64(len(sets))}, Dice: dice, Entrants: entrants, FirstMatch: 1}
		for _, entrant := range entrants {
			c.Bots = append(c.Bots, copies[entrant])
		}
		c.Watch = func(p batch.Played) {
			d.judge.Add(&sets[p.Set-first], dice, p.Set, p.Moves, uint8(entrants[p.Seats[0]]))
		}
		return c
	}
	switch {
	case rules.Players() == 1:
		return []batch.Chunk{chunk(0), chunk(1)}
	case d.bots[1].Name < d.bots[0].Name:
		return []batch.Chunk{chunk(1, 0)}
	}
	return []batch.Chunk{chunk(0, 1)}
}

func (d *Duel) count(chunks []record.Chunk, sets []Set, look int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, set := range sets {
		d.Wins += wins(d.bots[0].Spec.Rules, set)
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

func (d *Duel) addFault(fault record.FaultCount) {
	i, known := slices.BinarySearchFunc(d.Faults, fault, func(a, b record.FaultCount) int {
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
