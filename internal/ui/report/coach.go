package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/analysis/coach"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/text"
)

const mistakeBar = 12

// Coaching prints a bot's strength and its mistakes, which are the main list.
// The formats that people read show only the costliest so many.
func Coaching(w io.Writer, format Format, rules hand.Rules, r coach.Report, shown int) error {
	return Print(w, format, r, r.Mistakes, func(p *Page) {
		p.Heading("The strength of " + r.Bot)
		p.Text(coachingBasis(r)...)
		if r.Solitaire != nil {
			p.totals(r)
		} else {
			p.scores(rules, r)
		}
		if r.Strikes > 0 {
			p.Textf("It earned %s for failures that did not repeat. To look for the cause, use dicearena check.", text.Plural(r.Strikes, "strike"))
		}
		switch {
		case len(r.Mistakes) > 0:
			p.mistakes(rules, r, min(shown, len(r.Mistakes)))
		case r.Heuristic:
			p.Text("It was never seen to differ from optimal for the worse.")
		case r.Exact || r.Positions > 0:
			p.Text("It makes no mistakes: this is perfect play.")
		default:
			p.Text("It made no mistake in the matches that were examined.")
		}
	})
}

// coachingBasis gives the lines that say what a report rests on.
func coachingBasis(r coach.Report) []string {
	answers := "its answers in every position"
	if r.Positions > 0 {
		answers = "its answers in " + text.Plural(r.Positions, "position")
	}
	estimate := fmt.Sprintf("estimated from %s, since %s.", text.Plural(r.Matches, "luck-adjusted match"), r.Why)
	switch {
	case r.Exact:
		return []string{fmt.Sprintf("Rules %s; exact, from %s.", r.Rules, answers)}
	case r.Matches == 0:
		return []string{fmt.Sprintf("Rules %s; computed from %s.", r.Rules, answers)}
	case r.Positions > 0 || r.VsReference != nil && r.VsReference.Exact:
		return []string{fmt.Sprintf("Rules %s; computed from %s, but for %s %s", r.Rules, answers, r.Other, estimate), "Seed " + r.Seed}
	}
	return []string{fmt.Sprintf("Rules %s; %s", r.Rules, estimate), "Seed " + r.Seed}
}

func (p *Page) scores(rules hand.Rules, r coach.Report) {
	// More seats than these would not fit a line, and get a grid of their own.
	const seatsBeside = 2
	rivals := []string{"reference", "optimal"}
	scores := []*coach.Score{r.VsReference, r.VsOptimal}
	if r.VsOther != nil {
		rivals = append(rivals, r.Other)
		scores = append(scores, r.VsOther)
	}
	grid := func(titles []string, cells func(*coach.Score) []string) {
		columns := []Column{{Title: "Against", Wraps: true}}
		rows := make([][]string, len(scores))
		for _, title := range titles {
			columns = append(columns, Column{Title: title, Right: true})
		}
		for i, s := range scores {
			rows[i] = append([]string{rivals[i]}, cells(s)...)
		}
		p.Grid(columns, rows)
	}
	bySeat := func(s *coach.Score) (cells []string) {
		for _, rate := range s.Seats {
			cells = append(cells, text.Percent(rate))
		}
		return cells
	}
	titles := []string{"Wins", "Elo"}
	beside := rules.Players() == seatsBeside
	if beside {
		titles = slices.Insert(titles, 1, "First seat", "Second seat")
	}
	if r.Matches > 0 {
		titles = append(titles, "95% interval")
	}
	grid(titles, func(s *coach.Score) []string {
		cells := []string{text.Percent(s.WinRate), fmt.Sprintf("%+.1f", s.Elo), "exact"}
		if !s.Exact {
			cells[2] = fmt.Sprintf("%+.1f to %+.1f", s.EloLow, s.EloHigh)
		}
		if beside {
			cells = slices.Insert(cells, 1, bySeat(s)...)
		}
		return cells
	})
	if !beside {
		titles = nil
		for _, ordinal := range ordinals[:rules.Players()] {
			titles = append(titles, text.Capital(ordinal))
		}
		grid(titles, bySeat)
		p.Text(equalShare(rules, "the rival"), "With three or more, optimal is a heuristic and not perfect play, so the distance to it and the mistakes are estimates.")
	}
}

func (p *Page) totals(r coach.Report) {
	t := r.Solitaire
	interval := ""
	other := ""
	if t.Low < t.High {
		interval = fmt.Sprintf(" (95%% interval %.2f to %.2f)", t.Low, t.High)
	}
	if t.Other != nil {
		other = fmt.Sprintf(" %s %.2f,", r.Other, *t.Other)
	}
	p.Textf("It averages %.2f points a game%s; reference averages %.2f,%s and optimal %.2f.", t.Mean, interval, t.Reference, other, t.Optimal)
}

func (p *Page) mistakes(rules hand.Rules, r coach.Report, shown int) {
	unit := "Elo"
	amount := func(m coach.Mistake) float64 { return *m.Elo }
	digits := 1
	legend := "Elo: the kind's part of the distance to optimal, by frequency times loss."
	if r.Solitaire != nil {
		unit = "Points"
		amount = func(m coach.Mistake) float64 { return *m.Points }
		digits = 2
		legend = "Points: what the kind costs in a game."
	}
	p.Heading("What costs most")
	rows := make([][]string, shown)
	for i, m := range r.Mistakes[:shown] {
		rows[i] = []string{
			text.Count(i + 1), m.Kind, smallChance(m.Frequency), lossText(r.Measure, m.MeanLoss),
			fmt.Sprintf("%.*f", digits, amount(m)), shareBar(m.Share/r.Mistakes[0].Share, mistakeBar),
		}
	}
	p.Grid([]Column{
		{Title: "#", Right: true}, {Title: "Mistake", Wraps: true}, {Title: "Turns", Right: true},
		{Title: "Loss", Right: true}, {Title: unit, Right: true}, {},
	}, rows)

	var notes []string
	if rest := r.Mistakes[shown:]; len(rest) > 0 {
		var sum float64
		for _, m := range rest {
			sum += amount(m)
		}
		notes = append(notes, fmt.Sprintf("Not shown: %s, %.*f %s in all. See more with --top.",
			text.Plural(len(rest), "more kind"), digits, sum, strings.Replace(unit, "P", "p", 1)))
	}
	p.Text(append(notes, "Turns: how often it happens. Loss: "+lossLegend[r.Measure], legend)...)

	p.Heading("An example of each")
	for i, m := range r.Mistakes[:shown] {
		p.Text(
			fmt.Sprintf("%d. %s, %s left; %s.", i+1, faceList(m.Dice), text.Plural(m.RollsLeft, "roll"), setting(rules, m.Position, m.RivalScores)),
			fmt.Sprintf("   It %s. Best is to %s; the loss is %s.", keepVerb(m.Keep, "s"), keepVerb(m.Best, ""), lossText(r.Measure, m.Loss)))
		p.Block(m.Command)
	}
}

var lossLegend = map[coach.Measure]string{
	coach.RoundChance: "the chance in the round that it gives away.",
	coach.MatchChance: "the chance in the match that it gives away.",
	coach.TurnPoints:  "the mean points that it gives away.",
}
