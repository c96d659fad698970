package contest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/intake/download"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/student"
	"github.com/dicearena/dicearena/internal/text"
)

// An enrolment brings a contest's entrants into line with a roster. It takes away no entrant, link or entry.
type enrolment struct {
	contest *Contest
	record  *record.Contest
	listed  []student.Entrant
	class
	matching student.Matching
	// hasTeams is set if the roster says who works with whom.
	hasTeams bool

	entrants []entrantID // of each that is listed
	claimed  map[int]bool
	notes    []string
}

// enrolRoster gives the entrant of each who is listed, and says what the organiser should know.
func (c *Contest) enrolRoster(r *record.Contest, listed []student.Entrant) ([]entrantID, []string, error) {
	e := &enrolment{contest: c, record: r, listed: listed, class: classOf(r), claimed: map[int]bool{}}
	e.matching = student.Match(listed, e.known)
	e.hasTeams = slices.ContainsFunc(listed, func(who student.Entrant) bool { return who.IsTeam })
	e.entrants = make([]entrantID, len(listed))
	for _, i := range e.inOrderOfClaim() {
		if known := e.find(i); known != student.Nobody {
			e.entrants[i] = e.ids[known]
			e.update(listed[i], known)
			e.claimed[known] = true
		}
	}
	if err := e.addNewcomers(); err != nil {
		return nil, nil, err
	}
	e.noteTheGone()
	return e.entrants, e.notes, nil
}

// inOrderOfClaim decides who keeps an entrant that several match, as when a team splits: one of the same name.
func (e *enrolment) inOrderOfClaim() []int {
	order := make([]int, len(e.listed))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return student.CompareEntrants(e.listed[a], e.listed[b]) })
	var first, rest []int
	for _, i := range order {
		known := e.matching.Known[i]
		if known != student.Nobody && student.SameName(e.listed[i].Name, e.known[known].Name) {
			first = append(first, i)
		} else {
			rest = append(rest, i)
		}
	}
	return append(first, rest...)
}

// find gives the place of the entrant that a listed one is, or [student.Nobody].
func (e *enrolment) find(i int) int {
	known := e.matching.Known[i]
	if known == student.Nobody {
		return e.namesake(i)
	}
	hasLeftTeam := !e.listed[i].IsTeam && len(e.known[known].Students) > 1
	if e.hasTeams && (hasLeftTeam || e.claimed[known]) {
		return student.Nobody
	}
	return known
}

// namesake serves rows that have nothing but one name, so that it makes no difference which is which.
func (e *enrolment) namesake(i int) int {
	who := e.listed[i]
	if who.IsTeam || who.ID() != "" || who.Students[0].Email != "" {
		return student.Nobody
	}
	for _, known := range e.matching.Candidates[i] {
		students := e.known[known].Students
		if !e.claimed[known] && len(students) == 1 && strings.EqualFold(students[0].Name, who.Name) {
			return known
		}
	}
	return student.Nobody
}

func (e *enrolment) update(listed student.Entrant, place int) {
	id := e.ids[place]
	name := e.record.Entrant(id).Name
	known := e.known[place]
	isOneOfSeveral := !e.hasTeams && (known.IsTeam || len(known.Students) > 1)
	switch {
	case isOneOfSeveral:
		known.Students, _ = student.Enrich(known, listed)
	case e.claimed[place]:
		e.notef("warning: %s is the entrant %q, as another row is", withID(listed.Name, listed), name)
	default:
		students, left := student.Enrich(listed, known)
		if len(left) > 0 && len(known.Students) > 1 {
			const ends = "warning: %s is no longer in %q, but knows its link; to replace that: %s"
			e.notef(ends, student.Alone(left[0]).Name, name, e.contest.command(e.record, "invite", name))
		}
		if !student.SameName(listed.Name, known.Name) && !student.SameName(listed.Name, known.Students[0].Name) {
			e.notef("%s is the entrant %q", withID(listed.Name, listed), name)
		}
		known = student.Entrant{Name: listed.Name, IsTeam: listed.IsTeam, Students: students}
	}
	e.known[place] = known
	e.contest.identify(e.record, id, whoOf(known))
}

func (e *enrolment) addNewcomers() error {
	var places []int
	var newcomers []student.Entrant
	for i, id := range e.entrants {
		if id == nobody {
			places = append(places, i)
			newcomers = append(newcomers, e.listed[i])
		}
	}
	if e.record.Closed && len(newcomers) > 0 {
		return errClosed(e.record)
	}
	ids, namings, err := enrolAll(e.record, newcomers, nil)
	if err != nil {
		return err
	}
	for n, i := range places {
		e.entrants[i] = ids[n]
		if namings[n].Why != "" {
			e.notef("warning: %q is invited as %q, because %s", newcomers[n].Name, namings[n].Name, namings[n].Why)
		} else if namings[n].Name != newcomers[n].Name {
			e.notef("%q is invited as %q", newcomers[n].Name, namings[n].Name)
		}
		candidates := slices.DeleteFunc(e.matching.Candidates[i], func(known int) bool { return e.claimed[known] })
		if len(candidates) > 0 {
			e.notes = append(e.notes, e.contest.doubtAbout(e.record, ids[n], e.idsOf(candidates)))
		}
	}
	return nil
}

func (e *enrolment) noteTheGone() {
	var gone []string
	for known, id := range e.ids {
		if !e.claimed[known] {
			gone = append(gone, e.record.Entrant(id).Name)
		}
	}
	if len(gone) == 0 {
		return
	}
	slices.Sort(gone)
	const stay = "not on the roster, and still in the contest (%s): %s\nto take one out: %s"
	e.notef(stay, text.Count(len(gone)), quotedList(gone), e.contest.command(e.record, "remove", gone[0]))
}

func (e *enrolment) notef(format string, args ...any) {
	e.notes = append(e.notes, fmt.Sprintf(format, args...))
}

// quotedList lists names, which may have commas in them.
func quotedList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = fmt.Sprintf("%q", name)
	}
	return download.SomeOf(quoted)
}
