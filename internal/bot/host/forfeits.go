package host

import "math"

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

func surpriseOf(seen, expected float64) float64 {
	if seen == 0 {
		return 0
	}
	return seen * math.Log(seen/expected)
}
