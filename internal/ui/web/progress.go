package web

import (
	"fmt"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/contest"
)

// attemptsPlotted bounds a plot's, so that they can be told apart on a phone.
const attemptsPlotted = 40

// An attempt is a trial or an entry that got a mark.
type attempt struct {
	At       time.Time
	Mark     float64
	HandedIn bool

	scale string // of a trial, as its flags
}

// A progressPlot has an entrant's marks from left to right. Places are percentages of its width and height.
type progressPlot struct {
	Dots   []plotDot
	Levels []plotLevel
	// Summary says in words what it shows.
	Summary string
}

type plotDot struct {
	attempt
	X, Y float64
	// FromX and FromY are the place of the dot before, or its own if it is the first.
	FromX, FromY float64
	Label        string
}

type plotLevel struct {
	Y          float64
	Mark, Name string
}

// newProgressPlot gives nil while nothing has a mark.
func newProgressPlot(f contest.Feedback, trials []attempt) *progressPlot {
	attempts := slices.Concat(trials, markedEntries(f.Versions))
	if len(attempts) == 0 {
		return nil
	}
	slices.SortStableFunc(attempts, func(a, b attempt) int { return a.At.Compare(b.At) })
	attempts = attempts[max(0, len(attempts)-attemptsPlotted):]

	scale := mark.Scale(f.Settings.Scale).WithDefaults()
	heightOf := func(got float64) float64 { return 100 * (1 - got/scale.Points) }
	plot := &progressPlot{Levels: []plotLevel{{heightOf(scale.Points), mark.Format(scale.Points), "optimal"}, {heightOf(0), "0", ""}}}
	if pass := *scale.PassPoints; pass > 0 && pass < scale.Points {
		plot.Levels = append(plot.Levels, plotLevel{heightOf(pass), mark.Format(pass), "reference"})
	}
	best := 0.0
	for i, a := range attempts {
		dot := plotDot{attempt: a, X: 100 * (float64(i) + 0.5) / float64(len(attempts)), Y: heightOf(a.Mark)}
		dot.Label = a.label(f.Zone)
		before := dot
		if i > 0 {
			before = plot.Dots[i-1]
		}
		dot.FromX = before.X
		dot.FromY = before.Y
		plot.Dots = append(plot.Dots, dot)
		best = max(best, a.Mark)
	}
	last := attempts[len(attempts)-1]
	plot.Summary = fmt.Sprintf("The latest mark here is %s, and the best %s.", mark.Format(last.Mark), mark.Format(best))
	return plot
}

func markedEntries(versions []contest.Version) (entries []attempt) {
	for _, v := range slices.Backward(versions) {
		if v.Result != nil && v.Result.Mark != nil {
			entries = append(entries, attempt{At: v.Entered, Mark: *v.Result.Mark, HandedIn: true})
		}
	}
	return entries
}

func (a attempt) label(zone contest.Zone) string {
	done := "tried"
	if a.HandedIn {
		done = "handed in"
	}
	return fmt.Sprintf("%s, %s on %s", mark.Format(a.Mark), done, zone.Show(a.At))
}
