package download

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/intake/archive"
	"github.com/dicearena/dicearena/internal/student"
	"github.com/dicearena/dicearena/internal/text"
)

// A platform knows the names in its download of a whole class.
type platform interface {
	name() string
	// label gives those of the items that are named in its way. An item that is
	// not unpacked yet has no path.
	label(items []item) ([]labelled, error)
}

// platforms has the one whose names are least distinct last.
func platforms() []platform {
	return []platform{gradescope{}, moodle{}, blackboard{}, brightspace{}, canvas{}}
}

// A labelled item has what its name or its platform's records tell of it.
type labelled struct {
	item
	// owner is the same for all items of one submission, and for no others.
	owner string
	by    student.Entrant
	// file is the name that the student gave, or "" if the item keeps its own.
	file string
	// attempt is the same for the items that were handed in together.
	attempt string
	// time sorts from the earliest to the latest, or is "" if the platform does not tell.
	time string
	late bool
	// aside is set for what comes with a submission and is no part of it.
	aside   bool
	warning string
}

// withID gives the entrant who is one student, of whom a platform tells a name and an ID.
func withID(name string, kind student.Kind, id string) student.Entrant {
	return student.Alone(student.Student{Name: name, IDs: []student.ID{{Kind: kind, Value: id}}})
}

// A sorting is a download's items, shared out.
type sorting struct {
	platform string // or ""
	shares   [][]labelled
	nobodys  []string
	notes    []string
}

const nearlyFits = "warning: it would be a download from %s, but for %s, so no ID is read and no student's files are joined\n" +
	"if it is one, move that out of it, and name it beside --entries if it is to play"

// sortOut takes the layout that all the items fit. Folder is the name of the one that holds them.
func sortOut(items []item, folder string) (sorting, error) {
	var notes []string
	for _, p := range platforms() {
		labels, err := p.label(items)
		if err != nil {
			return sorting{}, err
		}
		if len(labels) == 0 {
			continue
		}
		nobodys, misfits := unlabelled(items, labels)
		shares := byOwner(labels)
		misfits = append(misfits, underOtherNames(shares)...)
		if len(misfits) == 0 {
			return sorting{platform: p.name(), shares: shares, nobodys: nobodys}, nil
		}
		if len(misfits) <= len(labels) {
			notes = append(notes, fmt.Sprintf(nearlyFits, p.name(), SomeOf(misfits)))
		}
	}
	s := plain(items, folder)
	s.notes = notes
	return s, nil
}

// unlabelled tells what may lie in any download from what could be somebody's bot.
func unlabelled(items []item, labels []labelled) (nobodys, misfits []string) {
	isLabelled := map[string]bool{}
	unpackedAs := map[string]bool{}
	for _, l := range labels {
		isLabelled[l.name] = true
		unpackedAs[archive.Stem(l.name)] = true
	}
	for _, it := range items {
		switch {
		case isLabelled[it.name]:
		case it.isTeachers(), !it.mayBeBot(), it.kind.IsDir() && unpackedAs[it.name]:
			nobodys = append(nobodys, it.name)
		default:
			misfits = append(misfits, it.name)
		}
	}
	return nobodys, misfits
}

// byOwner gives each owner's items, in the order of their names.
func byOwner(labels []labelled) (shares [][]labelled) {
	slices.SortFunc(labels, func(a, b labelled) int { return strings.Compare(a.name, b.name) })
	places := map[string]int{}
	for _, l := range labels {
		if _, seen := places[l.owner]; !seen {
			places[l.owner] = len(shares)
			shares = append(shares, nil)
		}
		shares[places[l.owner]] = append(shares[places[l.owner]], l)
	}
	return shares
}

// underOtherNames lists the items that give a second name to one ID, which no platform does.
func underOtherNames(shares [][]labelled) (names []string) {
	for _, share := range shares {
		for _, l := range share {
			if l.by.Name != share[0].by.Name {
				names = append(names, l.name)
			}
		}
	}
	return names
}

// SomeOf lists names in a sentence, up to a number that can still be read.
func SomeOf(names []string) string {
	const most = 40
	if len(names) > most {
		return fmt.Sprintf("%s and %s more", strings.Join(names[:most], ", "), text.Count(len(names)-most))
	}
	return text.Series(names, "and")
}

// HasSeveralStudents reports whether a folder's files are a platform's download of more than one submission.
func HasSeveralStudents(files []snapshot.File) bool {
	top := map[string]item{}
	for _, f := range files {
		name, _, inFolder := strings.Cut(f.Name, "/")
		top[name] = item{name: name, path: f.Path}
		if inFolder {
			top[name] = item{name: name, kind: fs.ModeDir}
		}
	}
	s, _ := sortOut(slices.Collect(maps.Values(top)), "")
	return s.platform != "" && len(s.shares) > 1
}
