package mark

import (
	"math"

	"github.com/dicearena/dicearena/internal/analysis/duel"
)

const (
	// z is wider than the 1.96 of a fixed number of matches. Stopping once the interval is
	// narrow favours the runs whose spread happens to look small.
	z = 2.24
	// leastSets come before any mark, so that the spread is known.
	leastSets = 256
	// mostMatches is the most that a precision may be expected to need.
	mostMatches = 10_000_000

	// firstMatches are the fewest that can show a bot to be hopeless.
	firstMatches = 6
	// verdictMatches end the doubt about a bot that forfeits close to the limit. Its count then decides.
	verdictMatches = 4000
	// verdictError is the chance, at one look before that, of a verdict on the wrong side of the limit.
	verdictError = 1e-4
)

// nextLook gives the number of sets after which the evidence is next weighed. Looks depend
// on nothing but the seats, so a seed gives the same verdict on every scale.
func nextLook(sets int64, players int) int64 {
	if sets == 0 {
		return int64((firstMatches + players - 1) / players)
	}
	const shortStep = 32
	return sets + max(1, min(sets/2, shortStep), sets/16)
}

// A side says where a bot's forfeits lie against [ForfeitLimit].
type side uint8

const (
	unsure side = iota
	within
	beyond
)

// sideOf is unsure until a count of forfeits would be a rare accident on the limit's other side.
func sideOf(forfeits, matches int64) side {
	seen := float64(forfeits) / float64(matches)
	// This is Chernoff's bound on the chance of so extreme a count, for a bot right at the limit.
	surprise := surpriseOf(seen, ForfeitLimit) + surpriseOf(1-seen, 1-ForfeitLimit)
	chance := math.Exp(-float64(matches) * surprise)
	switch {
	case chance > verdictError && matches < verdictMatches:
		return unsure
	case seen > ForfeitLimit:
		return beyond
	}
	return within
}

func surpriseOf(seen, expected float64) float64 {
	if seen == 0 {
		return 0
	}
	return seen * math.Log(seen/expected)
}

// setsNeeded guesses how many give a mark of the scale's precision. It is no more than
// the evidence has, once those are enough.
func (y *yardstick) setsNeeded(e *duel.Evidence, scale Scale) float64 {
	if e.Sets < leastSets {
		return leastSets
	}
	mark := scale.markOf(*y.strength(e.Strength(z).Lead))
	excess := mark.reach() / scale.WithDefaults().Precision
	return float64(e.Sets) * excess * excess
}
