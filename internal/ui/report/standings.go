package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/ui/standing"
	"github.com/dicearena/dicearena/results"
)

// A figure is one column of the standings.
type figure struct {
	title string
	cell  func(results.Standing) string
}

// roomyName is the width that names get before figures move to another table.
const roomyName = 18

// standings prints the figures in as few tables as fit, then what their marks mean.
func (p *Page) standings(standings []results.Standing, names []string) {
	ranks := make([]string, len(standings))
	for i, s := range standings {
		ranks[i] = strconv.Itoa(s.Rank)
		if s.Rank == 0 {
			ranks[i] = "-" // a contest's reference
		}
		if standing.InDoubt(standings, i) {
			ranks[i] += " ~"
		}
	}
	rankWidth := max(len("Rank"), widest(ranks))
	nameWidth := max(len("Bot"), widest(names))
	room := p.width - rankWidth - len(gap) - min(roomyName, nameWidth)
	var tables [][]figure
	used := 0
	for _, group := range figures(standings) {
		needs := 0
		for _, f := range group {
			needs += len(gap) + max(text.Width(f.title), widest(cells(standings, f)))
		}
		used += needs
		if len(tables) == 0 || used > room && !p.markdown {
			tables = append(tables, nil)
			used = needs
		}
		tables[len(tables)-1] = append(tables[len(tables)-1], group...)
	}
	for _, table := range tables {
		columns := []Column{{Title: "Rank"}, {Title: "Bot", Wraps: true}}
		rows := make([][]string, len(standings))
		for i := range rows {
			rows[i] = []string{ranks[i], names[i]}
		}
		for _, f := range table {
			columns = append(columns, Column{Title: f.title, Right: true})
			for i, cell := range cells(standings, f) {
				rows[i] = append(rows[i], cell)
			}
		}
		p.Grid(columns, rows)
	}
	p.Text(legend(standings)...)
}

func anyPlayed(standings []results.Standing) bool {
	return slices.ContainsFunc(standings, func(s results.Standing) bool { return !s.Exact })
}

// ofPlayed leaves out, for an exact bot, a figure that only matches have.
func ofPlayed(title string, cell func(results.Standing) string) figure {
	return figure{title, func(s results.Standing) string {
		if s.Exact {
			return "-"
		}
		return cell(s)
	}}
}

// figures gives the columns that apply, in groups that stay in one table.
func figures(standings []results.Standing) [][]figure {
	first := standings[0]
	var matches []figure
	wins := figure{"Chance", standing.Wins}
	if anyPlayed(standings) {
		matches = []figure{{"Matches", standing.Matches}}
		wins.title = "Wins"
	}
	if first.Rating == nil {
		return [][]figure{slices.Concat(pointFigures(standings), matches, faultFigures(standings))}
	}

	groups := [][]figure{slices.Concat([]figure{elo(standings)}, matches, []figure{wins}), faultFigures(standings)}
	if first.Points != nil {
		groups = append(groups, pointFigures(standings))
	}
	if first.Chips != nil && anyPlayed(standings) {
		groups = append(groups, []figure{ofPlayed("Chips/match", standing.Chips)})
	}
	var seats []figure
	for seat := range first.SeatWins {
		seats = append(seats, figure{humanize.Ordinal(seat + 1), func(s results.Standing) string { return seatRate(s, seat) }})
	}
	if len(seats) == 2 {
		return slices.Insert(groups, 1, seats)
	}
	return append(groups, seats)
}

func faultFigures(standings []results.Standing) []figure {
	faults := []figure{{"Forfeits", standing.Forfeits}}
	if slices.ContainsFunc(standings, func(s results.Standing) bool { return s.Strikes > 0 }) {
		faults = append(faults, figure{"Strikes", func(s results.Standing) string { return text.Count(s.Strikes) }})
	}
	return faults
}

func pointFigures(standings []results.Standing) []figure {
	if standings[0].Points == nil {
		return nil
	}
	points := []figure{interval("Points", standings, "%.2f", func(s results.Standing) (mean, low, high float64) {
		return s.MeanPoints, s.MeanPointsLow, s.MeanPointsHigh
	})}
	if anyPlayed(standings) {
		points = append(points, ofPlayed("Best", func(s results.Standing) string { return text.Count(s.BestPoints) }))
	}
	return points
}

func seatRate(s results.Standing, seat int) string {
	if s.Chances == nil && s.Matches == 0 {
		return "-"
	}
	return text.Percent(standing.SeatShare(s, seat))
}

func elo(standings []results.Standing) figure {
	plain := interval("Elo", standings, "%.1f", func(s results.Standing) (mean, low, high float64) {
		return s.Elo, s.EloLow, s.EloHigh
	})
	return figure{plain.title, func(s results.Standing) string {
		marks := ""
		if !s.Anchored {
			marks += "?"
		}
		if s.Prior {
			marks += "*"
		}
		return marks + plain.cell(s)
	}}
}

// interval lines up a column's ± signs. An uneven interval shows its wider side.
func interval(title string, standings []results.Standing, verb string, read func(results.Standing) (mean, low, high float64)) figure {
	margin := figure{cell: func(s results.Standing) string {
		mean, low, high := read(s)
		return fmt.Sprintf(verb, max(high-mean, mean-low))
	}}
	width := widest(cells(standings, margin))
	certain := func(s results.Standing) bool {
		_, low, high := read(s)
		return s.Exact && low == high
	}
	// An exact figure has no margin, and keeps its place among those that have.
	padding := ""
	if slices.ContainsFunc(standings, func(s results.Standing) bool { return !certain(s) }) {
		padding = strings.Repeat(" ", text.Width(" ± ")+width)
	}
	return figure{title, func(s results.Standing) string {
		mean, _, _ := read(s)
		if certain(s) {
			return fmt.Sprintf(verb, mean) + padding
		}
		return fmt.Sprintf(verb+" ± %*s", mean, width, margin.cell(s))
	}}
}

func legend(standings []results.Standing) []string {
	lines := []string{"± is the 95% interval."}
	rates := "win rates"
	if !anyPlayed(standings) {
		lines[0] = "No luck is in these figures."
		rates = "chances"
	}
	note := func(words string, applies func(results.Standing) bool) {
		if slices.ContainsFunc(standings, applies) {
			lines = append(lines, words)
		}
	}
	if seats := len(standings[0].SeatWins); seats == 2 {
		lines[0] += " 1st and 2nd are the " + rates + " in each seat."
	} else if seats > 2 {
		lines[0] += fmt.Sprintf(" 1st to %s are the win rates in each seat.", humanize.Ordinal(seats))
	}
	note("Matches counts those played. The other figures include the exact tables.",
		func(s results.Standing) bool { return s.Chances != nil && !s.Exact })
	for i := range standings {
		if standing.InDoubt(standings, i) {
			lines = append(lines, "~ too close to the next bot to say which is stronger.")
			break
		}
	}
	note("? unanchored: no table leads to reference, so its group is centred on 1500.",
		func(s results.Standing) bool { return s.Rating != nil && !s.Anchored })
	note("* a perfect score has no finite rating: the true gap may be far wider.",
		func(s results.Standing) bool { return s.Rating != nil && s.Prior })
	return lines
}

// labels are those of the standings, as wide as they will be printed.
func labels(standings []results.Standing) []string {
	names := standing.Labels(standings)
	for i, name := range names {
		names[i] = text.Clean(name)
	}
	return names
}

func cells(standings []results.Standing, f figure) []string {
	texts := make([]string, len(standings))
	for i, s := range standings {
		texts[i] = f.cell(s)
	}
	return texts
}

func widest(texts []string) int {
	width := 0
	for _, words := range texts {
		width = max(width, text.Width(words))
	}
	return width
}
