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

const holdBar = 24

// Advice prints the holds of a position, which are the main list, and a bot's choice.
func Advice(w io.Writer, format Format, a coach.Advice) error {
	return Print(w, format, a, a.Holds, func(p *Page) {
		p.Heading(fmt.Sprintf("%s (%s), %s left", faceList(a.Dice), spaced(a.Hand), text.Plural(a.RollsLeft, "roll")))
		p.Text(fmt.Sprintf("Rules %s; %s.", a.Name, setting(a.Rules, a.Position, a.RivalScores)))

		most := 1.0
		if a.Measure == coach.TurnPoints {
			most = a.Holds[0].Value
		}
		columns := []Column{{Title: "Keep"}, {Title: measureTitle[a.Measure], Right: true}, {Title: "Loss", Right: true}, {}}
		if a.Bot != nil {
			columns = append(columns, Column{Wraps: true})
		}
		rows := make([][]string, len(a.Holds))
		for i, h := range a.Holds {
			rows[i] = []string{keepName(h.Keep), measured(a.Measure, h.Value), "best", shareBar(h.Value/most, holdBar), ""}
			if h.Loss > 0 {
				rows[i][2] = lossText(a.Measure, h.Loss)
			}
			if a.Bot != nil && slices.Equal(h.Keep, a.Bot.Keep) {
				rows[i][4] = "← " + a.Bot.Name
			}
		}
		p.Grid(columns, rows)
		p.Text(adviceLegend(a))
		if a.Bot != nil {
			p.choice(a.Measure, a.Bot)
		}
	})
}

var measureTitle = map[coach.Measure]string{coach.RoundChance: "Round", coach.MatchChance: "Match", coach.TurnPoints: "Points"}

func adviceLegend(a coach.Advice) string {
	switch {
	case a.Measure == coach.MatchChance:
		return "Match: the chance to win it, if both play perfectly from here."
	case a.Measure == coach.TurnPoints && a.Exact:
		return "Points: the mean of this turn, played perfectly from here."
	case a.Measure == coach.TurnPoints:
		return "Points: the mean of this turn, played for points from here. With three players or more " +
			"that is a heuristic: it ignores the scores, so it may not be the best way to win."
	case a.Exact:
		return "Round: the chance to take it, draws replayed, if both play perfectly from here."
	}
	return fmt.Sprintf("Round: an estimate of the chance to take it. With three players or more this is a heuristic: "+
		"every seat is taken to play for this round alone, and a share in a draw counts as 1 in %d.", a.Rules.Players())
}

func (p *Page) choice(measure coach.Measure, c *coach.Choice) {
	words := c.Name + " " + keepVerb(c.Keep, "s")
	if c.Reason != "" {
		words += " (" + c.Reason + ")"
	}
	if c.Loss > 0 {
		p.Textf("%s, a loss of %s.", words, lossText(measure, c.Loss))
	} else {
		p.Textf("%s. No hold is better.", words)
	}
	if strings.TrimSpace(c.Output) != "" {
		p.Text("It printed:")
		p.Block(c.Output)
	}
}

var ordinals = [hand.MaxPlayers]string{"first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"}

// setting words a position besides its dice.
func setting(rules hand.Rules, at coach.Position, rivalScores []int) string {
	var parts []string
	if rules.Players() > 1 {
		parts = append(parts, ordinals[at.Seat]+" seat")
	}
	if at.ToBeat != nil {
		h, _ := hand.Of((*[5]int)(at.ToBeat))
		against := fmt.Sprintf("against %s (%s)", faceList(at.ToBeat), spaced(rules.Ranking().Category[h].String()))
		if rules.Has(hand.FewerRolls | hand.RollLimit) {
			against += " made in " + text.Plural(at.RivalRolls, "roll")
		}
		parts = append(parts, against)
	}
	if rules.Aim() == hand.WinMatch || at.Round > 1 {
		round := fmt.Sprint("round ", at.Round)
		if rules.HasPoints() {
			round += fmt.Sprint(" of ", rules.Rounds())
		}
		round += fmt.Sprint(" at ", at.Score)
		if len(rivalScores) > 0 {
			round += " to " + text.Series(strings.Fields(faceList(rivalScores)), "and")
		}
		parts = append(parts, round)
	}
	if len(parts) == 0 {
		return "alone"
	}
	return strings.Join(parts, ", ")
}

func spaced(category string) string { return strings.ReplaceAll(category, "-", " ") }

func faceList(faces []int) string { return strings.Trim(fmt.Sprint(faces), "[]") }

func keepName(faces []int) string {
	switch len(faces) {
	case 0:
		return "none"
	case 5:
		return "stand"
	}
	return faceList(faces)
}

// keepVerb words a hold. The ending is "s" where somebody does it.
func keepVerb(faces []int, ending string) string {
	switch len(faces) {
	case 0:
		return "roll" + ending + " all five"
	case 5:
		return "stand" + ending
	}
	return "keep" + ending + " " + faceList(faces)
}

func measured(measure coach.Measure, value float64) string {
	if measure == coach.TurnPoints {
		return fmt.Sprintf("%.3f", value)
	}
	return fmt.Sprintf("%.2f%%", 100*value)
}

// lossText never shows a loss as zero.
func lossText(measure coach.Measure, loss float64) string {
	words := measured(measure, loss)
	if words == measured(measure, 0) {
		at := strings.LastIndexByte(words, '0')
		return "<" + words[:at] + "1" + words[at+1:]
	}
	return words
}
