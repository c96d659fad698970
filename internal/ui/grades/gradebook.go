package grades

import (
	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/ui/gradebook"
)

// A Gradebook is a platform's export with a contest's marks in it.
type Gradebook struct {
	*gradebook.Filled
	points  float64
	entries []gradebook.Entry // in the order of the grades
}

// FillGradebook puts in a report's marks, out of so many points. They stay in proportion to those that the entrants saw.
func FillGradebook(book *gradebook.Book, r contest.Report, points float64) *Gradebook {
	entries := make([]gradebook.Entry, len(r.Grades))
	for i, g := range r.Grades {
		entries[i] = gradebook.Entry{Name: g.Bot, By: g.By}
		if g.Mark != nil {
			entries[i].Mark = new(*g.Mark * (points / r.Points))
		}
	}
	return &Gradebook{book.Fill(entries), points, entries}
}
