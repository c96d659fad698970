package pairing

import (
	"iter"
	"slices"
)

// A Gauntlet seats the combinations that hold any of some different bots, in
// lexicographic order.
type Gauntlet []int

// Count implements [Pairing].
func (g Gauntlet) Count(bots, seats int) int64 {
	all := combinations(bots, seats)
	return bounded(all.Sub(all, combinations(bots-len(g), seats)))
}

// Tables implements [Pairing].
func (g Gauntlet) Tables(bots, seats int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		table := make([]int, seats)
		sorted := slices.Sorted(slices.Values(g))
		last := slices.Max(g)
		// fill tries the bots for one seat, and skips every branch that can no longer hold one of g.
		var fill func(seat, from int, has bool) bool
		fill = func(seat, from int, has bool) bool {
			if seat == seats {
				return yield(table)
			}
			for bot := from; bot <= bots-seats+seat && (has || bot <= last); bot++ {
				if !has && seat == seats-1 { // the last seat must have one
					next, _ := slices.BinarySearch(sorted, bot)
					bot = sorted[next]
				}
				table[seat] = bot
				if !fill(seat+1, bot+1, has || slices.Contains(g, bot)) {
					return false
				}
			}
			return true
		}
		fill(0, 0, false)
	}
}
