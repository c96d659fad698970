package roster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/dicearena/dicearena/internal/student"
)

// mostNamesakes is how often a name may come. A column with more is one of groups or sections.
const mostNamesakes = 10

// An Entrant is a student or a team, with the rows that tell of it.
type Entrant struct {
	student.Entrant
	Rows []Row
}

// Entrants makes an entrant of each team, and of each student who is in none. Their order is that
// of the rows. A student who comes twice, as in two sections, is taken once, with a note.
func Entrants(rows []Row) (entrants []Entrant, notes []string, err error) {
	if err := refuseCrowds(rows); err != nil {
		return nil, nil, err
	}
	firstRows := map[student.ID]Row{}
	places := map[student.ID]int{} // among the entrants, by student
	teams := map[string]int{}      // and by team
	for _, row := range rows {
		key, identified := identity(row.Student)
		if first, again := firstRows[key]; again && identified {
			name := student.Alone(row.Student).Name
			if !student.SameName(student.Alone(first.Student).Name, name) || teamKey(first.Team) != teamKey(row.Team) {
				return nil, nil, fmt.Errorf("lines %d and %d both have %q, but differ in name or team", first.Line, row.Line, row.Student.ID())
			}
			notes = append(notes, fmt.Sprintf("lines %d and %d are the same student, %s", first.Line, row.Line, name))
			entrants[places[key]].Rows = append(entrants[places[key]].Rows, row)
			continue
		}
		team := teamKey(row.Team)
		place, begun := teams[team]
		if !begun || team == "" {
			place = len(entrants)
			entrants = append(entrants, Entrant{})
		}
		entrants[place].add(row)
		firstRows[key] = row
		places[key] = place
		teams[team] = place
	}
	return entrants, append(notes, teamsAlike(entrants)...), nil
}

func teamKey(name string) string { return strings.ToLower(norm.NFKC.String(name)) }

// teamsAlike tells of teams whose names have the same letters, since one may be a slip for the other.
func teamsAlike(entrants []Entrant) (notes []string) {
	first := map[string]Entrant{}
	for _, e := range entrants {
		if !e.IsTeam {
			continue
		}
		if other, seen := first[student.Letters(e.Name)]; seen {
			const alike = "warning: %q (line %d) and %q (line %d) are taken for two teams"
			notes = append(notes, fmt.Sprintf(alike, other.Name, other.Rows[0].Line, e.Name, e.Rows[0].Line))
		}
		first[student.Letters(e.Name)] = e
	}
	return notes
}

func (e *Entrant) add(row Row) {
	e.Rows = append(e.Rows, row)
	if row.Team == "" {
		e.Entrant = student.Alone(row.Student)
		return
	}
	e.IsTeam = true
	e.Name = min(cmp.Or(e.Name, row.Team), row.Team) // of spellings that differ in case, always the same
	place, _ := slices.BinarySearchFunc(e.Students, row.Student, student.Compare)
	e.Students = slices.Insert(e.Students, place, row.Student)
}

// identity gives what only one student in a list can have. Two in a family may share an address.
func identity(s student.Student) (key student.ID, ok bool) {
	if s.ID() != "" {
		return s.IDs[0], true
	}
	return student.ID{Value: strings.ToLower(s.Email + " " + s.Name)}, s.Email != ""
}

func refuseCrowds(rows []Row) error {
	counts := map[string]int{}
	for _, row := range rows {
		name := row.Student.Name
		counts[name]++
		if name != "" && counts[name] > mostNamesakes {
			return fmt.Errorf("more than %d of its rows have the name %q; name the column of students, as in --columns name=HEADING", mostNamesakes, name)
		}
	}
	return nil
}
