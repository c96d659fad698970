package mark

import (
	"math"

	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/bot/host"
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

// A side says where a bot's forfeits lie against [host.ForfeitLimit].
type side uint8

const (
	unsure side = iota
	within
	beyond
)

// sideOf is unsure until a count of forfeits would be a rare accident on the limit's other side.
func sideOf(forfeits, matches int64) side {
	switch {
	case matches < verdictMatches && !host.BeyondLuck(forfeits, matches):
		return unsure
	case float64(forfeits)/float64(matches) > host.ForfeitLimit:
		return beyond
	}
	return within
}

// MayBeUnlucky reports whether a bot is disqualified by a count of forfeits that luck could explain.
func (j Judgement) MayBeUnlucky() bool {
	if j.Status != Disqualified || j.Matches == 0 {
		return false
	}
	forfeits := math.Round(j.ForfeitChance * float64(j.Matches))
	return !host.SurelyOverLimit(int64(forfeits), j.Matches)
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
