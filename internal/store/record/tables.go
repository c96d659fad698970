package record

import (
	"iter"
	"math"
	"math/bits"
	"slices"
	"strings"
)

// Tables are the combinations of the entrants in lexicographic order, numbered
// from 0. Stored chunks and match numbers rest on this order.

// Combinations is n choose k, or math.MaxInt64 where that is smaller.
func Combinations(n, k int) int64 {
	if k < 0 || k > n {
		return 0
	}
	count := uint64(1)
	for i := 1; i <= k; i++ {
		hi, lo := bits.Mul64(count, uint64(n-k+i))
		if hi >= uint64(i) {
			return math.MaxInt64
		}
		count, _ = bits.Div64(hi, lo, uint64(i))
	}
	return int64(min(count, math.MaxInt64))
}

// GauntletBot is the index of the entrant that sits at every table, or -1.
func (p *Plan) GauntletBot() int {
	if p.Gauntlet == "" {
		return -1
	}
	i, _ := slices.BinarySearchFunc(p.Entrants, p.Gauntlet, func(e Entrant, name string) int {
		return strings.Compare(e.Name, name)
	})
	return i
}

// choice says that the tables are the ways to choose k of n bots.
func (p *Plan) choice() (n, k int) {
	if p.Gauntlet != "" {
		return len(p.Entrants) - 1, p.Players - 1
	}
	return len(p.Entrants), p.Players
}

// TableCount is the number of tables, those of disqualified bots included.
func (p *Plan) TableCount() int { return int(min(Combinations(p.choice()), math.MaxInt)) }

// Tables yields each table's number and its entrants' indexes, ascending.
func (p *Plan) Tables() iter.Seq2[int, []int] {
	return func(yield func(int, []int) bool) {
		n, k := p.choice()
		table := 0
		for chosen := range Choose(n, k) {
			if !yield(table, p.Seated(chosen)) {
				return
			}
			table++
		}
	}
}

// Choose yields the ways to choose k of the numbers below n, in lexicographic
// order. It reuses the slice.
func Choose(n, k int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		chosen := make([]int, k)
		var fill func(place, from int) bool
		fill = func(place, from int) bool {
			if place == k {
				return yield(chosen)
			}
			for chosen[place] = from; chosen[place] <= n-k+place; chosen[place]++ {
				if !fill(place+1, chosen[place]+1) {
					return false
				}
			}
			return true
		}
		fill(0, 0)
	}
}

// Seated turns a choice among the entrants, less the gauntlet's bot if there
// is one, into a table's entrants.
func (p *Plan) Seated(chosen []int) []int {
	bots := append(make([]int, 0, p.Players), chosen...)
	fixed := p.GauntletBot()
	if fixed < 0 {
		return bots
	}
	place, _ := slices.BinarySearch(bots, fixed)
	for i := place; i < len(bots); i++ {
		bots[i]++
	}
	return slices.Insert(bots, place, fixed)
}

// BotsAt gives the indexes of a table's entrants, ascending.
func (p *Plan) BotsAt(table int) []int {
	n, k := p.choice()
	chosen := make([]int, 0, k)
	rest := int64(table)
	for bot := 0; bot < n && len(chosen) < k; bot++ {
		if with := Combinations(n-bot-1, k-len(chosen)-1); rest < with {
			chosen = append(chosen, bot)
		} else {
			rest -= with
		}
	}
	return p.Seated(chosen)
}

// TableOf is the inverse of [Plan.BotsAt].
func (p *Plan) TableOf(bots []int) int {
	n, k := p.choice()
	fixed := p.GauntletBot()
	table := Combinations(n, k) - 1
	for _, bot := range bots {
		if bot == fixed {
			continue
		}
		if fixed >= 0 && bot > fixed {
			bot--
		}
		table -= Combinations(n-1-bot, k)
		k--
	}
	return int(table)
}

// TablesByBlock yields what [Plan.Tables] does, in an order that starts few bot
// processes: a block of this many bots meets each group of later bots in turn.
func (p *Plan) TablesByBlock(block int) iter.Seq2[int, []int] {
	n, k := p.choice()
	if k < 2 {
		return p.Tables()
	}
	return func(yield func(int, []int) bool) {
		chosen := make([]int, k)
		for low := 0; low < n; low += block {
			for later := range Choose(n-low-1, k-1) {
				for i, bot := range later {
					chosen[i+1] = low + 1 + bot
				}
				for chosen[0] = low; chosen[0] < min(low+block, chosen[1]); chosen[0]++ {
					if bots := p.Seated(chosen); !yield(p.TableOf(bots), bots) {
						return
					}
				}
			}
		}
	}
}
