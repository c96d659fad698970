package grades

import (
	"slices"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/contest"
)

const bands = 20

// A spread is the histogram of the entrants' marks, from 0 to the points.
type spread struct {
	Bands                   [bands]band
	Ticks                   []string
	Marked                  int
	Lowest, Median, Highest float64
	// PassAt is the place of reference's mark, in percent of the axis.
	PassAt float64
}

// A band has the marks from From up to To. Only the last includes To.
type band struct {
	From, To float64
	Count    int
	Height   float64 // in percent of the fullest
}

// newSpread is nil if nobody has a mark.
func newSpread(r contest.Report) *spread {
	var marks []float64
	for _, g := range r.Grades {
		if g.Mark != nil {
			marks = append(marks, *g.Mark)
		}
	}
	if len(marks) == 0 {
		return nil
	}
	slices.Sort(marks)
	n := len(marks)
	s := &spread{Marked: n, Lowest: marks[0], Highest: marks[n-1], PassAt: 100 * r.PassPoints / r.Points}
	s.Median = (marks[(n-1)/2] + marks[n/2]) / 2
	fullest := 0
	for _, m := range marks {
		const slack = 1e-9 // so that rounding does not put a mark on an edge into the band below
		b := &s.Bands[min(int(m/r.Points*bands+slack), bands-1)]
		b.Count++
		fullest = max(fullest, b.Count)
	}
	for i := range s.Bands {
		b := &s.Bands[i]
		b.From = r.Points * float64(i) / bands
		b.To = r.Points * float64(i+1) / bands
		b.Height = 100 * float64(b.Count) / float64(fullest)
	}
	const steps = 5
	for i := range steps + 1 {
		s.Ticks = append(s.Ticks, mark.Format(r.Points*float64(i)/steps))
	}
	return s
}
