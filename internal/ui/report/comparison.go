package report

import (
	"fmt"
	"io"
	"math"

	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/analysis/reproduce"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/results"
)

// Comparison prints the verdict on two bots.
func Comparison(w io.Writer, format Format, rules hand.Rules, c results.Comparison) error {
	return Print(w, format, c, []results.Comparison{c}, func(p *Page) {
		bot := c.Bot
		other := c.Other
		if bot == other {
			bot = "the first " + bot
			other = "the second " + other
		}
		p.Text(verdict(c, bot, other))
		p.Text(evidence(rules, c, bot, other)...)
		for _, f := range c.Faults {
			p.fault(f, reproduce.SeeItWith(f.Command))
		}
	})
}

func verdict(c results.Comparison, bot, other string) string {
	l := leadOf(c.EloLead, c.PointsLead)
	if c.Verdict == results.Weaker {
		bot, other = other, bot
		l = l.reversed()
	}
	words := l.estimated()
	if c.Exact {
		words = l.exact() + ", exactly"
	}
	switch {
	case c.Verdict == results.Equal && c.Exact:
		return fmt.Sprintf("%s and %s are exactly equal.", bot, other)
	case c.Verdict == results.Equal:
		return fmt.Sprintf("%s and %s are equal to within %g %s: the difference is %s.", bot, other, c.Margin, l.unit, words)
	case c.Verdict == results.Undecided:
		return fmt.Sprintf("It is undecided whether %s or %s is stronger: the difference is %s. It would take more matches.", bot, other, words)
	}
	return fmt.Sprintf("%s is stronger than %s by %s.", bot, other, words)
}

// evidence gives the lines that say what a verdict rests on.
func evidence(rules hand.Rules, c results.Comparison, bot, other string) (lines []string) {
	switch {
	case c.Exact && c.EloLead != nil:
		lines = append(lines, fmt.Sprintf("By their answers in every position, %s wins %s of matches.", bot, text.Percent(c.WinRate)))
	case c.Exact:
		lines = append(lines, "That is by their answers in every position.")
	case c.EloLead != nil:
		lines = append(lines, fmt.Sprintf("%s won %s of %s matches (%s); with the luck taken out, %s.",
			bot, text.Count(c.Wins), text.Count(c.Matches), text.Percent(float64(c.Wins)/float64(c.Matches)), text.Percent(c.WinRate)))
	default:
		lines = append(lines, fmt.Sprintf("On the same dice, %s scored more in %s of %s matches.", bot, text.Count(c.Wins), text.Count(c.Matches/2)))
	}
	if rules.Players() > 2 {
		lines = append(lines, equalShare(rules, other))
	}
	if c.Why != "" {
		lines = append(lines, "There is no exact answer, since "+c.Why+".")
	}
	if c.Exact {
		return append(lines, "Rules "+c.Rules)
	}
	return append(lines, fmt.Sprintf("Rules %s; seed %s", c.Rules, c.Seed))
}

func equalShare(rules hand.Rules, rival string) string {
	return fmt.Sprintf("It has one seat and %s the other %d, so an equal share, or 0 Elo, is %s.", rival, rules.Players()-1, text.Percent(1/float64(rules.Players())))
}

// A lead is how far a bot is above another.
type lead struct {
	low, mid, high float64
	unit           string
	digits         int
}

// leadOf takes the one that is not nil.
func leadOf(elo *results.EloLead, points *results.PointsLead) lead {
	if elo != nil {
		return lead{elo.EloLow, elo.Elo, elo.EloHigh, "Elo", 1}
	}
	return lead{points.PointsLow, points.Points, points.PointsHigh, "points a match", 2}
}

// reversed is the other bot's lead.
func (l lead) reversed() lead { return lead{-l.high, -l.mid, -l.low, l.unit, l.digits} }

func (l lead) number(x float64) string {
	switch {
	case x <= -duel.EloBound:
		return "-∞"
	case x >= duel.EloBound:
		return "∞"
	}
	return fmt.Sprintf("%.*f", l.digits, x+0) // adding 0 turns −0 into 0
}

// exact never shows a lead as zero that is not.
func (l lead) exact() string {
	for l.mid != 0 && math.Abs(l.mid) < math.Pow10(1-l.digits) {
		l.digits++
	}
	return l.number(l.mid) + " " + l.unit
}

func (l lead) estimated() string {
	if l.high-l.low < math.Pow10(1-l.digits) {
		l.digits++
	}
	return fmt.Sprintf("%s %s (95%%: %s to %s)", l.number(l.mid), l.unit, l.number(l.low), l.number(l.high))
}
