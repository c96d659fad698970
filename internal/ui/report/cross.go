package report

import (
	"strconv"
	"strings"

	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/results"
)

const (
	crossCell = len("100.0")
	crossName = 20 // the width that is set aside for long names
)

// headToHead gives, by place in the standings, each bot's wins at the tables
// that it shared with each other one.
func headToHead(standings []results.Standing, tables []results.Table) [][]int64 {
	type version struct{ bot, version string }
	places := map[version]int{}
	wins := make([][]int64, len(standings))
	for i, s := range standings {
		places[version{s.Bot, s.Version}] = i
		places[version{s.Bot, ""}] = i
		wins[i] = make([]int64, len(standings))
	}
	for _, t := range tables {
		var seated, won []int64
		for i, bot := range t.Bots {
			key := version{bot: bot}
			if i < len(t.Versions) {
				key.version = t.Versions[i]
			}
			if place, ok := places[key]; ok {
				seated = append(seated, int64(place))
				won = append(won, t.Wins[i])
			}
		}
		for i, place := range seated {
			for _, other := range seated {
				if other != place {
					wins[place][other] += won[i]
				}
			}
		}
	}
	return wins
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
	if len(standings[0].SeatWins) > 2 {
		p.Text("Of the matches that either won at the same table, the % won by the row's bot.")
	} else {
		p.Text("The % of matches that the row's bot won against the column's.")
	}
	wins := headToHead(standings, tables)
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
				cell := "-"
				if decided := wins[i][j] + wins[j][i]; decided > 0 {
					cell = strings.TrimSuffix(text.Percent(float64(wins[i][j])/float64(decided)), "%")
				}
				rows[i] = append(rows[i], cell)
			}
		}
		p.Grid(columns, rows)
	}
}
