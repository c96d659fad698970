package gradebook

import (
	"bytes"
	"encoding/csv"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/intake/sheet"
	"github.com/dicearena/dicearena/internal/text"
)

// Write writes the file that the platform imports. It has a row for each student of the export, and no other.
func (f *Filled) Write(w io.Writer) error {
	b := f.book
	columns := b.keptColumns()
	header := b.roster.Sheet.Header
	records := [][]string{b.record(header, columns, b.Heading())}
	decimalMark := b.decimalMark()
	for i, row := range b.roster.Students {
		records = append(records, b.record(row.Row, columns, f.cell(i, decimalMark)))
	}
	dialect := b.dialect()
	content, err := join(records, dialect)
	if err != nil {
		return err
	}
	content, err = encoding.ReplaceUnsupported(dialect.Encoding.NewEncoder()).Bytes(content)
	if err != nil {
		return err
	}
	_, err = w.Write(content)
	return err
}

func (f *Filled) cell(row int, decimalMark string) string {
	switch f.outcomeOf(row) {
	case blank:
		return ""
	case kept:
		before := f.book.roster.Students[row].Cell(f.book.column)
		if number.MatchString(before) {
			return before
		}
		return text.NoFormula(before)
	}
	return strings.Replace(mark.Format(*f.markOf(row)), ".", decimalMark, 1)
}

// keptColumns are those that go back, in the export's order. The marks' is among them.
func (b *Book) keptColumns() (columns []int) {
	layout := b.roster.Layout
	header := b.roster.Sheet.Header
	for column := range header.Cells {
		identifies := slices.Contains(layout.Columns(), column)
		if column == layout.Team && b.platform != ownSheet {
			identifies = false
		}
		if column != b.column && b.platform.keeps(header.Cell(column), identifies) {
			columns = append(columns, column)
		}
	}
	columns = append(columns, b.column)
	if b.platform.closing == nil { // otherwise the order is the platform's
		slices.Sort(columns)
	}
	return columns
}

// record gives the cells of the header or of a student's row.
func (b *Book) record(row sheet.Row, columns []int, grade string) (cells []string) {
	for _, column := range columns {
		switch {
		case column == b.column:
			cells = append(cells, grade)
		case b.isKey(column):
			cells = append(cells, row.Cell(column))
		case row.Cell(column) == "-": // Moodle's date for never
			cells = append(cells, "-")
		default:
			cells = append(cells, text.NoFormula(row.Cell(column)))
		}
	}
	closing := b.platform.closing
	if closing == nil {
		return cells
	}
	header := b.roster.Sheet.Header
	cell := closing.value
	if row.Line == header.Line {
		cell = closing.heading
	} else if saved := row.Cell(columnOf(header, closing.heading)); saved != "" {
		cell = text.NoFormula(saved)
	}
	if closing.last {
		return append(cells, cell)
	}
	return slices.Insert(cells, len(cells)-1, cell)
}

// isKey matches a column by which the platform finds a student, and which must therefore stay as it is.
func (b *Book) isKey(column int) bool {
	for _, id := range b.roster.Layout.IDs {
		if id.Column == column {
			return true
		}
	}
	return false
}

// dialect is the export's, as far as the platform reads that. A spreadsheet may have saved it in another.
func (b *Book) dialect() sheet.Dialect {
	d := b.roster.Sheet.Dialect
	p := b.platform
	if p.separators != "" && !strings.ContainsRune(p.separators, d.Separator) {
		d.Separator = rune(p.separators[0])
	}
	if !p.keepsEncoding && d.Encoding != unicode.UTF8BOM {
		d.Encoding = unicode.UTF8
	}
	d.QuotesAll = p.quotesAll
	return d
}

// join writes records as text, with no character that could act on a terminal.
func join(records [][]string, d sheet.Dialect) ([]byte, error) {
	for _, record := range records {
		for i, cell := range record {
			record[i] = text.Clean(cell)
		}
	}
	var content bytes.Buffer
	if !d.QuotesAll {
		writer := csv.NewWriter(&content)
		writer.Comma = d.Separator
		writer.UseCRLF = d.CRLF
		err := writer.WriteAll(records)
		return content.Bytes(), err
	}
	// Package csv quotes only where it must.
	for _, record := range records {
		for i, cell := range record {
			record[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		content.WriteString(strings.Join(record, string(d.Separator)))
		if d.CRLF {
			content.WriteByte('\r')
		}
		content.WriteByte('\n')
	}
	return content.Bytes(), nil
}
