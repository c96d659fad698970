package roster

import (
	"slices"

	"github.com/dicearena/dicearena/internal/intake/sheet"
	"github.com/dicearena/dicearena/internal/student"
)

// This file knows the headings of the platforms' exports. Each is given by its letters alone.

var (
	nameHeadings  = []string{"name", "names", "fullname", "studentname", "studentnames", "displayname", "entrantname"}
	firstHeadings = []string{"firstname", "firstnames", "givenname", "givennames", "forename", "forenames", "first"}
	lastHeadings  = []string{"lastname", "familyname", "surname", "last"}
	// personHeadings give the name where none of those above does.
	personHeadings = []string{"student", "students", "pupil", "entrant", "entrants", "rosteridentifier", "teamname"}
	// loneHeadings may stand over a list of one column.
	loneHeadings  = []string{"bot", "bots", "team", "user", "nombre", "nom", "nome", "naam"}
	emailHeadings = []string{"email", "emailaddress", "mail"}
)

// idHeadings are in the order in which a student's IDs are kept, and so the first that a sheet has is shown.
var idHeadings = []struct {
	heading string
	kind    student.Kind
}{
	{"id", student.Plain},
	{"orgdefinedid", student.Plain}, // Brightspace
	{"sid", student.Plain},          // Gradescope
	{"idnumber", student.Plain},     // Moodle's gradebook
	{"sisuserid", student.Plain},    // Canvas
	{"sisloginid", student.Username},
	{"username", student.Username}, // Blackboard, Brightspace
	{"login", student.Username},
	{"studentid", student.Plain},
	{"studentnumber", student.Plain},
	{"githubusername", student.Plain}, // GitHub Classroom
	{"studentrepositoryname", student.Folder},
}

// headings are the letters of a header's cells.
type headings []string

func headingsOf(row sheet.Row) headings {
	h := make(headings, row.Width())
	for i := range h {
		h[i] = student.Letters(row.Cell(i))
	}
	return h
}

// find gives the column of the first of the wanted headings that is there, or none.
func (h headings) find(wanted ...string) int {
	for _, heading := range wanted {
		if i := slices.Index(h, heading); i >= 0 {
			return i
		}
	}
	return none
}

func (h headings) has(wanted ...string) bool { return h.find(wanted...) != none }

// isCanvas matches that platform's gradebook, where ID follows the name.
func (h headings) isCanvas() bool {
	id := h.find("id")
	followsName := id == 1 && h[0] == "student" || id == 2 && h[0] == "lastname"
	return followsName && h.has("sisloginid", "sisuserid", "section")
}

func (h headings) isMoodleWorksheet() bool {
	return h.has("identifier") && h.has("fullname", "status", "grade")
}

// hasNoNames matches the exports that may leave names out.
func (h headings) hasNoNames() bool {
	return h.isMoodleWorksheet() || h.has("orgdefinedid", "endoflineindicator")
}

func (h headings) nameColumns() []int {
	switch {
	case h.has("vorname"): // beside it, Name is the surname alone
		return nil
	case h.has("name") && h.has(firstHeadings...) != h.has(lastHeadings...): // it may be the other half, or the whole
		return nil
	case h.has(nameHeadings...):
		return []int{h.find(nameHeadings...)}
	case h.has(firstHeadings...) && h.has(lastHeadings...):
		return []int{h.find(firstHeadings...), h.find(lastHeadings...)}
	case h.has(personHeadings...):
		return []int{h.find(personHeadings...)}
	case len(h) == 1 && h.has(loneHeadings...):
		return []int{0}
	}
	return nil
}

// layout gives the columns that the headings tell of. It is no layout unless they say who is who.
func (h headings) layout() (l Layout, ok bool) {
	l = Layout{Name: h.nameColumns(), Email: h.find(emailHeadings...), Team: none}
	if h.isMoodleWorksheet() {
		l.IDs = append(l.IDs, IDColumn{h.find("identifier"), student.Moodle})
	}
	for _, known := range idHeadings {
		column := IDColumn{h.find(known.heading), known.kind}
		if known.heading == "id" && h.isCanvas() {
			column.Kind = student.Canvas
		}
		if column.Column != none {
			l.IDs = append(l.IDs, column)
		}
	}
	// With other headings beside these, one of those may hold the names.
	allKnown := len(h) > 0 && len(l.Columns()) == len(h)
	return l, l.Name != nil || allKnown || h.hasNoNames()
}
