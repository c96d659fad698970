// Package compare plays two bots until it is known which is stronger.
//
// It looks at the evidence after fixed numbers of sets, so that the verdict does
// not depend on the workers, and spends part of its 5% of error on each look, so
// that the interval holds however early it stops.
package compare

import (
	"math"

	"github.com/dicearena/dicearena/internal/game/hand"
)

// A Set is what one set says about the first bot's lead over the second: its
// share of the wins less one half, or in solitaire the difference in points.
type Set struct {
	Lead float64
	// Skill is the lead that the two bots' holds deserved. The rest of Lead is
	// luck, whose mean is zero whoever plays.
	Skill float64
}

// Evidence sums up sets.
type Evidence struct {
	Sets int64

	swing float64 // the most that one set can show
	usual float64 // a usual difference between the two matches of a set
	// Sums of lead and luck, and of their products.
	lead, luck, lead2, luck2, both float64
}

// NewEvidence gives the evidence of no sets.
func NewEvidence(rules hand.Rules) *Evidence {
	if rules.Players() == 1 {
		return &Evidence{swing: 10 * float64(rules.Rounds()), usual: 5}
	}
	return &Evidence{swing: 0.5, usual: 0.5}
}

// Add counts a set.
func (e *Evidence) Add(s Set) {
	luck := s.Lead - s.Skill
	e.Sets++
	e.lead += s.Lead
	e.luck += luck
	e.lead2 += s.Lead * s.Lead
	e.luck2 += luck * luck
	e.both += s.Lead * luck
}

// Adjusted gives the mean lead with its luck taken out, and the variance of one set.
//
// The share of luck to subtract is fitted. It starts from all of it: between
// near twins few sets differ, and a fit to those alone would see no variance.
func (e *Evidence) Adjusted() (lead, variance float64) {
	n := float64(e.Sets)
	leadVar, luckVar, covar := e.lead2-e.lead*e.lead/n, e.luck2-e.luck*e.luck/n, e.both-e.lead*e.luck/n
	prior := 4 * e.usual * e.usual
	share := (covar + prior) / (luckVar + prior)
	return (e.lead - share*e.luck) / n, max(0, leadVar-2*share*covar+share*share*luckVar) / max(1, n-2)
}

// An Interval is an estimate with its bounds.
type Interval struct{ Low, Mid, High float64 }

// interval gives the lead's interval at a look, counted from 0.
func (e *Evidence) interval(look int) Interval {
	// These sum to 5% over all looks, however many.
	const spread = 6
	alpha := 0.05 * spread / float64((look+spread)*(look+spread+1))
	n := float64(e.Sets)
	lead, variance := e.Adjusted()
	seen := math.Sqrt2 * math.Erfinv(1-alpha) * math.Sqrt(variance/n)
	// A kind of set that has not come up in n tries may still have this chance.
	unseen := math.Log(2/alpha) / n
	half := math.Hypot(seen, e.swing*unseen)
	bound := func(x float64) float64 { return min(max(x, -e.swing), e.swing) }
	return Interval{bound(lead - half), bound(lead), bound(lead + half)}
}
