package contest

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/student"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/usage"
)

// This file says who a contest's entrants are.

// studentsOf gives an entrant's students. One that was only ever named is a student of that name.
func studentsOf(e record.ContestEntrant) []student.Student {
	if _, isBuiltin := builtin.Version(e.Name); isBuiltin || len(e.Who.Students) > 0 {
		return e.Who.Students
	}
	return []student.Student{{Name: e.Name}}
}

// personOf gives an entrant as [student.Match] takes it.
func personOf(e record.ContestEntrant) student.Entrant {
	return student.Entrant{Name: cmp.Or(e.Who.Team, e.Name), IsTeam: e.Who.Team != "", Students: studentsOf(e)}
}

// A class is a contest's entrants, as [student.Match] takes them.
type class struct {
	ids   []entrantID
	known []student.Entrant
}

var numberedName = regexp.MustCompile(`^(.+)-\d+$`)

func classOf(r *record.Contest) (c class) {
	for _, id := range entrantsOf(r) {
		e := r.Entrant(id)
		who := personOf(*e)
		// With nothing else known, Ana Ruiz-2 beside Ana Ruiz is her namesake.
		match := numberedName.FindStringSubmatch(e.Name)
		if match != nil && e.Who.Students == nil && named(r, match[1]) != nobody {
			who.Students = []student.Student{{Name: match[1]}}
		}
		if len(who.Students) > 0 {
			c.ids = append(c.ids, id)
			c.known = append(c.known, who)
		}
	}
	return c
}

func (c class) idsOf(places []int) []entrantID {
	ids := make([]entrantID, len(places))
	for i, place := range places {
		ids[i] = c.ids[place]
	}
	return ids
}

// refuseRespelt refuses a new name that may be that of a student whom a roster or a download has brought.
// A second entrant's mark would reach no gradebook, and a guess would replace somebody's entry or link.
func refuseRespelt(r *record.Contest, name string) error {
	class := classOf(r)
	typed := personOf(record.ContestEntrant{Name: name})
	matching := student.Match([]student.Entrant{typed}, class.known)
	places := matching.Candidates[0]
	if known := matching.Known[0]; known != student.Nobody {
		places = []int{known}
	}
	wasOnlyNamed := func(id entrantID) bool { return len(r.Entrant(id).Who.Students) == 0 }
	ids := slices.DeleteFunc(class.idsOf(places), wasOnlyNamed)
	if len(ids) == 0 {
		return nil
	}
	const respelt = "%q may be a student who is in the contest already, as %s; type that name, or for somebody else one such as %q"
	return usage.Errorf(respelt, name, quotedList(namesOf(r, ids)), name+" (new)")
}

func whoOf(e student.Entrant) record.Who {
	if e.IsTeam {
		return record.Who{Team: e.Name, Students: e.Students}
	}
	return record.Who{Students: e.Students}
}

// identify stores who an entrant is, if that is news.
func (c *Contest) identify(r *record.Contest, id entrantID, who record.Who) {
	e := r.Entrant(id)
	if !reflect.DeepEqual(e.Who, who) {
		e.Who = who
		c.log(r, "what is known of the students of %s changes", e.Name)
	}
}

// enrolAll adds entrants under names that are unlike all others, and unlike those that are reserved.
func enrolAll(r *record.Contest, newcomers []student.Entrant, reserved []string) (ids []entrantID, namings []intake.Naming, err error) {
	present := entrantsOf(r)
	if len(present)+len(newcomers) > maxEntrants {
		return nil, nil, errFull()
	}
	namings = intake.NameApart(newcomers, slices.Concat(namesOf(r, present), reserved))
	for i, e := range newcomers {
		ids = append(ids, addEntrant(r, record.ContestEntrant{Name: namings[i].Name, Who: whoOf(e)}))
	}
	return ids, namings, nil
}

func namesOf(r *record.Contest, ids []entrantID) []string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = r.Entrant(id).Name
	}
	return names
}

// withID calls an entrant by its name, with its ID if it has one.
func withID(name string, e student.Entrant) string {
	if e.ID() == "" {
		return fmt.Sprintf("%q", name)
	}
	return fmt.Sprintf("%q (%s)", name, e.ID())
}

// doubtAbout tells of a new entrant who may be one of some others, and what to type if so.
func (c *Contest) doubtAbout(r *record.Contest, id entrantID, candidates []entrantID) string {
	const most = 5
	name := r.Entrant(id).Name
	who := withID(name, student.Entrant{Students: r.Entrant(id).Who.Students})
	note := fmt.Sprintf("warning: %s is an entrant of its own, since it is not certain that it is another. If it is, type that one's line:", who)
	for _, other := range namesOf(r, candidates[:min(len(candidates), most)]) {
		note += "\n  " + c.command(r, "merge", name, other)
	}
	return note
}

// command writes one of the contest's commands, for the organiser to type.
func (c *Contest) command(r *record.Contest, verb string, names ...string) string {
	line := "dicearena contest " + verb + " " + text.ShellWord(r.Name)
	for _, name := range names {
		line += " " + text.ShellWord(name)
	}
	return line + c.store.DBFlag()
}

// manifestOf gives an entry's stored manifest, or an empty one if that is damaged, which playing it reports.
func manifestOf(e record.Entry) manifest.Record {
	stored, _ := manifest.ParseRecord("", e.Origin)
	return stored
}
