package gradebook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/intake/roster"
	"github.com/dicearena/dicearena/internal/student"
	"github.com/dicearena/dicearena/internal/text"
)

// An Entry is a bot, with who handed it in.
type Entry struct {
	// Name is the bot's. It is taken for the student's, if By has nobody.
	Name string
	By   student.Entrant
	// Mark is nil if it has none.
	Mark *float64
}

// Filled is a gradebook with the marks in it.
type Filled struct {
	book    *Book
	entries []Entry
	// entryOf has, for each student's row, the place of its entry or student.Nobody.
	entryOf []int
	// candidates has the entries that a row which has none might be.
	candidates map[int][]int
}

// Fill finds each student's entry. Every member of a team gets the team's, whether the
// entry names the members or a column of the gradebook does.
func (b *Book) Fill(entries []Entry) *Filled {
	authors := make([]student.Entrant, len(entries))
	for i, e := range entries {
		authors[i] = e.By
		if e.By.Name == "" && len(e.By.Students) == 0 {
			authors[i] = student.Alone(student.Student{Name: e.Name})
		}
	}
	students := make([]student.Entrant, len(b.roster.Students))
	for i, row := range b.roster.Students {
		students[i] = student.Alone(row.Student)
	}
	matching := student.Match(students, authors)
	f := &Filled{book: b, entries: entries, entryOf: matching.Known, candidates: matching.Candidates}
	ofTeam := b.teamEntries(authors)
	for i, row := range b.roster.Students {
		if entry, ok := ofTeam[row.Line]; ok {
			f.entryOf[i] = entry
		}
	}
	return f
}

// teamEntries gives, by line, the entry of each member of a team of the gradebook that has just one.
func (b *Book) teamEntries(authors []student.Entrant) map[int]int {
	listed := make([]student.Entrant, len(b.entrants))
	for i, e := range b.entrants {
		listed[i] = e.Entrant
	}
	handedIn := map[int][]int{}
	for entry, entrant := range student.Match(authors, listed).Known {
		handedIn[entrant] = append(handedIn[entrant], entry)
	}
	byLine := map[int]int{}
	for i, e := range b.entrants {
		if !e.IsTeam || len(handedIn[i]) != 1 {
			continue
		}
		for _, row := range e.Rows {
			byLine[row.Line] = handedIn[i][0]
		}
	}
	return byLine
}

// excused is Canvas's word for a student who need not hand in.
const excused = "EX"

// An outcome is what becomes of a student's cell.
type outcome uint8

const (
	blank    outcome = iota // there is no mark, and was no grade
	marked                  // with no grade before, or the same
	replaced                // another grade gives way to the mark
	kept                    // a grade stays, since a blank would erase it
)

func (f *Filled) outcomeOf(row int) outcome {
	before := f.book.roster.Students[row].Cell(f.book.column)
	value, isNumber := numberIn(before)
	m := f.markOf(row)
	switch {
	case strings.EqualFold(before, excused):
		return kept
	case !isGrade(before) && m == nil:
		return blank
	case m == nil:
		return kept
	case !isGrade(before), isNumber && mark.Format(value) == mark.Format(*m):
		return marked
	}
	return replaced
}

// isGrade is false for what the platforms show in place of one.
func isGrade(cell string) bool {
	return !slices.Contains([]string{"", "-", "n/a", "needs grading", "needs marking", "in progress"}, strings.ToLower(cell))
}

func (f *Filled) markOf(row int) *float64 {
	if f.entryOf[row] == student.Nobody {
		return nil
	}
	return f.entries[f.entryOf[row]].Mark
}

// Notes are [Filled.MatchNotes] and [Filled.MarkNotes].
func (f *Filled) Notes() []string { return append(f.MatchNotes(), f.MarkNotes()...) }

// MatchNotes say how the gradebook was read, and who matches nobody either way. They need no marks.
func (f *Filled) MatchNotes() []string {
	b := f.book
	read := b.roster.Notes()
	read[0] = fmt.Sprintf("the gradebook is read as %s: %s; marks go in %q", b.platform.name, read[0], b.Heading())
	notes := slices.Concat(read, b.notes)
	for i, row := range b.roster.Students {
		if f.entryOf[i] == student.Nobody {
			notes = append(notes, fmt.Sprintf("warning: %s matches no entry%s", describe(row), f.doubt(i)))
		}
	}
	for i, e := range f.entries {
		if !slices.Contains(f.entryOf, i) {
			notes = append(notes, fmt.Sprintf("warning: the entry %s%s matches nobody in the gradebook", e.Name, inBrackets(e.By.ID())))
		} else if missing := f.membersMissing(i); len(missing) > 0 {
			notes = append(notes, fmt.Sprintf("warning: of the entry %s, the gradebook has no row for %s", e.Name, text.Series(missing, "or")))
		}
	}
	return notes
}

// doubt names the entries that a row might be, and that are no other row's.
func (f *Filled) doubt(row int) string {
	var names []string
	for _, entry := range f.candidates[row] {
		if !slices.Contains(f.entryOf, entry) {
			names = append(names, f.entries[entry].Name)
		}
	}
	if names == nil {
		return ""
	}
	return " for certain; it might be " + text.Series(names, "or")
}

// membersMissing names those of a team's entry who have no row.
func (f *Filled) membersMissing(entry int) (names []string) {
	members := f.entries[entry].By.Students
	if len(members) < 2 {
		return nil
	}
	var rows, known []student.Entrant
	for i, row := range f.book.roster.Students {
		if f.entryOf[i] == entry {
			rows = append(rows, student.Alone(row.Student))
		}
	}
	for _, member := range members {
		known = append(known, student.Alone(member))
	}
	for _, i := range student.Match(rows, known).Missing {
		names = append(names, known[i].Name+inBrackets(members[i].ID()))
	}
	return names
}

// MarkNotes say whose entry has no mark, and what becomes of the grades that were there.
func (f *Filled) MarkNotes() (notes []string) {
	marks := 0
	for i, row := range f.book.roster.Students {
		before := row.Cell(f.book.column)
		switch f.outcomeOf(i) {
		case marked:
			marks++
		case replaced:
			marks++
			notes = append(notes, fmt.Sprintf("warning: %s had the grade %s, which %s replaces", describe(row), before, mark.Format(*f.markOf(i))))
		case kept:
			notes = append(notes, fmt.Sprintf("%s gets no mark, and keeps the grade %s", describe(row), before))
		case blank:
			if entry := f.entryOf[i]; entry != student.Nobody {
				notes = append(notes, fmt.Sprintf("%s is left blank, since the entry %s has no mark", describe(row), f.entries[entry].Name))
			}
		}
	}
	return append(notes, fmt.Sprintf("the gradebook has marks for %s of %s", text.Count(marks), text.Plural(len(f.entryOf), "student")))
}

func describe(row roster.Row) string {
	about := fmt.Sprint("line ", row.Line)
	if id := row.Student.ID(); id != "" {
		about = id + ", " + about
	}
	return student.Alone(row.Student).Name + inBrackets(about)
}

func inBrackets(words string) string {
	if words == "" {
		return ""
	}
	return " (" + words + ")"
}
