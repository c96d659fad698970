// Package sheet reads a table as spreadsheets and course platforms save one, and keeps
// all that is needed to write it back. It never joins two rows, and drops only empty ones.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/text"
)

const (
	maxBytes = 16 << 20
	// maxAbove is the most rows, such as titles, that may come before a header.
	maxAbove = 10
)

// A Sheet is the rows of a file that are not empty.
type Sheet struct {
	Dialect
	// Header has no cells if no row is one.
	Header Row
	// Above are the rows before the header, and Rows all the others.
	Above, Rows []Row
}

// A Row has its cells as they were saved.
type Row struct {
	Line  int // on which it begins, from 1
	Cells []string
}

// Cell gives a cell without the spaces around it, and "" for one that the row lacks.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return strings.TrimSpace(r.Cells[column])
}

// Width is the number of cells up to the last that holds something.
func (r Row) Width() int {
	width := len(r.Cells)
	for width > 0 && r.Cell(width-1) == "" {
		width--
	}
	return width
}

// Load gives a file's content for [Parse], and refuses one that is too large.
func Load(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, disk.Cause(err)
	}
	defer f.Close()
	saved, err := io.ReadAll(io.LimitReader(f, maxBytes+1))
	if len(saved) > maxBytes {
		return nil, errors.New("it is larger than the limit of 16 MiB")
	}
	return saved, disk.Cause(err)
}

// separatorLine is what Excel may put first.
var separatorLine = regexp.MustCompile(`(?i)^"?sep=."?[,;\t]*\n`)

// Parse reads a sheet whose header is the first row that isHeader accepts. The separator is the
// one that gives the widest header, or with none the one that splits the most rows.
func Parse(saved []byte, isHeader func(Row) bool) (*Sheet, error) {
	if bytes.HasPrefix(saved, []byte("PK\x03\x04")) || bytes.HasPrefix(saved, []byte("\xd0\xcf\x11\xe0")) {
		return nil, errors.New("it is a workbook; save the sheet as CSV, and give that")
	}
	decoded := string(text.Decode(saved))
	if strings.ContainsRune(decoded, 0) {
		return nil, errors.New("it is not text; save the sheet as CSV, and give that")
	}
	content := strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n").Replace(decoded)
	content = separatorLine.ReplaceAllString(content, "\n")
	lines := strings.Split(content, "\n")

	separator := separatorOf(content, isHeader)
	rows, err := readRows(content, lines, separator)
	if err != nil {
		return nil, err
	}
	s := &Sheet{Rows: rows}
	s.Dialect = Dialect{Separator: separator, Encoding: encodingOf(saved), CRLF: strings.Contains(decoded, "\r\n")}
	if i := headerAmong(rows, isHeader); i >= 0 {
		s.Above = rows[:i]
		s.Header = rows[i]
		s.Rows = rows[i+1:]
		s.QuotesAll = strings.HasPrefix(lines[s.Header.Line-1], `"`)
	}
	return s, nil
}

// headerAmong gives the place of the header, or -1. A title may be a heading's word, so the widest wins.
func headerAmong(rows []Row, isHeader func(Row) bool) int {
	header := -1
	for i, row := range rows[:min(len(rows), maxAbove+1)] {
		isBetter := header < 0 || rows[header].Width() == 1 && row.Width() > 1
		if isBetter && isHeader(row) {
			header = i
		}
	}
	return header
}

func separatorOf(content string, isHeader func(Row) bool) rune {
	best := '\t' // which leaves the lines of a plain list whole
	var bestFit []int
	for _, separator := range "\t;," {
		rows := roughRows(content, separator)
		headerWidth := 0
		if i := headerAmong(rows, isHeader); i >= 0 {
			headerWidth = rows[i].Width()
		}
		split := 0
		for _, row := range rows {
			if len(row.Cells) > 1 {
				split++
			}
		}
		if separator == ',' && isNamesWithCommas(content) {
			split = 0
		}
		if fit := []int{headerWidth, split}; slices.Compare(fit, bestFit) > 0 {
			best = separator
			bestFit = fit
		}
	}
	return best
}

func newReader(content string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(content))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// roughRows takes any text, but a stray quote may join its rows.
func roughRows(content string, separator rune) (rows []Row) {
	reader := newReader(content, separator)
	reader.LazyQuotes = true
	records, _ := reader.ReadAll() // with lazy quotes, all text reads
	for _, cells := range records {
		if row := (Row{Cells: cells}); row.Width() > 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

func readRows(content string, lines []string, separator rune) (rows []Row, err error) {
	reader := newReader(content, separator)
	for {
		var row Row
		row.Cells, err = reader.Read()
		problem, _ := errors.AsType[*csv.ParseError](err)
		switch {
		case errors.Is(err, io.EOF):
			return rows, nil
		case problem == nil:
			row.Line, _ = reader.FieldPos(0)
		case errors.Is(err, csv.ErrBareQuote) && problem.Line == problem.StartLine: // as in Bo "Dice" Chen
			row = roughRows(lines[problem.Line-1], separator)[0]
			row.Line = problem.Line
		default:
			const stray = "line %d has a stray quote (%.60s); remove it, or put the whole cell in quotes and double those within it"
			return nil, fmt.Errorf(stray, problem.StartLine, lines[problem.StartLine-1])
		}
		if row.Width() > 0 {
			rows = append(rows, row)
		}
	}
}
