// Package elo turns match results into ratings.
//
// It fits all results at once by maximum likelihood, so ratings do not depend
// on the order in which matches finish. In the model, the winner at a table is
// drawn in proportion to strength; for two bots that is Bradley-Terry. No
// rating is returned without its interval.
package elo

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

const (
	// Base is the rating of the anchor, and the mean of a group that lacks it.
	Base = 1500
	// Z is the half-width of a 95% interval, in standard errors.
	Z = 1.959963984540054

	scale = 400 / math.Ln10 // Elo per unit of log-strength
)

// A Table holds all the results among two or more bots.
type Table struct {
	Bots []int
	Wins []int64
	// Sets is the number of independent units, each of equally many matches.
	Sets int64
	// Products[i*len(Bots)+j] is the sum over sets of bot i's wins in the set
	// times bot j's. It is not read if every match is a set of its own.
	Products []int64

	// Expected, if set, stands in place of the three above. It has each bot's exact chance
	// times the matches that the table weighs as, and adds nothing to an interval.
	Expected []float64
}

// won gives the wins of the bot in a seat.
func (t *Table) won(seat int) float64 {
	if t.Expected != nil {
		return t.Expected[seat]
	}
	return float64(t.Wins[seat])
}

func (t *Table) matches() (sum float64) {
	for seat := range t.Bots {
		sum += t.won(seat)
	}
	return sum
}

// winner gives a seat that has won.
func (t *Table) winner() (seat int) {
	for t.won(seat) == 0 {
		seat++
	}
	return seat
}

// A Rating is one bot's place on the Elo scale.
type Rating struct {
	Elo      float64
	Error    float64 // standard error; 0 for the anchor
	Anchored bool    // a chain of tables leads to the anchor
	Prior    bool    // finite only by the prior
}

// Ratings are the result of a fit.
type Ratings struct {
	Bots []Rating

	group []*group // of each bot
	place []int    // of each bot in its group
}

// A group is some bots that tables connect. Ratings compare within one only.
type group struct {
	bots       []int
	tables     []table
	anchor     int // its place, or -1
	covariance *mat.Dense
}

// A table is a Table as the fit sees it.
type table struct {
	*Table
	prior []float64 // wins added to each bot; nil for most tables
}

// Fit rates the bots numbered below n. The anchor is one of them, or -1. A bot
// that has not played is a group of its own, whose rating means nothing.
func Fit(n int, tables []Table, anchor int) Ratings {
	r := Ratings{Bots: make([]Rating, n), group: make([]*group, n), place: make([]int, n)}
	played := make([]table, 0, len(tables))
	for i := range tables {
		if tables[i].matches() > 0 {
			played = append(played, table{Table: &tables[i]})
		}
	}
	tier := addPrior(n, played)

	var groups []*group
	for _, bots := range hasMet(n, played).components() {
		g := &group{bots: bots, anchor: -1}
		for place, bot := range bots {
			r.group[bot] = g
			r.place[bot] = place
			if bot == anchor {
				g.anchor = place
			}
		}
		groups = append(groups, g)
	}
	for _, t := range played {
		g := r.group[t.Bots[0]]
		g.tables = append(g.tables, t)
	}
	for _, g := range groups {
		r.rate(g, tier)
	}
	return r
}

func (r Ratings) rate(g *group, tier []int) {
	m := model{n: len(g.bots), place: r.place, tables: g.tables, zero: max(g.anchor, 0)}
	strength := m.maximise()
	g.covariance = m.covariance(strength)
	g.tables = nil

	tiered := false
	if g.anchor < 0 {
		centre(strength, g.covariance)
		for _, bot := range g.bots {
			tiered = tiered || tier[bot] != tier[g.bots[0]]
		}
	}
	for place, bot := range g.bots {
		r.Bots[bot] = Rating{
			Elo:      Base + scale*strength[place],
			Error:    scale * math.Sqrt(max(0, g.covariance.At(place, place))),
			Anchored: g.anchor >= 0,
			Prior:    tiered || tier[bot] != tier[g.bots[m.zero]],
		}
	}
}

// centre measures strengths, and their covariance, from their mean.
func centre(strength []float64, covariance *mat.Dense) {
	n := float64(len(strength))
	withMean := make([]float64, len(strength))
	var mean, ofMean float64
	for i, s := range strength {
		mean += s / n
		for _, c := range covariance.RawRowView(i) {
			withMean[i] += c / n
		}
		ofMean += withMean[i] / n
	}
	for i := range strength {
		strength[i] -= mean
	}
	covariance.Apply(func(i, j int, c float64) float64 { return c - withMean[i] - withMean[j] + ofMean }, covariance)
}

// Separated reports whether the 95% interval of the difference between two
// ratings excludes zero. Bots of different groups are never separated.
func (r Ratings) Separated(a, b int) bool {
	if r.group[a] != r.group[b] {
		return false
	}
	c := r.group[a].covariance
	i := r.place[a]
	j := r.place[b]
	variance := c.At(i, i) + c.At(j, j) - 2*c.At(i, j)
	return math.Abs(r.Bots[a].Elo-r.Bots[b].Elo) > Z*scale*math.Sqrt(max(0, variance))
}
