package report

import (
	"strconv"
	"strings"

	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/ui/standing"
	"github.com/dicearena/dicearena/results"
)

const (
	crossCell = len("100.0")
	crossName = 20 // the width that is set aside for long names
)

// headToHead gives, by place in the standings, each bot's score against each other one.
func headToHead(standings []results.Standing, tables []results.Table) [][]standing.Score {
	scores := make([][]standing.Score, len(standings))
	for i := range scores {
		scores[i] = make([]standing.Score, len(standings))
	}
	standing.EachPair(standings, tables, func(bot, rival int, s standing.Score) { scores[bot][rival].Add(s) })
	return scores
}

// crossCaption says what the cells are. Where some are exact and others not, it gives the mark of the others.
func crossCaption(standings []results.Standing, scores [][]standing.Score) (caption, playedMark string) {
	var exact, played bool
	for _, row := range scores {
		for _, s := range row {
			exact = exact || s.Exact
			played = played || s.Known() && !s.Exact
		}
	}
	const chance = "The exact % chance that the row's bot wins a match against the column's."
	switch {
	case exact && played:
		return chance + " With ~, the % of the matches played that it won.", "~"
	case exact:
		return chance, ""
	case len(standings[0].SeatWins) > 2:
		return "Of the matches that either won at the same table, the % won by the row's bot.", ""
	}
	return "The % of matches that the row's bot won against the column's.", ""
}

func crossText(s standing.Score, playedMark string) string {
	if !s.Known() {
		return "-"
	}
	percent := strings.TrimSuffix(text.Percent(s.Share()), "%")
	if s.Exact {
		return percent
	}
	if playedMark != "" && percent == "100.0" {
		percent = "100" // so that it fits
	}
	return playedMark + percent
}

// crossColumns is the number of bots whose columns fit side by side.
func (p *Page) crossColumns(names []string) int {
	if p.markdown {
		return 20
	}
	nameWidth := min(crossName, widest(names))
	room := p.width - len("Rank") - len(gap) - nameWidth
	return max(2, room/(crossCell+len(gap)))
}

// cross prints who beats whom, in as many tables as the columns need.
func (p *Page) cross(standings []results.Standing, names []string, tables []results.Table) {
	if len(standings) < 2 || standings[0].Rating == nil {
		return
	}
	p.Heading("Who beats whom")
	scores := headToHead(standings, tables)
	caption, playedMark := crossCaption(standings, scores)
	p.Text(caption)
	step := p.crossColumns(names)
	named := len("Rank") + len(gap) + widest(names)
	for _, name := range names {
		named += len(gap) + max(crossCell, text.Width(name))
	}
	for first := 0; first < len(standings); first += step {
		last := min(first+step, len(standings))
		columns := []Column{{Title: "Rank"}, {Title: "Bot", Wraps: true}}
		for j := first; j < last; j++ {
			title := "v " + strconv.Itoa(standings[j].Rank)
			if named <= p.width {
				title = names[j]
			}
			columns = append(columns, Column{Title: title, Right: true})
		}
		rows := make([][]string, len(standings))
		for i, s := range standings {
			rows[i] = []string{strconv.Itoa(s.Rank), names[i]}
			for j := first; j < last; j++ {
				rows[i] = append(rows[i], crossText(scores[i][j], playedMark))
			}
		}
		p.Grid(columns, rows)
	}
}
