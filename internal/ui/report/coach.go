package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/dicearena/dicearena/internal/analysis/coach"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/ui/text"
)

const mistakeBar = 12

// Coaching prints a bot's strength and its mistakes, which are the main list.
// The formats that people read show only the costliest so many.
func Coaching(w io.Writer, format Format, rules hand.Rules, r coach.Report, shown int) error {
	return Print(w, format, r, r.Mistakes, func(p *Page) {
		p.Heading("The strength of " + r.Bot)
		if r.Exact {
			p.Textf("Rules %s; exact, from its answers in %s.", r.Rules, text.Plural(r.Positions, "position"))
		} else {
			p.Text(fmt.Sprintf("Rules %s; estimated from %s, since %s.", r.Rules, text.Plural(r.Matches, "luck-adjusted match"), r.Why), "Seed "+r.Seed)
		}
		if r.Solitaire != nil {
			p.totals(r)
		} else {
			p.scores(r)
		}
		if r.Strikes > 0 {
			p.Textf("It earned %s for failures that did not repeat. To look for the cause, use dicearena check.", text.Plural(r.Strikes, "strike"))
		}
		switch {
		case len(r.Mistakes) > 0:
			p.mistakes(rules, r, min(shown, len(r.Mistakes)))
		case r.Exact:
			p.Text("It makes no mistakes: this is perfect play.")
		default:
			p.Text("It made no mistake in the matches that were examined.")
		}
	})
}

func (p *Page) scores(r coach.Report) {
	columns := []Column{{Title: "Against"}}
	for _, title := range []string{"Wins", "First seat", "Second seat", "Elo"} {
		columns = append(columns, Column{Title: title, Right: true})
	}
	if !r.Exact {
		columns = append(columns, Column{Title: "95% interval", Right: true})
	}
	row := func(rival string, s *coach.Score) []string {
		return []string{
			rival, text.Percent(s.WinRate), text.Percent(s.FirstSeat), text.Percent(s.SecondSeat),
			fmt.Sprintf("%+.1f", s.Elo), fmt.Sprintf("%+.1f to %+.1f", s.EloLow, s.EloHigh),
		}
	}
	p.Grid(columns, [][]string{row("reference", r.VsReference), row("optimal", r.VsOptimal)})
}

func (p *Page) totals(r coach.Report) {
	t, interval := r.Solitaire, ""
	if !r.Exact {
		interval = fmt.Sprintf(" (95%% interval %.2f to %.2f)", t.Low, t.High)
	}
	p.Textf("It averages %.2f points a game%s; reference averages %.2f, and optimal %.2f.", t.Mean, interval, t.Reference, t.Optimal)
}

func (p *Page) mistakes(rules hand.Rules, r coach.Report, shown int) {
	unit, amount := "Elo", func(m coach.Mistake) float64 { return *m.Elo }
	digits, legend := 1, "Elo: the kind's part of the distance to optimal, by frequency times loss."
	if r.Solitaire != nil {
		unit, amount = "Points", func(m coach.Mistake) float64 { return *m.Points }
		digits, legend = 2, "Points: what the kind costs in a game."
	}
	p.Heading("What costs most")
	rows := make([][]string, shown)
	for i, m := range r.Mistakes[:shown] {
		rows[i] = []string{
			text.Count(i + 1), m.Kind, smallChance(m.Frequency), lossText(r.Measure, m.MeanLoss),
			fmt.Sprintf("%.*f", digits, amount(m)), Bar(m.Share/r.Mistakes[0].Share, mistakeBar),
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
			fmt.Sprintf("%d. %s, %s left; %s.", i+1, faceList(m.Dice), text.Plural(m.RollsLeft, "roll"), setting(rules, m.Position)),
			fmt.Sprintf("   It %s. Best is to %s; the loss is %s.", keepVerb(m.Keep, "s"), keepVerb(m.Best, ""), lossText(r.Measure, m.Loss)))
		p.Block(m.Essentials(rules).Command(rules))
	}
}

var lossLegend = map[coach.Measure]string{
	coach.RoundChance: "the chance in the round that it gives away.",
	coach.MatchChance: "the chance in the match that it gives away.",
	coach.TurnPoints:  "the mean points that it gives away.",
}
