package contest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/student"
)

// This file gives each submission of a class to its entrant.

// inRounds parts submissions so that no round has one ID twice, as two downloads of one class have.
func inRounds(all []submission) (rounds [][]submission) {
	seen := map[student.ID]int{}
	for _, s := range all {
		round := 0
		if s.By.ID() != "" {
			id := s.By.Students[0].IDs[0]
			round = seen[id]
			seen[id]++
		}
		if round == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[round] = append(rounds[round], s)
	}
	return rounds
}

// enterClass enters what is new. The names of new entrants are unlike those that are reserved.
func (a *addition) enterClass(submissions []submission, reserved []string) error {
	slices.SortStableFunc(submissions, func(x, y submission) int { return strings.Compare(x.Record.Time, y.Record.Time) })
	class := classOf(a.record)
	authors := make([]student.Entrant, len(submissions))
	for i, s := range submissions {
		authors[i] = s.By
	}
	matching := student.Match(authors, class.known)

	fresh := map[int][]submission{} // by the place of their entrant
	var strangers []stranger
	for i, s := range submissions {
		known := matching.Known[i]
		switch {
		case known == student.Nobody && a.passOverTwin(s):
		case known == student.Nobody:
			strangers = append(strangers, stranger{s, class.idsOf(matching.Candidates[i])})
		case a.isNew(s, class.ids[known]):
			fresh[known] = append(fresh[known], s)
		default:
			a.learn(class, known, s.By)
			a.passOver(s, class.ids[known])
		}
	}
	for known, id := range class.ids {
		if inDoubt(fresh[known]) {
			for _, s := range fresh[known] {
				strangers = append(strangers, stranger{s, []entrantID{id}})
			}
			continue
		}
		for _, s := range fresh[known] {
			a.learn(class, known, s.By)
			a.enterSubmission(s, id)
		}
		if len(fresh[known]) > 1 {
			last := fresh[known][len(fresh[known])-1]
			a.notef("%q has %d submissions, and the last counts: %s", a.record.Entrant(id).Name, len(fresh[known]), last.Shown)
		}
	}
	return a.enterStrangers(strangers, reserved)
}

// inDoubt reports whether one entrant's submissions, as from two of a team, differ with nothing to show the last.
func inDoubt(submissions []submission) bool {
	differs := func(s submission) bool { return !s.isIn(submissions[0].entry) }
	isUndated := func(s submission) bool {
		return s.Record.Time == "" || s.Record.Platform != submissions[0].Record.Platform
	}
	return slices.ContainsFunc(submissions, differs) && slices.ContainsFunc(submissions, isUndated)
}

// learn keeps what a submission adds to what is known of an entrant, so that the next goes by ID.
func (a *addition) learn(class class, place int, by student.Entrant) {
	known := &class.known[place]
	students, partners := student.Enrich(*known, by)
	if len(by.Students) > 1 && !known.IsTeam {
		students = append(students, partners...)
		for _, partner := range partners {
			a.notef("warning: %q gains the student %q, who handed in with them", known.Name, student.Alone(partner).Name)
		}
	}
	known.Students = students
	a.contest.identify(a.record, class.ids[place], whoOf(*known))
}

// passOverTwin passes over a submission that matches nobody, if it has been entered all the same.
func (a *addition) passOverTwin(s submission) bool {
	twin, ok := a.twin(s)
	if !ok {
		return false
	}
	holder := a.record.Entrant(twin.Entrant)
	if holder.Removed {
		a.unchanged++
		a.notef("%s is not entered again, since %q was removed; to undo that, invite them and add it again", s.Shown, holder.Name)
		return true
	}
	if holder.Who.Students == nil {
		a.contest.identify(a.record, twin.Entrant, whoOf(s.By))
	}
	a.passOver(s, twin.Entrant)
	return true
}

func (a *addition) passOver(s submission, id entrantID) {
	a.unchanged++
	a.handedIn = append(a.handedIn, id)
	entries := entriesOf(a.record, id)
	if last := entries[len(entries)-1]; !s.isIn(last) {
		a.notef("%q keeps version %s, which came after %s", a.record.Entrant(id).Name, short(last.Version), s.Shown)
	}
}

func (a *addition) enterSubmission(s submission, id entrantID) {
	name := a.record.Entrant(id).Name
	if name != s.Name {
		a.notef("%s is entered as %q", withID(s.By.Name, s.By), name)
	}
	if entries := entriesOf(a.record, id); len(entries) > 0 && entries[len(entries)-1].File != "" {
		a.notef("warning: %s takes the place of what %q handed in at their link", s.Shown, name)
	}
	a.handedIn = append(a.handedIn, id)
	a.enter(s.entry, id)
}

// A stranger is a submission that is to be an entrant of its own.
type stranger struct {
	submission
	candidates []entrantID
}

func (a *addition) enterStrangers(strangers []stranger, reserved []string) error {
	authors := make([]student.Entrant, len(strangers))
	for i, s := range strangers {
		authors[i] = s.By
	}
	ids, _, err := enrolAll(a.record, authors, reserved)
	if err != nil {
		return err
	}
	for i, s := range strangers {
		a.enterSubmission(s.submission, ids[i])
		if len(s.candidates) > 0 {
			a.notes = append(a.notes, a.contest.doubtAbout(a.record, ids[i], s.candidates))
		}
	}
	return nil
}

// noteTheUninvited lists those who handed in and have no link, in a contest where others have.
func (a *addition) noteTheUninvited() {
	hasLink := func(e record.ContestEntrant) bool { return e.Link != "" }
	uninvited := slices.DeleteFunc(a.handedIn, func(id entrantID) bool { return hasLink(*a.record.Entrant(id)) })
	if len(uninvited) == 0 || !slices.ContainsFunc(a.record.Entrants, hasLink) {
		return
	}
	names := slices.Compact(slices.Sorted(slices.Values(namesOf(a.record, uninvited))))
	merge := a.contest.command(a.record, "merge", names[0], "ENTRANT")
	a.notef("warning: from nobody who was invited: %s\nif one is an entrant under another name: %s", quotedList(names), merge)
}

func (a *addition) notef(format string, args ...any) {
	a.notes = append(a.notes, fmt.Sprintf(format, args...))
}
