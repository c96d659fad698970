package gradebook

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/intake/roster"
	"github.com/dicearena/dicearena/internal/intake/sheet"
	"github.com/dicearena/dicearena/internal/student"
)

// A platform is what one needs of a file that it imports.
type platform struct {
	name string
	// assignment matches the heading of a column that takes grades. Its group is the title.
	assignment *regexp.Regexp
	// keeps says whether a column goes back, by its heading and by whether it tells who is who.
	keeps func(heading string, identifies bool) bool
	// closing is a column that the import needs, after the identifying ones or last of all.
	closing *constant
	// maximum finds that of a column, as it is written.
	maximum func(r *roster.Roster, column int) string
	// takesMore means that a grade over the maximum is imported.
	takesMore bool

	// separators are those that it reads, the usual one first. With none, the export's stays.
	separators string
	// keepsEncoding means that the export's stays. Otherwise it is UTF-8.
	keepsEncoding bool
	quotesAll     bool
}

// A constant is a column that is written even if the export lacks it.
type constant struct {
	heading string
	// value is for a row that has none.
	value string
	last  bool
}

var canvas = &platform{
	name:       "Canvas",
	assignment: regexp.MustCompile(`^(.+) \(\d+\)$`),
	// It would offer to make an assignment of any other column.
	keeps:      only("student", "lastname", "firstname", "id", "sisuserid", "sisloginid", "integrationid", "rootaccount"),
	closing:    &constant{heading: "Section"},
	maximum:    pointsPossible,
	takesMore:  true,
	separators: ",;",
}

var moodleWorksheet = &platform{
	name:       "Moodle's grading worksheet",
	assignment: regexp.MustCompile(`(?i)^(grade)$`),
	keeps:      identifyingOrDate,
	maximum:    maximumGrade,
	separators: ",",
}

// translatedWorksheet has the same columns under headings that are not known.
var translatedWorksheet = &platform{
	name:       moodleWorksheet.name,
	assignment: regexp.MustCompile(`^([^(（]+)$`),
	keeps:      identifyingOrDate,
	maximum:    nextCell,
	separators: ",",
}

var moodleGradebook = &platform{
	name:       "Moodle's gradebook",
	assignment: regexp.MustCompile(`^(?:[^:]+: )?(.+) \(Real\)$`),
	keeps:      identifying,
	maximum:    inHeading,
	separators: ",",
}

var blackboard = &platform{
	name:          "Blackboard",
	assignment:    regexp.MustCompile(`^(.+?) *(?:\[[^\[]*\])? *\|\d+$`),
	keeps:         identifying,
	maximum:       inHeading,
	takesMore:     true,
	separators:    ",\t",
	keepsEncoding: true,
	quotesAll:     true,
}

var brightspace = &platform{
	name:       "Brightspace",
	assignment: regexp.MustCompile(`^(.+) Points Grade(?: <.*>)?$`),
	keeps:      only("orgdefinedid", "username"),
	closing:    &constant{heading: "End-of-Line Indicator", value: "#", last: true},
	maximum:    inHeading,
	separators: ",",
}

// ownSheet is any other, which goes back as it was saved.
var ownSheet = &platform{
	name:          "a sheet of no known platform",
	assignment:    regexp.MustCompile(`^(?:[^:]+: )?(.+)$`),
	keeps:         identifying,
	maximum:       inHeading,
	takesMore:     true,
	keepsEncoding: true,
}

func platformOf(r *roster.Roster) *platform {
	hasID := func(kind student.Kind) bool {
		return slices.ContainsFunc(r.Layout.IDs, func(id roster.IDColumn) bool { return id.Kind == kind })
	}
	header := r.Sheet.Header
	switch {
	case hasID(student.Canvas):
		return canvas
	case hasID(student.Moodle):
		return moodleWorksheet
	case isTranslatedWorksheet(r):
		return translatedWorksheet
	case columnOf(header, "OrgDefinedId") >= 0:
		return brightspace
	}
	for _, p := range []*platform{blackboard, brightspace, moodleGradebook} {
		if len(p.assignments(header)) > 0 {
			return p
		}
	}
	return ownSheet
}

// assignments gives the columns whose headings are those of one.
func (p *platform) assignments(header sheet.Row) (columns []int) {
	for i := range header.Cells {
		if p.assignment.MatchString(student.Tidy(header.Cell(i))) {
			columns = append(columns, i)
		}
	}
	return columns
}

// columnOf finds a heading by its letters, or gives -1.
func columnOf(header sheet.Row, heading string) int {
	return slices.IndexFunc(header.Cells, func(cell string) bool { return student.Letters(cell) == student.Letters(heading) })
}

func identifying(_ string, identifies bool) bool { return identifies }

// only keeps the headings that have these letters.
func only(headings ...string) func(string, bool) bool {
	return func(heading string, _ bool) bool { return slices.Contains(headings, student.Letters(heading)) }
}

// dateHeading matches "Last modified (grade)" and its twin for the submission, in any language.
var dateHeading = regexp.MustCompile(`^([^(（]+)[(（].+[)）]$`)

// identifyingOrDate keeps the date by which Moodle skips a grade that has changed since
// the export. It drops the feedback, which would overwrite even when blank.
func identifyingOrDate(heading string, identifies bool) bool {
	return identifies || dateHeading.MatchString(heading)
}

// participant is such as "Teilnehmer/in 1041".
var participant = regexp.MustCompile(`^\pL\D+\d+$`)

// isTranslatedWorksheet knows one by its first column, and by its two dates.
func isTranslatedWorksheet(r *roster.Roster) bool {
	var beginnings []string
	for _, heading := range r.Sheet.Header.Cells {
		if found := dateHeading.FindStringSubmatch(heading); found != nil {
			beginnings = append(beginnings, strings.TrimSpace(found[1]))
		}
	}
	hasDates := len(beginnings) == 2 && beginnings[0] == beginnings[1]
	return hasDates && participant.MatchString(r.Students[0].Cell(0))
}

// pointsPossible reads the row that Canvas puts above the students. That of its posting policy has no name.
func pointsPossible(r *roster.Roster, column int) string {
	for _, row := range r.Extra {
		if row.Line < r.Students[0].Line && row.Cell(0) != "" {
			return row.Cell(column)
		}
	}
	return ""
}

func maximumGrade(r *roster.Roster, _ int) string {
	return r.Students[0].Cell(columnOf(r.Sheet.Header, "Maximum Grade"))
}

func nextCell(r *roster.Roster, column int) string { return r.Students[0].Cell(column + 1) }

// headingMaximum is in Blackboard's headings and Brightspace's.
var headingMaximum = regexp.MustCompile(`(?:\[Total Pts: (?:up to )?|MaxPoints: ?)([\d.,]+)`)

func inHeading(r *roster.Roster, column int) string {
	found := headingMaximum.FindStringSubmatch(r.Sheet.Header.Cell(column))
	if found == nil {
		return ""
	}
	return found[1]
}
