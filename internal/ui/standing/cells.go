package standing

import (
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/results"
)

// InDoubt reports whether luck leaves the order of a bot and the next in doubt. Exact bots that tie are simply equal.
func InDoubt(standings []results.Standing, place int) bool {
	s := standings[place]
	tiedExactly := s.Exact && place+1 < len(standings) && standings[place+1].Exact
	return !s.Separated && !tiedExactly
}

// Matches counts those that a bot played, unless it is exact.
func Matches(s results.Standing) string {
	if s.Exact {
		return "exact"
	}
	return text.Count(s.Matches)
}

// Wins is a bot's chance to win if it has exact tables, and otherwise the share that it won.
func Wins(s results.Standing) string {
	switch {
	case s.Chances != nil:
		return text.Percent(s.Chance)
	case s.Matches == 0:
		return "-"
	}
	return text.Percent(float64(s.Wins) / float64(s.Matches))
}

// Forfeits is a bot's chance to forfeit if it has exact tables, and otherwise its count.
func Forfeits(s results.Standing) string {
	if s.Chances != nil && s.ForfeitChance > 0 {
		return text.SmallPercent(s.ForfeitChance)
	}
	return text.Count(s.Forfeits)
}
