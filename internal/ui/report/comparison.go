package report

import (
	"fmt"
	"io"
	"math"

	"github.com/dicearena/dicearena/internal/analysis/compare"
	"github.com/dicearena/dicearena/internal/ui/text"
	"github.com/dicearena/dicearena/results"
)

// Comparison prints the verdict on two bots.
func Comparison(w io.Writer, format Format, c results.Comparison) error {
	return Print(w, format, c, []results.Comparison{c}, func(p *Page) {
		bot, other := c.Bot, c.Other
		if bot == other {
			bot, other = "the first "+bot, "the second "+other
		}
		p.Text(verdict(c, bot, other))
		if c.EloLead != nil {
			p.Text(
				fmt.Sprintf("%s won %s of %s matches (%s); with the luck taken out, %s.",
					bot, text.Count(c.Wins), text.Count(c.Matches), text.Percent(float64(c.Wins)/float64(c.Matches)), text.Percent(c.WinRate)),
				fmt.Sprintf("Rules %s; seed %s", c.Rules, c.Seed))
		} else {
			p.Text(
				fmt.Sprintf("On the same dice, %s scored more in %s of %s matches.", bot, text.Count(c.Wins), text.Count(c.Matches/2)),
				fmt.Sprintf("Rules %s; seed %s", c.Rules, c.Seed))
		}
		for _, f := range c.Faults {
			p.Textf("%s: %s (%s). The first:", f.Bot, text.Plural(f.Count, "forfeit"), f.Reason)
			p.Block(f.Detail)
		}
	})
}

func verdict(c results.Comparison, bot, other string) string {
	low, mid, high, unit, digits := 0.0, 0.0, 0.0, "Elo", 1
	if c.EloLead != nil {
		low, mid, high = c.EloLow, c.Elo, c.EloHigh
	} else {
		low, mid, high, unit, digits = c.PointsLow, c.Points, c.PointsHigh, "points a match", 2
	}
	if c.Verdict == results.Weaker {
		bot, other, low, mid, high = other, bot, -high, -mid, -low
	}
	if high-low < math.Pow10(1-digits) {
		digits++
	}
	number := func(x float64) string {
		if math.Abs(x) >= compare.EloBound {
			return map[bool]string{true: "-∞", false: "∞"}[x < 0]
		}
		return fmt.Sprintf("%.*f", digits, x+0)
	}
	lead := fmt.Sprintf("%s %s (95%%: %s to %s)", number(mid), unit, number(low), number(high))
	switch c.Verdict {
	case results.Equal:
		return fmt.Sprintf("%s and %s are equal to within %g %s: the difference is %s.", bot, other, c.Margin, unit, lead)
	case results.Undecided:
		return fmt.Sprintf("It is undecided whether %s or %s is stronger: the difference is %s. Raise --max-matches to go on.", bot, other, lead)
	}
	return fmt.Sprintf("%s is stronger than %s by %s.", bot, other, lead)
}
