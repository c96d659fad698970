package elo

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A model is the likelihood of one group's log-strengths.
type model struct {
	n      int
	place  []int // of each bot among the strengths
	tables []table
	zero   int // the place whose strength is held at 0
}

// chances appends each bot's chance to win at a table.
func (m *model) chances(p []float64, t table, strength []float64) []float64 {
	best := math.Inf(-1)
	sum := 0.0
	for _, bot := range t.Bots {
		best = max(best, strength[m.place[bot]])
	}
	for i, bot := range t.Bots {
		p = append(p, math.Exp(strength[m.place[bot]]-best))
		sum += p[i]
	}
	for i := range p {
		p[i] /= sum
	}
	return p
}

// wins counts a bot's wins at a table, with those of the prior.
func (t table) wins(i int) float64 {
	if t.prior == nil {
		return t.won(i)
	}
	return t.won(i) + t.prior[i]
}

// link adds to a matrix the variance of a flow of wins between two places.
// Wins at a table add up to its matches, so every matrix here is a sum of these.
func (m *model) link(matrix []float64, a, b int, variance float64) {
	matrix[a*m.n+a] += variance
	matrix[b*m.n+b] += variance
	matrix[a*m.n+b] -= variance
	matrix[b*m.n+a] -= variance
}

// pin takes the place that is held at zero out of a matrix.
func (m *model) pin(matrix []float64, diagonal float64) {
	for i := range m.n {
		matrix[i*m.n+m.zero] = 0
		matrix[m.zero*m.n+i] = 0
	}
	matrix[m.zero*m.n+m.zero] = diagonal
}

// slope gives the gradient of the log-likelihood, and factors its curvature.
func (m *model) slope(strength []float64) ([]float64, *mat.Cholesky) {
	gradient := make([]float64, m.n)
	curvature := make([]float64, m.n*m.n)
	var p []float64
	for _, t := range m.tables {
		p = m.chances(p[:0], t, strength)
		matches := t.matches() + floats.Sum(t.prior)
		for i, bot := range t.Bots {
			for j, rival := range t.Bots[:i] {
				// Pair by pair, so that lopsided scores lose no precision.
				surplus := t.wins(i)*p[j] - t.wins(j)*p[i]
				gradient[m.place[bot]] += surplus
				gradient[m.place[rival]] -= surplus
				m.link(curvature, m.place[bot], m.place[rival], matches*p[i]*p[j])
			}
		}
	}
	gradient[m.zero] = 0
	m.pin(curvature, 1)

	// The curvature is positive definite, but rounding can hide that where
	// tables differ enormously in weight.
	var factors mat.Cholesky
	for nudge := 1e-14; !factors.Factorize(mat.NewSymDense(m.n, curvature)); nudge *= 10 {
		for i := range m.n {
			curvature[i*m.n+i] += nudge * (1 + curvature[i*m.n+i])
		}
	}
	return gradient, &factors
}

// maximise finds the likeliest strengths by Newton's method.
func (m *model) maximise() []float64 {
	const (
		maxSteps  = 500
		tolerance = 1e-7 // convergence is quadratic, so the error left is far smaller
	)
	strength := make([]float64, m.n)
	step := mat.NewVecDense(m.n, nil)
	for range maxSteps {
		gradient, curvature := m.slope(strength)
		// The only error is a warning of poor conditioning, which later steps mend.
		_ = curvature.SolveVecTo(step, mat.NewVecDense(m.n, gradient))
		// Over a change c in the gaps at a table, the curvature changes by a
		// factor of at most e^c. Shortened to log(1+c), a step always climbs.
		change := m.largestChange(step.RawVector().Data)
		if change > 0 {
			floats.AddScaled(strength, math.Log1p(change)/change, step.RawVector().Data)
		}
		if change < tolerance {
			break
		}
	}
	return strength
}

// largestChange is the most that a step moves two bots of one table apart.
func (m *model) largestChange(step []float64) float64 {
	change := 0.0
	for _, t := range m.tables {
		low := math.Inf(1)
		high := math.Inf(-1)
		for _, bot := range t.Bots {
			low = min(low, step[m.place[bot]])
			high = max(high, step[m.place[bot]])
		}
		change = max(change, high-low)
	}
	return change
}
