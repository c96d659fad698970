package pairing

import (
	"crypto/sha256"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/dicearena/dicearena/internal/game/hand"
)

// A Sample seats a number of different combinations, in lexicographic order. The
// bots' numbers of tables differ by one at most, and chains of tables connect
// them all. Size must be at least [Sample.Least], and less than the number of combinations.
type Sample struct {
	Size int64
	Seed string
	// Gauntlet, unless it is nil, is a bot that sits at every table.
	Gauntlet *int
}

// Count implements [Pairing].
func (s Sample) Count(int, int) int64 { return s.Size }

// Least is the smallest size that connects the bots.
func (Sample) Least(bots, seats int) int64 {
	if seats == 1 {
		return int64(bots)
	}
	return int64((bots + seats - 3) / (seats - 1))
}

// Tables implements [Pairing].
func (s Sample) Tables(bots, seats int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		random := rand.New(rand.NewChaCha8(sha256.Sum256([]byte("tables of " + s.Seed))))
		d := draw{random: random, bots: bots, seats: seats, overlap: 1}
		if s.Gauntlet != nil {
			d.bots = bots - 1
			d.seats = seats - 1
			d.overlap = 0
		}
		for balanced := false; !balanced; {
			balanced = d.try(int(s.Size))
		}
		all := make([][]int, len(d.tables))
		for i, t := range d.tables {
			for _, bot := range t[:d.seats] {
				if s.Gauntlet != nil && int(bot) >= *s.Gauntlet {
					bot++
				}
				all[i] = append(all[i], int(bot))
			}
			if s.Gauntlet != nil {
				all[i] = append(all[i], *s.Gauntlet)
			}
			slices.Sort(all[i])
		}
		slices.SortFunc(all, slices.Compare)
		slices.Values(all)(yield)
	}
}

type table [hand.MaxPlayers]uint16

// A draw is a sample in the making. It begins with a chain through all the
// bots, in which each table shares so many with the one before.
type draw struct {
	random               *rand.Rand
	bots, seats, overlap int

	tables []table
	taken  map[table]bool
	seated []int // by bot: at how many tables
}

// try draws tables, and reports false if it cannot even them out.
func (d *draw) try(size int) bool {
	d.tables = nil
	d.taken = map[table]bool{}
	d.seated = make([]int, d.bots)
	order := d.random.Perm(d.bots)
	ring := slices.Concat(order, order) // the chain's last table is filled up from its first
	for first := 0; first+d.overlap < d.bots; first += d.seats - d.overlap {
		d.add(ring[first:])
	}
	chain := len(d.tables)
	for len(d.tables) < size {
		order = d.random.Perm(d.bots)
		for len(order) >= d.seats && len(d.tables) < size {
			d.add(order)
			order = order[d.seats:]
		}
	}
	for {
		most := slices.Max(d.seated)
		least := slices.Min(d.seated)
		if most-least <= 1 {
			return true
		}
		if !d.move(chain, slices.Index(d.seated, most), slices.Index(d.seated, least)) {
			return false
		}
	}
}

// add seats the first bots of a list, unless they have a table together already.
func (d *draw) add(bots []int) {
	var t table
	for i := range d.seats {
		t[i] = uint16(bots[i])
	}
	slices.Sort(t[:d.seats])
	if d.taken[t] {
		return
	}
	d.tables = append(d.tables, t)
	d.taken[t] = true
	for _, bot := range t[:d.seats] {
		d.seated[bot]++
	}
}

// move gives one bot's seat to another, at some table after the chain.
func (d *draw) move(chain, from, to int) bool {
	free := d.tables[chain:]
	start := d.random.IntN(len(free) + 1)
	for n := range free {
		old := &free[(start+n)%len(free)]
		t := *old
		seat := slices.Index(t[:d.seats], uint16(from))
		if seat < 0 || slices.Contains(t[:d.seats], uint16(to)) {
			continue
		}
		t[seat] = uint16(to)
		slices.Sort(t[:d.seats])
		if !d.taken[t] {
			delete(d.taken, *old)
			*old = t
			d.taken[t] = true
			d.seated[from]--
			d.seated[to]++
			return true
		}
	}
	return false
}
