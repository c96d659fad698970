package report

import (
	"fmt"
	"io"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/check"
	"github.com/dicearena/dicearena/internal/ui/text"
)

// Check prints what checking some bots found.
func Check(w io.Writer, format Format, r check.Report) error {
	return Print(w, format, r, r.Bots, func(p *Page) {
		for _, bot := range r.Bots {
			drawCheck(p, r, bot)
		}
	})
}

func drawCheck(p *Page, r check.Report, bot check.Result) {
	verdict := "passes"
	if !bot.OK {
		verdict = "fails"
	}
	if r.Rules != "standard" {
		verdict += " under " + r.Rules
	}
	if len(bot.Warnings) > 0 {
		verdict += ", with " + text.Plural(len(bot.Warnings), "warning")
	}
	p.Heading(bot.Bot + " " + verdict)
	if bot.OK {
		positions, same := text.Count(bot.Positions)+", a sample", "yes"
		if bot.EveryHand {
			positions = text.Count(bot.Positions) + ", with every hand in each seat and roll"
		}
		if !*bot.Repeatable {
			same = "no"
		}
		p.Grid([]Column{{Title: "Step"}, {Title: "Result", Wraps: true}}, [][]string{
			{"first answer", "after " + briefTime(bot.StartSeconds)},
			{"positions", positions},
			{"time per decision", fmt.Sprintf("%s on average; the slowest alone %s of %s",
				briefTime(bot.MeanSeconds), briefTime(bot.SlowestSeconds), briefTime(r.MoveSeconds))},
			{"same view, same answer", same},
			{"matches", fmt.Sprintf("%d played to the end", bot.Matches)},
		})
	}
	for _, f := range bot.Faults {
		if f.Count > 1 {
			p.Textf("Fault (%s) in %s of %s, first:", f.Reason, text.Count(f.Count), text.Plural(max(bot.Positions, f.Count), "position"))
		} else {
			p.Textf("Fault (%s):", f.Reason)
		}
		p.Block(f.Detail)
		if f.View != "" {
			p.Block("the whole view: " + f.View)
		}
		p.Text("What to change: " + f.Fix)
	}
	for _, warning := range bot.Warnings {
		p.Text("Warning: " + warning.Detail + " " + warning.Fix)
	}
}

// briefTime writes seconds to about two figures, down to nanoseconds.
func briefTime(seconds float64) string {
	d, unit := time.Duration(seconds*float64(time.Second)), time.Nanosecond
	for d >= 100*unit {
		unit *= 10
	}
	return d.Round(unit).String()
}
