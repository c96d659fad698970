// Package student says who somebody is, and finds the same people in two lists.
//
// A student is an ID. A name decides only where nothing better is known and nobody
// else has it, since a wrong guess gives a student someone else's mark.
package student

import (
	"cmp"
	"slices"
)

// A Kind says who gave out an ID. Kinds are stored, so their values never change.
type Kind string

// The kinds of ID.
const (
	// Plain is a school's own number, or an ID of which nothing more is known.
	Plain Kind = "id"
	// Username is what a student signs in with.
	Username Kind = "username"
	// Canvas is that platform's number for a user.
	Canvas Kind = "canvas"
	// CanvasAnonymous stands for a user in one assignment that is marked anonymously.
	CanvasAnonymous Kind = "canvas-anonymous"
	// Moodle is the number of a participant in one assignment. A download gives a group's in the same form.
	Moodle Kind = "moodle"
	// Brightspace is the number that begins a name in that platform's download.
	Brightspace Kind = "brightspace"
	// Folder is the name of the folder or file that a student's work came in. It is never
	// shown, and two that differ may still be one student's.
	Folder Kind = "folder"
)

// An ID tells a student from all others who have one of its kind.
type ID struct {
	Kind  Kind   `json:"kind"`
	Value string `json:"value"`
}

// A Student is what is known of one person. It is stored as JSON, whose names never change.
type Student struct {
	// IDs begin with the one that is shown.
	IDs   []ID   `json:"ids,omitempty"`
	Name  string `json:"name,omitempty"`
	Email string `json:"email,omitempty"`
}

// ID gives the ID that is shown, or "".
func (s Student) ID() string {
	for _, id := range s.IDs {
		if id.Kind != Folder {
			return id.Value
		}
	}
	return ""
}

// An Entrant is who stands behind one bot: a student, or several.
type Entrant struct {
	// Name is what the entrant is called where it was found. It may be long, or another's too.
	Name string
	// IsTeam is set if a list gave Name as that of a team.
	IsTeam   bool
	Students []Student
}

// Alone gives the entrant that is just this student.
func Alone(s Student) Entrant {
	return Entrant{Name: cmp.Or(s.Name, s.ID(), s.Email), Students: []Student{s}}
}

// ID gives the ID of an entrant who is one student, and otherwise "".
func (e Entrant) ID() string {
	if e.IsTeam || len(e.Students) != 1 {
		return ""
	}
	return e.Students[0].ID()
}

// Compare orders students by all that is known of them, so that the order of a list decides nothing.
func Compare(a, b Student) int {
	byValue := func(a, b ID) int { return cmp.Compare(a.Value, b.Value) }
	return cmp.Or(cmp.Compare(a.Name, b.Name), slices.CompareFunc(a.IDs, b.IDs, byValue), cmp.Compare(a.Email, b.Email))
}

// CompareEntrants is [Compare] for entrants.
func CompareEntrants(a, b Entrant) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), slices.CompareFunc(a.Students, b.Students, Compare))
}

// Printed is a student as commands print one. What is not known is nil.
type Printed struct {
	ID    *string `json:"id"`
	Name  *string `json:"name"`
	Email *string `json:"email"`
}

// ToPrint gives a list that is never nil.
func ToPrint(students []Student) []Printed {
	printed := make([]Printed, len(students))
	for i, s := range students {
		printed[i] = Printed{ID: orNil(s.ID()), Name: orNil(s.Name), Email: orNil(s.Email)}
	}
	return printed
}

func orNil(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
