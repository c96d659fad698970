package pairing

import (
	"iter"
	"math"
	"math/big"

	"gonum.org/v1/gonum/stat/combin"
)

// RoundRobin seats every combination of bots, in lexicographic order.
type RoundRobin struct{}

// Count implements [Pairing].
func (RoundRobin) Count(bots, seats int) int64 { return bounded(combinations(bots, seats)) }

// Tables implements [Pairing].
func (RoundRobin) Tables(bots, seats int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		if seats > bots {
			return
		}
		table := make([]int, seats)
		for all := combin.NewCombinationGenerator(bots, seats); all.Next(); {
			if !yield(all.Combination(table)) {
				return
			}
		}
	}
}

func combinations(n, k int) *big.Int { return new(big.Int).Binomial(int64(n), int64(k)) }

func bounded(n *big.Int) int64 {
	if !n.IsInt64() {
		return math.MaxInt64
	}
	return n.Int64()
}
