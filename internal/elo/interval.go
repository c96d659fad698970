package elo

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// unseenSweeps is how many sets won whole are added to each bot's spread. Twins
// split every set, yet a difference in 3 of n sets may have gone unseen; two
// sweeps widen the interval to cover that.
const unseenSweeps = 2

// covariance is the sandwich estimate: the spread of wins that the sets really
// showed, between two inverses of the model's curvature.
func (m *model) covariance(strength []float64) *mat.Dense {
	played := slices.DeleteFunc(slices.Clone(m.tables), func(t table) bool { return t.Expected != nil })
	if len(played) == 0 {
		return mat.NewDense(m.n, m.n, nil)
	}
	_, curvature := m.slope(strength)
	var inverse mat.SymDense
	_ = curvature.InverseTo(&inverse) // poor conditioning shows as a wide interval
	bread := mat.DenseCopyOf(&inverse)

	var half, whole mat.Dense
	half.Mul(bread, mat.NewDense(m.n, m.n, m.spread(played, strength)))
	whole.Mul(&half, bread)
	return &whole
}

// spread estimates the covariance of the bots' total wins at some tables.
func (m *model) spread(played []table, strength []float64) []float64 {
	tablesOf := make([]int, m.n)
	for _, t := range played {
		for _, bot := range t.Bots {
			tablesOf[m.place[bot]]++
		}
	}
	spread := make([]float64, m.n*m.n)
	var p []float64
	for _, t := range played {
		p = m.chances(p[:0], t, strength)
		matches := t.matches()
		sets := float64(t.Sets)

		// Sets of one match hide no correlation, and a perfect score shows no
		// spread: there the model's own variance stands.
		modelled := matches + floats.Sum(t.prior)
		measured := sets < matches && t.prior == nil
		if measured {
			fewest := math.MaxInt
			for _, bot := range t.Bots {
				fewest = min(fewest, tablesOf[m.place[bot]])
			}
			// Measuring from the table's own mean uses up one set, which is
			// replaced by one of independent matches.
			perSet := matches / sets
			modelled = perSet + perSet*perSet*min(unseenSweeps, sets-1)/float64(fewest)
		}
		for i, bot := range t.Bots {
			for j, rival := range t.Bots[:i] {
				variance := modelled * p[i] * p[j]
				if measured {
					variance += float64(t.Wins[i])*float64(t.Wins[j])/sets - float64(t.Products[i*len(t.Bots)+j])
				}
				m.link(spread, m.place[bot], m.place[rival], variance)
			}
		}
	}
	m.pin(spread, 0)
	return spread
}

// A Mean is an average with its standard error.
type Mean struct{ Value, Error float64 }

// meanOf estimates a mean from the sum of n independent values and the sum of
// their squares. widest is the greatest variance that such values could have.
// They are taken to scatter no less than four of that kind, so that a few
// values which happen to agree give no narrow interval.
func meanOf(n, sum, squares, widest float64) Mean {
	scatter := max(squares-sum*sum/n, 4*widest)
	return Mean{Value: sum / n, Error: math.Sqrt(scatter / max(n-1, 1) / n)}
}

// Separated reports whether the 95% interval of the difference between two
// independent means excludes zero.
func (m Mean) Separated(other Mean) bool {
	return math.Abs(m.Value-other.Value) > Z*math.Hypot(m.Error, other.Error)
}
