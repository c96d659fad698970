package gradebook

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dicearena/dicearena/internal/student"
	"github.com/dicearena/dicearena/internal/text"
)

// findColumn gives the one assignment that is meant: by its heading, else by its title, else by the start of either.
func (b *Book) findColumn(typed string) (int, error) {
	assignments := b.assignments()
	switch {
	case len(assignments) == 0:
		return 0, fmt.Errorf("it is read as %s, and has no column that takes marks; make the assignment, and export it again", b.platform.name)
	case b.platform == moodleWorksheet:
		return assignments[0], b.refuseWordScale() // the whole sheet is of one assignment
	case typed == "" && len(assignments) == 1 && b.platform != ownSheet:
		return assignments[0], nil
	case typed == "":
		return 0, fmt.Errorf("name the assignment with --column; it has %s", b.list(assignments))
	}
	wanted := plain(typed)
	for _, fits := range []func(heading, title string) bool{
		func(heading, _ string) bool { return heading == wanted },
		func(_, title string) bool { return title == wanted },
		func(heading, title string) bool {
			return strings.HasPrefix(heading, wanted) || strings.HasPrefix(title, wanted)
		},
	} {
		found := slices.DeleteFunc(slices.Clone(assignments), func(column int) bool { return !fits(b.namesOf(column)) })
		if len(found) > 1 {
			return 0, fmt.Errorf("--column %q could be %s; give more of the heading", typed, b.list(found))
		}
		if len(found) == 1 {
			return found[0], nil
		}
	}
	return 0, fmt.Errorf("no assignment begins with %q; it has %s", typed, b.list(assignments))
}

func plain(heading string) string { return strings.ToLower(student.Tidy(heading)) }

// assignments are the columns that could take the marks.
func (b *Book) assignments() []int {
	return slices.DeleteFunc(b.platform.assignments(b.roster.Sheet.Header), func(column int) bool {
		_, title := b.namesOf(column)
		isTotal := b.platform == moodleGradebook && strings.HasSuffix(title, " total")
		return isTotal || slices.Contains(b.roster.Layout.Columns(), column)
	})
}

// namesOf gives an assignment's heading and title, in their plain forms.
func (b *Book) namesOf(column int) (heading, title string) {
	heading = student.Tidy(b.roster.Sheet.Header.Cell(column))
	title = b.platform.assignment.FindStringSubmatch(heading)[1]
	return plain(heading), plain(title)
}

func (b *Book) list(columns []int) string {
	const most = 30
	var headings []string
	for _, column := range columns[:min(len(columns), most)] {
		headings = append(headings, fmt.Sprintf("%.80q", b.roster.Sheet.Header.Cell(column)))
	}
	if len(columns) > most {
		headings = append(headings, text.Count(len(columns)-most)+" more")
	}
	return text.Series(headings, "and")
}

func (b *Book) refuseWordScale() error {
	if columnOf(b.roster.Sheet.Header, "Scale") >= 0 {
		return errors.New("its assignment is graded on a scale of words; set its grade type to Point, and download the worksheet again")
	}
	return nil
}

var (
	number = regexp.MustCompile(`^-?\d[\d.,]*$`)
	// decimals are those after a number's last mark. Three digits might be thousands.
	decimals = regexp.MustCompile(`([.,])(\d{1,2}|\d{4,})$`)
)

// numberIn reads one with either decimal mark. It gives false for what is none, or is ambiguous.
func numberIn(cell string) (float64, bool) {
	if !number.MatchString(cell) {
		return 0, false
	}
	whole := cell
	fraction := ""
	if found := decimals.FindStringSubmatch(cell); found != nil {
		whole = strings.TrimSuffix(cell, found[0])
		whole = strings.NewReplacer(",", "", ".", "").Replace(whole)
		fraction = found[2]
	}
	value, err := strconv.ParseFloat(whole+"."+fraction, 64)
	return value, err == nil
}

// decimalMark is that of the export's own numbers, the column's first.
func (b *Book) decimalMark() string {
	cells := []string{b.platform.maximum(b.roster, b.column)}
	for _, column := range append([]int{b.column}, b.assignments()...) {
		for _, row := range b.roster.Students {
			cells = append(cells, row.Cell(column))
		}
	}
	for _, cell := range cells {
		if found := decimals.FindStringSubmatch(cell); found != nil && number.MatchString(cell) {
			return found[1]
		}
	}
	if b.platform == ownSheet && b.roster.Sheet.Separator == ';' {
		return "," // which is why the spreadsheet used semicolons
	}
	return "."
}
