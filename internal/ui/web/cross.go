package web

import (
	"fmt"
	"html"
	"html/template"
	"math"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/results"
)

const (
	// crossSpan is the most bots along a side of one cross table. A longer ladder is
	// shown block by block.
	crossSpan = 100
	// Beyond crossRoomy bots, the cells show their colour alone until asked.
	crossRoomy = 20
	// crossName is the most columns of text in a head. Beyond crossShortName, heads get more room.
	crossName, crossShortName = 26, 13
	// crossShades is the number of colours on either side of even.
	crossShades = 6
)

// A crossTable shows who beats whom.
type crossTable struct {
	Rows             []crossRow
	Columns          []standingsRow
	Dense, LongNames bool
	Shared           bool // the tables have more than two seats
	Linked           bool
	Total            int
	// The blocks of a ladder that is longer than crossSpan.
	RowBlocks, ColumnBlocks []crossBlock
}

type crossRow struct {
	standingsRow
	Cells template.HTML
}

type crossBlock struct {
	First, Last int
	URL         string
	Current     bool
}

// A headToHead is one bot's wins and a rival's, at the tables that they shared.
type headToHead struct{ Won, Lost int64 }

// Shade runs from 0, always beaten, to twice crossShades. The steps are finest
// near even, where most pairs of bots are.
func (m headToHead) Shade() int {
	edge := float64(m.Won-m.Lost) / float64(m.Met())
	return crossShades + int(math.Round(math.Copysign(math.Pow(math.Abs(edge), 0.65), edge)*crossShades))
}

// Met counts the matches that one of the two won.
func (m headToHead) Met() int64 { return m.Won + m.Lost }

// eachPair calls add for each ordered pair of standings at each table.
func eachPair(rows []standingsRow, tables []results.Table, add func(bot, rival int, m headToHead)) {
	place := map[[2]string]int{}
	for i, row := range rows {
		place[[2]string{row.Bot, row.Version}] = i
		place[[2]string{row.Bot}] = i
	}
	var seats []int
	for _, t := range tables {
		seats = seats[:0]
		for i, name := range t.Bots {
			key := [2]string{name}
			if t.Versions != nil {
				key[1] = t.Versions[i]
			}
			seat, ok := place[key]
			if !ok {
				seat = -1
			}
			seats = append(seats, seat)
		}
		for i, bot := range seats {
			for j, rival := range seats {
				if bot >= 0 && rival >= 0 && bot != rival {
					add(bot, rival, headToHead{t.Wins[i], t.Wins[j]})
				}
			}
		}
	}
}

// newCrossTable is nil where no two bots have met.
func newCrossTable(b *standings, tables []results.Table, f display) *crossTable {
	if b == nil || b.Solitaire || len(tables) == 0 {
		return nil
	}
	total := len(b.Rows)
	top := f.block("rows", total)
	left := f.block("columns", total)
	rows := b.Rows[top:min(top+crossSpan, total)]
	h := &crossTable{
		Columns: b.Rows[left:min(left+crossSpan, total)], Total: total,
		Dense: total > crossRoomy, Shared: len(tables[0].Bots) > 2, Linked: !f.alone,
	}
	h.LongNames = slices.ContainsFunc(b.Rows, func(row standingsRow) bool { return text.Width(row.Short) > crossShortName })
	width := len(h.Columns)
	cells := make([]headToHead, len(rows)*width)
	eachPair(b.Rows, tables, func(bot, rival int, m headToHead) {
		y := bot - top
		x := rival - left
		if y >= 0 && y < len(rows) && x >= 0 && x < width {
			cells[y*width+x].Won += m.Won
			cells[y*width+x].Lost += m.Lost
		}
	})
	for y, row := range rows {
		h.Rows = append(h.Rows, crossRow{row, crossCells(row, h.Columns, cells[y*width:])})
	}
	for first := 0; total > crossSpan && first < total; first += crossSpan {
		last := min(first+crossSpan, total)
		h.RowBlocks = append(h.RowBlocks, crossBlock{first + 1, last, f.blockURL(first, left), first == top})
		h.ColumnBlocks = append(h.ColumnBlocks, crossBlock{first + 1, last, f.blockURL(top, first), first == left})
	}
	return h
}

// crossCells is written by hand because a template is slow for 10,000 cells.
func crossCells(row standingsRow, columns []standingsRow, cells []headToHead) template.HTML {
	var markup strings.Builder
	name := html.EscapeString(row.Label)
	for x, column := range columns {
		switch m := cells[x]; {
		case column.Label == row.Label:
			markup.WriteString(`<td class="self"></td>`)
		case m.Met() == 0:
			markup.WriteString(`<td></td>`)
		default:
			fmt.Fprintf(&markup, `<td class="h%d" title="%s v %s: %s–%s">%.0f</td>`, m.Shade(),
				name, html.EscapeString(column.Label), text.Count(m.Won), text.Count(m.Lost), 100*float64(m.Won)/float64(m.Met()))
		}
	}
	return template.HTML(markup.String())
}
