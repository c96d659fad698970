// Package roster reads who is in a class, from a platform's export or a teacher's own sheet.
//
// Every row is a student, is named as none, or stops the reading with its line.
package roster

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/dicearena/dicearena/internal/intake/sheet"
	"github.com/dicearena/dicearena/internal/student"
	"github.com/dicearena/dicearena/internal/text"
)

// maxRows allows teams of ten in the largest contest.
const maxRows = 10_000

// A Roster is a sheet, with what it says of who is who.
type Roster struct {
	Sheet  *sheet.Sheet
	Layout Layout
	// Students and Extra are the sheet's rows between them, in its order.
	Students []Row
	Extra    []sheet.Row

	headings headings
}

// A Row is one student's.
type Row struct {
	sheet.Row
	Student student.Student
	Team    string // or ""
}

// Parse reads a saved sheet. Columns may be nil.
func Parse(saved []byte, columns Columns) (*Roster, error) {
	s, err := sheet.Parse(saved, columns.isHeader)
	if err != nil {
		return nil, err
	}
	if len(s.Rows) == 0 {
		return nil, errNoNames
	}
	if s.Header.Width() == 1 && len(s.Above) > 1 && len(columns) == 0 {
		const unclear = "line %d (%s) may be a heading or a name; delete the lines above it, or else give the list the heading Name in line 1"
		return nil, fmt.Errorf(unclear, s.Header.Line, quoted(s.Header))
	}
	var layout Layout
	if s.Header.Cells == nil {
		layout, err = columns.layoutWithNoHeader(s.Rows)
	} else {
		layout, err = columns.layout(s.Header)
	}
	if err != nil {
		return nil, err
	}
	return Of(s, layout)
}

var errNoNames = errors.New("it has no names; give one to a line, or a column headed Name")

// Of reads the students in a sheet whose layout is known.
func Of(s *sheet.Sheet, layout Layout) (*Roster, error) {
	if len(s.Rows) > maxRows {
		return nil, errors.New("it has more than the limit of 10,000 rows")
	}
	r := &Roster{Sheet: s, Layout: layout, headings: headingsOf(s.Header)}
	for _, row := range s.Rows {
		who := r.studentIn(row)
		if r.isExtra(row, who) {
			r.Extra = append(r.Extra, row)
			continue
		}
		if err := r.check(row, who); err != nil {
			return nil, fmt.Errorf("line %d %w", row.Line, err)
		}
		r.Students = append(r.Students, Row{row, who, student.Tidy(row.Cell(layout.Team))})
	}
	if len(r.Students) == 0 {
		return nil, errNoNames
	}
	return r, nil
}

func (r *Roster) check(row sheet.Row, who student.Student) error {
	for _, column := range r.Layout.Columns() {
		if strings.Contains(row.Cell(column), "\n") {
			return fmt.Errorf("has a cell that runs over several lines (%.60q); look for a stray quote", row.Cell(column))
		}
	}
	header := r.Sheet.Header
	switch {
	case len(r.Layout.Name) == 1 && who.Name != "" && who.Name == header.Cell(r.Layout.Name[0]):
		return fmt.Errorf("has %q too, so line %d is no header; name the columns with --columns", who.Name, header.Line)
	case header.Cells != nil && row.Width() > len(header.Cells):
		return fmt.Errorf("has more cells than the header (%s); put a cell with %q in it in quotes", quoted(row), r.Sheet.Separator)
	case student.Alone(who).Name == "":
		return fmt.Errorf("has no name, ID or email (%s); fill one in, or delete the row", quoted(row))
	}
	return nil
}

// participant matches the identifier in Moodle's worksheet, whose word is translated.
var participant = regexp.MustCompile(`^\pL\D{4,}(\d+)$`)

// addressed matches a name as a mail program copies it: Ana Ruiz <ana@example.org>.
var addressed = regexp.MustCompile(`^(.+?) ?<(\S+@\S+)>[,;]?$`)

func (r *Roster) studentIn(row sheet.Row) student.Student {
	var parts []string
	for _, column := range r.Layout.Name {
		parts = append(parts, row.Cell(column))
	}
	s := student.Student{Name: student.Tidy(strings.Join(parts, " ")), Email: valueIn(row, r.Layout.Email)}
	if match := addressed.FindStringSubmatch(s.Name); match != nil {
		s.Name = strings.Trim(match[1], `"`)
		s.Email = cmp.Or(s.Email, match[2])
	}
	for _, id := range r.Layout.IDs {
		value := valueIn(row, id.Column)
		match := participant.FindStringSubmatch(value)
		if value != "" && (match == nil || id.Kind != student.Moodle) {
			s.IDs = append(s.IDs, student.ID{Kind: id.Kind, Value: value})
		}
		if match != nil && (id.Kind == student.Moodle || r.isTranslatedWorksheet(id)) {
			s.IDs = append(s.IDs, student.ID{Kind: id.Kind, Value: match[1]})
		}
	}
	return s
}

// isTranslatedWorksheet matches what may be Moodle's identifiers under a heading that is not known.
func (r *Roster) isTranslatedWorksheet(id IDColumn) bool {
	const leastColumns = 6
	return id.Kind == student.Plain && id.Column == 0 && len(r.headings) >= leastColumns
}

var (
	// keptAsText matches what Brightspace and spreadsheets put around an ID, so that its zeros stay.
	keptAsText = regexp.MustCompile(`^(?:[#'](.*)|="(.*)")$`)
	// placeholder matches what people and programs write for an ID or an address that they lack,
	// and a long number that a spreadsheet has rounded to 1.04E+11, which many students then share.
	placeholder = regexp.MustCompile(`(?i)^([-–—?]+|#?n/a|null|none|\d([.,]\d+)?E\+\d+)$`)
)

func valueIn(row sheet.Row, column int) string {
	if placeholder.MatchString(row.Cell(column)) {
		return ""
	}
	return student.Tidy(keptAsText.ReplaceAllString(row.Cell(column), "$1$2"))
}

// Notes say which columns were used, and which rows are no student's.
func (r *Roster) Notes() []string {
	count := text.Plural(len(r.Students), "student")
	notes := []string{count + ", with " + r.Layout.describe(r.Sheet.Header)}
	if r.Sheet.Header.Cells == nil {
		notes[0] += " and no header"
	}
	for _, rows := range [][]sheet.Row{r.Sheet.Above, r.Extra} {
		for _, row := range rows {
			cells := student.Tidy(strings.Join(row.Cells, " "))
			notes = append(notes, fmt.Sprintf("line %d is taken for no student's: %.60s", row.Line, cells))
		}
	}
	return notes
}
