// Package gradebook puts marks into a course platform's export, and gives back the file that the platform imports.
//
// That file has only the columns that say who is who, and the one assignment. So importing
// it changes no other grade, no maximum and no feedback.
package gradebook

import (
	"errors"
	"fmt"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/intake/roster"
	"github.com/dicearena/dicearena/internal/intake/sheet"
	"github.com/dicearena/dicearena/internal/usage"
)

// Options name a gradebook, as the flags do.
type Options struct {
	// Path is that of the export, or "" for none.
	Path string
	// Column is the start of the assignment's heading. It may be "" where there is only one.
	Column  string
	Columns roster.Columns
}

// A Book is an export, with the column that is to be filled.
type Book struct {
	roster   *roster.Roster
	entrants []roster.Entrant
	platform *platform
	column   int
	notes    []string
}

// Open reads and checks an export. It gives nil if the options name none. Its errors are *usage.Error.
func Open(o Options) (*Book, error) {
	if o.Path == "" {
		if o.Column != "" || o.Columns != nil {
			return nil, usage.Errorf("--column and --columns name the columns of a gradebook; give that with --gradebook FILE")
		}
		return nil, nil
	}
	saved, err := sheet.Load(o.Path)
	var b *Book
	if err == nil {
		b, err = parse(saved, o)
	}
	if err != nil {
		return nil, usage.Errorf("--gradebook %s: %v", o.Path, err)
	}
	return b, nil
}

func parse(saved []byte, o Options) (*Book, error) {
	r, err := roster.Parse(saved, o.Columns)
	if err != nil {
		return nil, err
	}
	if r.Sheet.Header.Cells == nil {
		return nil, errors.New("it has no header, so no column for the marks; give the platform's export of its grades")
	}
	b := &Book{roster: r, platform: platformOf(r)}
	b.entrants, b.notes, err = roster.Entrants(r.Students)
	if err != nil {
		return nil, err
	}
	b.column, err = b.findColumn(o.Column)
	return b, err
}

// Heading is that of the column which is filled.
func (b *Book) Heading() string { return b.roster.Sheet.Header.Cell(b.column) }

// Points gives what the marks in the file are out of: the scale's points if they were given, and else
// the column's maximum. It tells of that in a note, or gives "". The error is a *usage.Error.
func (b *Book) Points(s mark.Scale) (points float64, note string, _ error) {
	written := b.platform.maximum(b.roster, b.column)
	maximum, known := numberIn(written)
	known = known && maximum > 0
	points = s.WithDefaults().Points
	switch {
	case !known && s.Points == 0 && written != "":
		return 0, "", usage.Errorf("the gradebook has %q for the maximum of %q; say what marks are out of with --points", written, b.Heading())
	case !known && s.Points == 0:
		note = fmt.Sprintf("warning: the gradebook gives no maximum for %q, so marks are out of %g; --points changes that", b.Heading(), points)
	case !known || maximum == points:
	case s.Points == 0 && s.PassPoints != nil:
		const inDoubt = "--pass-points %g could be out of %g, or of %g, the maximum of %q; say which with --points"
		return 0, "", usage.Errorf(inDoubt, *s.PassPoints, points, maximum, b.Heading())
	case s.Points == 0:
		points = maximum
		note = fmt.Sprintf("in the gradebook marks are out of %g, the maximum of %q", maximum, b.Heading())
	case points > maximum && !b.platform.takesMore:
		const tooHigh = "marks are out of %g, but the maximum of %q is %g, and a higher grade would not be imported; give --points %[3]g"
		return 0, "", usage.Errorf(tooHigh, points, b.Heading(), maximum)
	default:
		note = fmt.Sprintf("warning: marks are out of %g, but the maximum of %q is %g", points, b.Heading(), maximum)
	}
	return points, note, nil
}
