package duel

import (
	"math"
	"slices"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/results"
)

// EloBound stands for an interval that has no end on one side.
const EloBound = 9999

// An Interval is an estimate with its bounds. Those of an exact figure are the figure itself.
type Interval struct{ Low, Mid, High float64 }

// A Strength says how a bot does against another.
type Strength struct {
	// Lead is in Elo, where 0 is an equal share of the wins. In solitaire it is in points.
	Lead Interval
	// WinRate is the bot's chance to win a match, and Seats has that in each
	// seat. Solitaire has neither.
	WinRate float64
	Seats   []float64
	// Forfeit is the bot's chance to forfeit a match. Only [Exact] gives it.
	Forfeit float64
}

// Leads gives the lead in its public form. One of the two is nil.
func (s Strength) Leads() (*results.EloLead, *results.PointsLead) {
	if s.Seats == nil {
		return nil, &results.PointsLead{Points: s.Lead.Mid, PointsLow: s.Lead.Low, PointsHigh: s.Lead.High}
	}
	return &results.EloLead{Elo: s.Lead.Mid, EloLow: s.Lead.Low, EloHigh: s.Lead.High, WinRate: s.WinRate}, nil
}

// seated gives a table at which a profile has one seat, and another all the rest.
func seated(rules hand.Rules, own, other *solver.Profile, seat int) []*solver.Profile {
	seats := slices.Repeat([]*solver.Profile{other}, rules.Players())
	seats[seat] = own
	return seats
}

// Exact computes a profile's strength with another in every other seat.
func Exact(rules hand.Rules, own, other *solver.Profile) (s Strength) {
	players := rules.Players()
	if players == 1 {
		result := solver.Evaluate(own)[0]
		return Strength{Lead: exactly(result.Points - solver.Evaluate(other)[0].Points), Forfeit: result.Forfeit}
	}
	for seat := range players {
		result := solver.Evaluate(seated(rules, own, other, seat)...)[seat]
		s.Seats = append(s.Seats, min(max(result.Win, 0), 1))
		s.WinRate += s.Seats[seat] / float64(players)
		s.Forfeit += result.Forfeit / float64(players)
	}
	s.Lead = exactly(eloOf(s.WinRate, players))
	return s
}

// Walk visits the first profile's turns in the matches of [Exact]. Their shares are of all its turns.
func Walk(rules hand.Rules, own, other *solver.Profile, visit solver.Visit) {
	players := rules.Players()
	for seat := range players {
		solver.Walk(seated(rules, own, other, seat), func(t solver.Turn, course *solver.Course, share float64) {
			if int(t.View.Seat) == seat {
				visit(t, course, share/float64(players))
			}
		})
	}
}

// exactly takes a lead within rounding error of zero for zero.
func exactly(lead float64) Interval {
	if math.Abs(lead) < 1e-9 {
		lead = 0
	}
	return Interval{lead, lead, lead}
}

// eloOf is the lead at which a bot wins this often against equal rivals, in the
// model by which tournaments are rated.
func eloOf(winRate float64, players int) float64 {
	winRate = min(max(winRate, 0), 1)
	return min(max(400*math.Log10(winRate*float64(players-1)/(1-winRate)), -EloBound), EloBound)
}
