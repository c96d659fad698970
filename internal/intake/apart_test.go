package intake

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dicearena/dicearena/internal/dev/gametest"
	"github.com/dicearena/dicearena/internal/intake/roster"
	"github.com/dicearena/dicearena/internal/student"
)

// namedFrom gives each entrant of a roster as its name, with its students.
func namedFrom(t *rapid.T, rows []string) (all []string) {
	r, err := roster.Parse([]byte("Name,ID,Email,Team\n"+strings.Join(rows, "\n")), roster.Columns{"team": {"Team"}})
	if err != nil {
		t.Fatal(err)
	}
	listed, _, err := roster.Entrants(r.Students)
	if err != nil {
		t.Fatal(err)
	}
	var entrants []student.Entrant
	students := 0
	for _, e := range listed {
		entrants = append(entrants, e.Entrant)
		students += len(e.Students)
	}
	if students != len(rows) {
		t.Fatalf("%q has the students %v", rows, entrants)
	}
	for i, named := range NameApart(entrants, []string{"Bo"}) {
		all = append(all, fmt.Sprint(named.Name, entrants[i].Students))
	}
	return slices.Sorted(slices.Values(all))
}

func TestTheOrderOfARostersRowsChangesNoName(t *testing.T) {
	gametest.Check(t, 200, func(t *rapid.T) {
		var rows []string
		for i := range rapid.IntRange(1, 8).Draw(t, "rows") {
			name := rapid.SampledFrom([]string{"Ana", "Ana-2", "Bo", "Red", "random"}).Draw(t, "name")
			known := rapid.SampledFrom([]string{",", fmt.Sprintf("%d,", i), fmt.Sprintf(",%d@x", i)}).Draw(t, "known")
			team := rapid.SampledFrom([]string{"", "", "Red", "RED"}).Draw(t, "team")
			rows = append(rows, name+","+known+","+team)
		}
		want := namedFrom(t, rows)
		if got := namedFrom(t, rapid.Permutation(rows).Draw(t, "order")); !slices.Equal(got, want) {
			t.Fatalf("%q, and in another order %q", want, got)
		}
	})
}
