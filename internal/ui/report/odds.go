package report

import (
	"fmt"
	"io"
	"strconv"

	"github.com/dicearena/dicearena/internal/analysis/coach"
	"github.com/dicearena/dicearena/internal/text"
)

const oddsBar = 20

// Odds prints how one roll falls and where a bot ends its turn. The hands are the main list.
func Odds(w io.Writer, format Format, o coach.Odds) error {
	return Print(w, format, o, o.Hands, func(p *Page) {
		p.Heading(fmt.Sprintf("One roll, and where %s ends its turn", o.Bot))
		p.Textf("Rules %s; the first turn of a match.", o.Rules)
		columns := []Column{{Title: "Hand"}}
		if o.MeanPoints != nil {
			columns = append(columns, Column{Title: "Points", Right: true})
		}
		columns = append(columns,
			Column{Title: "Ways", Right: true},
			Column{Title: "One roll", Right: true},
			Column{Title: "Final", Right: true},
			Column{},
		)
		var most float64
		for _, h := range o.Hands {
			most = max(most, h.Final)
		}
		rows := make([][]string, len(o.Hands))
		for i, h := range o.Hands {
			rows[i] = []string{spaced(h.Hand)}
			if h.Points != nil {
				rows[i] = append(rows[i], strconv.Itoa(*h.Points))
			}
			rows[i] = append(rows[i], text.Count(h.Ways), smallChance(h.OneRoll), smallChance(h.Final), shareBar(h.Final/most, oddsBar))
		}
		p.Grid(columns, rows)
		p.Text(oddsNotes(o)...)
	})
}

func smallChance(chance float64) string {
	if chance == 0 {
		return "0"
	}
	return lossText(coach.RoundChance, chance)
}

func oddsNotes(o coach.Odds) []string {
	notes := []string{"Ways are of the " + text.Count(coach.Ways) + " in which five dice can fall."}
	if !o.Exact {
		notes = append(notes, fmt.Sprintf("Final is an estimate: the bot's holds vary by chance, and each position was asked with %s.", text.Plural(o.Seeds, "seed")))
	}
	if o.MeanPoints != nil {
		notes = append(notes, fmt.Sprintf("The turn earns %.3f points on average; the most possible is %.3f.", *o.MeanPoints, *o.BestMeanPoints))
	}
	switch first := o.PerfectFirstSeat; {
	case first != nil && first.Round != nil:
		notes = append(notes, fmt.Sprintf("In perfect play the first seat takes %s of rounds and %s of matches.", text.Percent(*first.Round), text.Percent(first.Match)))
	case first != nil:
		notes = append(notes, fmt.Sprintf("In perfect play the first seat wins %s of matches.", text.Percent(first.Match)))
	case o.Players > 2:
		notes = append(notes, "Perfect play is not known for three players or more, nor is each seat's chance.")
	}
	return notes
}
