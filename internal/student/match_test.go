package student

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dicearena/dicearena/internal/dev/gametest"
)

// parse reads entrants such as "Ana Ruiz/canvas:1/a@x; Red=Bo/id:2+Cy".
func parse(list string) (entrants []Entrant) {
	for written := range strings.SplitSeq(list, "; ") {
		team, members, isTeam := strings.Cut(written, "=")
		if !isTeam {
			entrants = append(entrants, Alone(parseStudent(written)))
			continue
		}
		e := Entrant{Name: team, IsTeam: true}
		for member := range strings.SplitSeq(members, "+") {
			e.Students = append(e.Students, parseStudent(member))
		}
		entrants = append(entrants, e)
	}
	return entrants
}

func parseStudent(written string) Student {
	parts := strings.Split(written, "/")
	s := Student{Name: parts[0]}
	for _, part := range parts[1:] {
		if kind, value, ok := strings.Cut(part, ":"); ok {
			s.IDs = append(s.IDs, ID{Kind(kind), value})
		} else {
			s.Email = part
		}
	}
	return s
}

func TestMatch(t *testing.T) {
	for _, c := range []struct{ what, found, known, want string }{
		{"namesakes by ID", "ruizana/canvas:2", "Ruiz, Ana/canvas:1; Ruiz, Ana/canvas:2", "[1]"},
		{"an ID before a name", "chenbo/canvas:1", "Ana Ruiz/canvas:1; Bo Chen/canvas:2", "[0]"},
		{"a name in another spelling", "mullerzoe/canvas:1; Ruiz, Ana", "ana ruiz; Zoe\u0308 Müller", "[1 0]"},
		{"the exact spelling first", "Wei Li; weili", "Li Wei; Wei Li", "[1 -1] 1?[0 1]"},
		{"vowel signs are no accents", "कमल", "कोमल", "[-1] 0?[]"},
		{"a name that two known have", "ruizana/canvas:1", "Ana Ruiz; Ana Ruiz", "[-1] 0?[0 1]"},
		{"a name that two found have", "ruizana/canvas:1; ruizana/canvas:2", "Ana Ruiz", "[-1 -1] 0?[0] 1?[0]"},
		{"an ID against a name", "Ana Ruiz/moodle:2", "Ana Ruiz/moodle:1", "[-1] 0?[0]"},
		{"an address against a name", "Ana Ruiz/b@x", "Ana Ruiz/a@x", "[-1] 0?[0]"},
		{"an address", "Annie/A@x", "Ana Ruiz/a@x", "[0]"},
		{"a shared address", "Bo Li/home@x; Cy Li/home@x", "Cy Li/home@x; Bo Li/home@x", "[1 0]"},
		{"numbers of two kinds", "Bo Chen/moodle:1", "Ana Ruiz/canvas:1; Bo Chen/canvas:2", "[1]"},
		{"plain IDs that the names bear out", "ruizana/canvas:2", "Ana Ruiz/id:1; Ana Ruiz/id:2", "[1]"},
		{"plain IDs that they do not", "Bo Chen/moodle:1", "Ana Ruiz/id:1; Bo Chen/id:2", "[1]"},
		{"plain IDs with no names", "/moodle:1", "Ana Ruiz/id:1", "[-1] 0?[]"},
		{"usernames as plain IDs", "/username:ARuiz", "Ana Ruiz/id:aruiz", "[0]"},
		{"rows that are numbered anew", "Bo/id:1; Ana/id:2", "Ana/id:1; Bo/id:2", "[1 0]"},
		{"a folder named by username", "aruiz/folder:aruiz", "Ana Ruiz/username:aruiz", "[0]"},
		{"a repository", "ar/folder:dice-ar", "Ana Ruiz/folder:dice-ar", "[0]"},
		{"a team by a member", "team_1/canvas:2", "Red=Ana/canvas:1+Bo/canvas:2", "[0]"},
		{"a team's members by name", "Ana; Bo", "Red=Ana+Bo", "[0 0]"},
		{"a group's number", "Red/moodle:3", "Red=Ana/moodle:1; Blue=Cy/moodle:3", "[0]"},
		{"a group's number, and no teams", "Red/moodle:3", "Cy/moodle:3", "[-1] 0?[]"},
		{"a member who moves", "Red=Ana/id:1; Blue=Bo/id:2+Cy/id:3", "Blue=Cy/id:3; Red=Ana/id:1+Bo/id:2", "[1 0]"},
		{"partners of whom one has another name", "Red=Ana/a@x+Bob/b@x", "Ana/a@x; Bo/b@x", "[-1] 0?[0 1]"},
		{"a team of two entrants", "Red=Ana/id:1+Bo/id:2", "Ana/id:1; Bo/id:2", "[-1] 0?[0 1]"},
	} {
		m := Match(parse(c.found), parse(c.known))
		got := fmt.Sprint(m.Known)
		for _, i := range m.Unmatched {
			got += fmt.Sprintf(" %d?%v", i, m.Candidates[i])
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.what, got, c.want)
		}
	}
}

func drawList(t *rapid.T) []Entrant {
	one := rapid.Custom(func(t *rapid.T) string {
		name := rapid.SampledFrom([]string{"Ana Ruiz", "ruizana", "Bo", "Cy", "Red", "Red=Bo+Di", "Blue=Ana Ruiz"}).Draw(t, "name")
		id := rapid.SampledFrom([]string{"", "/id:1", "/id:2", "/canvas:1", "/canvas:2", "/moodle:1", "/folder:a"}).Draw(t, "id")
		return name + id + rapid.SampledFrom([]string{"", "/a@x", "/b@x"}).Draw(t, "email")
	})
	return parse(strings.Join(rapid.SliceOfNDistinct(one, 1, 6, rapid.ID).Draw(t, "list"), "; "))
}

func pairs(found, known []Entrant) (all []string) {
	m := Match(found, known)
	for i, k := range m.Known {
		if k != Nobody {
			all = append(all, fmt.Sprint(found[i], " is ", known[k]))
		}
	}
	for _, k := range m.Missing {
		all = append(all, fmt.Sprint(known[k], " is missing"))
	}
	return slices.Sorted(slices.Values(all))
}

func TestTheOrderOfTheListsChangesNothing(t *testing.T) {
	gametest.Check(t, 500, func(t *rapid.T) {
		found := drawList(t)
		known := drawList(t)
		want := pairs(found, known)
		got := pairs(rapid.Permutation(found).Draw(t, "found"), rapid.Permutation(known).Draw(t, "known"))
		if !slices.Equal(got, want) {
			t.Fatalf("%q, and in another order %q", want, got)
		}
	})
}
