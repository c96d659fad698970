package web

import (
	"fmt"
	"html"
	"html/template"
	"math"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/ui/standing"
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
	Rows                []crossRow
	Columns             []standingsRow
	Dense, LongNames    bool
	Shared              bool // the tables have more than two seats
	Linked              bool
	AnyExact, AnyPlayed bool // among the cells
	Total               int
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

// A headToHead is one bot's score against a rival.
type headToHead struct{ standing.Score }

// Shade runs from 0, always beaten, to twice crossShades. The steps are finest
// near even, where most pairs of bots are.
func (m headToHead) Shade() int {
	edge := 2*m.Share() - 1
	return crossShades + int(math.Round(math.Copysign(math.Pow(math.Abs(edge), 0.65), edge)*crossShades))
}

// Percent is the share, in full.
func (m headToHead) Percent() string { return text.Percent(m.Share()) }

// Grounds says what the share rests on.
func (m headToHead) Grounds() string {
	if m.Exact {
		return "exact"
	}
	return text.Count(m.Won) + "–" + text.Count(m.Lost)
}

// title is what a cell says when it is pointed at.
func (m headToHead) title() string {
	if m.Exact {
		return fmt.Sprintf("exact, %.2f%%", 100*m.Share())
	}
	return m.Grounds()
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
	standing.EachPair(b.list, tables, func(bot, rival int, s standing.Score) {
		y := bot - top
		x := rival - left
		if y >= 0 && y < len(rows) && x >= 0 && x < width {
			cells[y*width+x].Add(s)
			h.AnyExact = h.AnyExact || s.Exact
			h.AnyPlayed = h.AnyPlayed || !s.Exact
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
		case !m.Known():
			markup.WriteString(`<td></td>`)
		default:
			fmt.Fprintf(&markup, `<td class="h%d" title="%s v %s: %s">%.0f</td>`, m.Shade(),
				name, html.EscapeString(column.Label), m.title(), 100*m.Share())
		}
	}
	return template.HTML(markup.String())
}
