package mark

import (
	"fmt"

	"github.com/dicearena/dicearena/internal/text"
)

// An Interval is a figure with its 95% bounds. Those of an exact figure are the figure itself.
type Interval struct {
	Low  float64 `json:"low"`
	Mid  float64 `json:"mid"`
	High float64 `json:"high"`
}

// reach is the greater distance from the figure to a bound.
func (i Interval) reach() float64 { return max(i.Mid-i.Low, i.High-i.Mid) }

// through applies a rising function.
func (i Interval) through(f func(float64) float64) Interval {
	return Interval{Low: f(i.Low), Mid: f(i.Mid), High: f(i.High)}
}

// A Strength says how a bot does with reference in every other seat.
type Strength struct {
	// Solitaire means that leads are in mean points. Otherwise they are in Elo.
	Solitaire bool `json:"solitaire,omitempty"`
	// Lead is the bot's over reference, and OptimalLead is that of optimal.
	Lead        Interval `json:"lead"`
	OptimalLead float64  `json:"optimal_lead"`
	// Share is the first as a part of the second.
	Share Interval `json:"share"`
	// Score is the bot's chance to win a match, or in solitaire its mean points.
	// ReferenceScore is what reference gets in its place.
	Score          float64 `json:"score"`
	ReferenceScore float64 `json:"reference_score"`
	// OfReference is the first as a part of the second.
	OfReference Interval `json:"of_reference"`
}

// explain says in sentences how the mark follows from the strength. It gives none unless the bot is rated.
func (j Judgement) explain(scale Scale) []string {
	mark, ok := j.Mark(scale)
	if !ok {
		return nil
	}
	basis := "That is exact: it is computed from the bot's answer to every position."
	if !j.Exact {
		basis = fmt.Sprintf("That is estimated from %s with their luck removed, since %s. The mark's 95%% interval is %s to %s.",
			text.Plural(j.Matches, "match"), j.Why, Format(mark.Low), Format(mark.High))
	}
	return []string{j.Strength.against(), j.Strength.sum(scale.WithDefaults(), mark.Mid), basis}
}

func (s Strength) against() string {
	if s.Solitaire {
		return fmt.Sprintf("It averages %.3f points a game, where reference averages %.3f and optimal %.3f.",
			s.Score, s.ReferenceScore, s.ReferenceScore+s.OptimalLead)
	}
	return fmt.Sprintf("Against reference it wins %.2f%% of matches, which is %+.1f Elo. Optimal has %+.1f.",
		100*s.Score, s.Lead.Mid, s.OptimalLead)
}

// sum writes out the arithmetic, on a scale that has its defaults.
func (s Strength) sum(scale Scale, mark float64) string {
	pass := *scale.PassPoints
	switch {
	case s.Share.Mid >= 1:
		return fmt.Sprintf("It does as well as optimal, so it has all %g points.", scale.Points)
	case s.Share.Mid >= 0:
		return fmt.Sprintf("Its share of the way from reference to optimal is %.4f, so its mark is %g + %.4[1]f × (%[3]g − %[2]g) = %[4]s.",
			s.Share.Mid, pass, scale.Points, Format(mark))
	}
	return fmt.Sprintf("That is %.4f of what reference gets, whose mark is %g, so its mark is %[2]g × %.4[1]f = %[3]s.",
		s.OfReference.Mid, pass, Format(mark))
}
