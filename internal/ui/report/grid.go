package report

import (
	"cmp"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/dicearena/dicearena/internal/text"
)

// A Column describes one column of a table.
type Column struct {
	Title string
	Right bool // aligned as numbers are
	Wraps bool // its cells take several lines where the table is too wide
}

const (
	gap              = "  "
	narrowestWrapped = 10
)

// Grid adds a table. Every row has a cell for each column.
func (p *Page) Grid(columns []Column, rows [][]string) {
	escape := text.Clean
	if p.markdown {
		escape = escapeMarkdown
	}
	cells := [][]string{make([]string, len(columns))}
	aligns := make([]tw.Align, len(columns))
	for i, c := range columns {
		cells[0][i] = escape(c.Title)
		aligns[i] = tw.AlignLeft
		if c.Right {
			aligns[i] = tw.AlignRight
		}
	}
	for _, row := range rows {
		escaped := make([]string, len(columns))
		for i := range min(len(row), len(columns)) {
			escaped[i] = escape(row[i])
		}
		cells = append(cells, escaped)
	}
	options := []tablewriter.Option{
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone), tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithHeaderAlignmentConfig(tw.CellAlignment{PerColumn: aligns}),
		tablewriter.WithRowAlignmentConfig(tw.CellAlignment{PerColumn: aligns}),
	}
	if p.markdown {
		options = append(options, tablewriter.WithRenderer(renderer.NewMarkdown()))
	} else {
		wrapCells(columns, cells, p.width)
		options = append(options, tablewriter.WithPadding(tw.PaddingNone), tablewriter.WithRenderer(plainRenderer()))
	}

	var drawn strings.Builder
	table := tablewriter.NewTable(&drawn, options...)
	table.Header(cells[0])
	p.err = cmp.Or(p.err, table.Bulk(cells[1:]), table.Render())
	p.part()
	for line := range strings.Lines(drawn.String()) {
		p.line(strings.TrimRight(line, " \n"))
	}
}

// plainRenderer rules only the header, which leaves the most room for names.
func plainRenderer() tw.Renderer {
	return renderer.NewBlueprint(tw.Rendition{
		Borders: tw.BorderNone,
		Symbols: tw.NewSymbolCustom("plain").WithRow("─").WithColumn(gap).WithCenter(gap),
		Settings: tw.Settings{
			Separators: tw.Separators{BetweenColumns: tw.On, BetweenRows: tw.Off},
			Lines:      tw.Lines{ShowHeaderLine: tw.On, ShowTop: tw.Off, ShowBottom: tw.Off},
		},
	})
}

// wrapCells narrows the columns that wrap, the widest first, until the table fits.
func wrapCells(columns []Column, cells [][]string, width int) {
	widths := make([]int, len(columns))
	excess := len(gap)*(len(columns)-1) - width
	for i := range columns {
		for _, row := range cells {
			widths[i] = max(widths[i], text.Width(row[i]))
		}
		excess += widths[i]
	}
	for ; excess > 0; excess-- {
		widest := -1
		for i, c := range columns {
			if c.Wraps && widths[i] > narrowestWrapped && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	for _, row := range cells {
		for i, c := range columns {
			if c.Wraps {
				row[i] = strings.Join(text.Wrap(row[i], widths[i]), "\n")
			}
		}
	}
}
