package host

import (
	"cmp"
	"math"
)

const (
	// ForfeitLimit is the share of its matches that a marked bot may forfeit.
	ForfeitLimit = 0.1
	// rareLuck is the chance below which a count of forfeits is not put down to luck.
	rareLuck = 1e-4
)

// BeyondLuck reports whether a bot right at [ForfeitLimit] would hardly ever have so many forfeits, or so few.
func BeyondLuck(forfeits, matches int64) bool {
	seen := min(float64(forfeits)/float64(matches), 1)
	// This is Chernoff's bound on the chance of so extreme a count.
	surprise := surpriseOf(seen, ForfeitLimit) + surpriseOf(1-seen, 1-ForfeitLimit)
	return math.Exp(-float64(matches)*surprise) <= rareLuck
}

// SurelyOverLimit reports whether a count of forfeits is over [ForfeitLimit] by more than bad luck explains.
// Only that undoes the verdict on a bot that has passed.
func SurelyOverLimit(forfeits, matches int64) bool {
	return float64(forfeits) > ForfeitLimit*float64(matches) && BeyondLuck(forfeits, matches)
}

// Forfeits sums one bot's over its tables. The zero value has none.
type Forfeits struct {
	total   tally
	byRival map[int]tally
}

type tally struct {
	forfeits float64
	matches  int64
}

func (t tally) plus(forfeits float64, matches int64) tally {
	return tally{t.forfeits + forfeits, t.matches + matches}
}

func (t tally) share() float64 { return t.forfeits / float64(max(t.matches, 1)) }

// Add takes in forfeits and matches at a table. Reference is not to be among the rivals.
func (f *Forfeits) Add(rivals []int, forfeits float64, matches int64) {
	if f.byRival == nil {
		f.byRival = map[int]tally{}
	}
	f.total = f.total.plus(forfeits, matches)
	for _, rival := range rivals {
		f.byRival[rival] = f.byRival[rival].plus(forfeits, matches)
	}
}

// WithoutWorstRival gives the sums less the tables of one rival, where that lowers the
// share of forfeits most. So no one rival's way of playing can put a bot over the limit.
func (f *Forfeits) WithoutWorstRival() (forfeits float64, matches int64) {
	best := f.total
	for _, theirs := range f.byRival {
		rest := f.total.plus(-theirs.forfeits, -theirs.matches)
		if cmp.Or(cmp.Compare(rest.share(), best.share()), cmp.Compare(rest.matches, best.matches)) < 0 {
			best = rest
		}
	}
	return best.forfeits, best.matches
}

func surpriseOf(seen, expected float64) float64 {
	if seen == 0 {
		return 0
	}
	return seen * math.Log(seen/expected)
}
