package standing

import (
	"fmt"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/results"
)

// InDoubt reports whether luck leaves the order of a bot and the next in doubt. Exact bots that tie are simply equal.
func InDoubt(standings []results.Standing, place int) bool {
	if place == len(standings)-1 {
		return false
	}
	s := standings[place]
	tiedExactly := s.Exact && standings[place+1].Exact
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

// SeatShare is a bot's chance to win from a seat if it has exact tables, and otherwise the share that it won there.
func SeatShare(s results.Standing, seat int) float64 {
	if s.Chances != nil {
		return s.SeatChances[seat]
	}
	seats := int64(len(s.SeatWins)) // it has each equally often
	return float64(s.SeatWins[seat]*seats) / float64(max(s.Matches, 1))
}

// Chips is what a bot won in a match on average, or "" if it has played none with an ante.
func Chips(s results.Standing) string {
	if s.Chips == nil || s.Matches == 0 {
		return ""
	}
	return fmt.Sprintf("%+.2f", float64(*s.Chips)/float64(s.Matches))
}

// Mark gives a mark, with the wider side of its interval if it has one.
func Mark(mid, low, high float64) string {
	if low == high {
		return mark.Format(mid)
	}
	return mark.Format(mid) + " ± " + mark.Format(max(mid-low, high-mid))
}
