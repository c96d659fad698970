package student

import (
	"slices"
	"strings"
)

// This file decides which IDs of two lists can be compared.

// A kindPair is the kind of an ID that was found, and that of one which is known.
type kindPair struct{ found, known Kind }

// A tally counts the pairs of students who have equal IDs, by what their names say.
type tally struct{ agree, disagree, nameless int }

// An idIndex finds the known students by the values of their IDs, of whatever kind.
type idIndex map[string][]heldID

type heldID struct {
	person
	kind Kind
}

func (id ID) key() string {
	if id.Kind == CanvasAnonymous { // the one kind whose letters' case counts
		return id.Value
	}
	return strings.ToLower(id.Value)
}

func indexIDs(known []Entrant) idIndex {
	index := idIndex{}
	for p, s := range people(known) {
		for _, id := range s.ids() {
			index[id.key()] = append(index[id.key()], heldID{p, id.Kind})
		}
	}
	return index
}

// ids gives those that can tell two students apart.
func (s Student) ids() []ID {
	return slices.DeleteFunc(slices.Clone(s.IDs), func(id ID) bool { return id.Kind == Folder })
}

// tallies holds the evidence on each pair of kinds.
type tallies map[kindPair]tally

func countEqualIDs(found, known []Entrant, index idIndex) tallies {
	counts := tallies{}
	for p, s := range people(found) {
		for _, id := range s.ids() {
			for _, held := range index[id.key()] {
				other := known[held.entrant]
				pair := kindPair{id.Kind, held.kind}
				counts[pair] = counts[pair].with(s.Name, other.Students[held.student].Name, SameName(found[p.entrant].Name, other.Name))
			}
		}
	}
	return counts
}

func (t tally) with(name, otherName string, sameEntrantName bool) tally {
	switch {
	case sameEntrantName || SameName(name, otherName):
		t.agree++
	case name == "" || otherName == "":
		t.nameless++
	default:
		t.disagree++
	}
	return t
}

// sameKind reports whether IDs of two kinds count the same people. Where the kinds
// do not settle that, the names of those whose IDs are equal do.
func (counts tallies) sameKind(found, known Kind) bool {
	t := counts[kindPair{found, known}]
	namesAgree := t.agree > t.disagree
	switch {
	case found == Plain && known == Plain: // two lists may each number their rows from 1
		return namesAgree || t.disagree < 2
	case found == Moodle && known == Moodle: // the numbers may be those of groups
		return namesAgree || t.disagree == 0
	case found == known:
		return true
	case found != Plain && known != Plain:
		return false
	case found == Username || known == Username: // unlike numbers, these are not equal by chance
		return namesAgree || t.disagree == 0 && t.nameless > 0
	}
	return namesAgree
}

// differ reports whether two entrants have IDs of the same kind, and none that are equal.
func (counts tallies) differ(found, known Entrant) bool {
	compared := false
	for _, a := range found.ids() {
		for _, b := range known.ids() {
			if !counts.sameKind(a.Kind, b.Kind) {
				continue
			}
			if a.key() == b.key() {
				return false
			}
			compared = true
		}
	}
	return compared
}

func (e Entrant) ids() (all []ID) {
	for _, s := range e.Students {
		all = append(all, s.ids()...)
	}
	return all
}

// withoutGroupNumbers drops the Moodle number of what is named after a known team.
// It is the group's, and may equal some participant's.
func withoutGroupNumbers(found, known []Entrant) []Entrant {
	teams := map[string]bool{}
	for _, e := range known {
		if e.IsTeam {
			teams[Letters(e.Name)] = true
		}
	}
	found = slices.Clone(found)
	for i, e := range found {
		isMoodles := slices.ContainsFunc(e.ids(), func(id ID) bool { return id.Kind == Moodle })
		if isMoodles && !e.IsTeam && teams[Letters(e.Name)] {
			found[i].Students = nil
		}
	}
	return found
}
