package roster

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/intake/sheet"
	"github.com/dicearena/dicearena/internal/student"
)

// This file knows the rows that platforms and spreadsheets add, and that are no student's.

var (
	summaryRow = regexp.MustCompile(`(?i)^(points possible|(grand |sub)?totals?|sum|count|average|mean|median):?$`)
	ruleLine   = regexp.MustCompile("^[-=_*`~ ]+$")
	// Canvas translates the name of its test student, who signs in with a made-up number.
	testName    = regexp.MustCompile(`(?i)^(student, test|test student)$`)
	testWord    = regexp.MustCompile(`(?i)\b(test|prueba|prova)\b`)
	madeUpLogin = regexp.MustCompile(`^[0-9a-f]*[0-9][0-9a-f]*$`)
)

// isExtra matches a row that is no student's. S is what its cells would give.
func (r *Roster) isExtra(row sheet.Row, s student.Student) bool {
	first := slices.IndexFunc(row.Cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
	hasName := s.Name != ""
	hasMore := len(s.IDs) > 0 || s.Email != ""
	switch {
	case slices.Equal(headingsOf(row), r.headings): // that of a second page
		return true
	case ruleLine.MatchString(strings.Join(row.Cells, "")):
		return true
	case summaryRow.MatchString(row.Cell(first)) && !hasName, summaryRow.MatchString(s.Name) && !hasMore:
		return true
	case r.headings.isCanvas():
		hasSection := row.Cell(r.headings.find("section")) != ""
		isAboveStudents := len(r.Students) == 0 && !hasMore && !hasSection
		return isAboveStudents || r.isTestStudent(row, s)
	}
	return strings.HasSuffix(row.Cell(r.headings.find("username")), "_previewuser") // Blackboard's
}

func (r *Roster) isTestStudent(row sheet.Row, s student.Student) bool {
	const hashLength = 32
	if row.Cell(r.headings.find("sisuserid")) != "" {
		return false
	}
	login := row.Cell(r.headings.find("sisloginid"))
	if testName.MatchString(s.Name) {
		return true
	}
	isHash := madeUpLogin.MatchString(login) && strings.ContainsAny(login, "abcdef")
	return isHash && (len(login) >= hashLength || testWord.MatchString(s.Name))
}
