package intake

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dicearena/dicearena/internal/student"
)

// A Naming is the name that an entrant gets.
type Naming struct {
	Name string
	// Why, unless it is "", is the reason that this is not the name that the entrant came with.
	Why string
}

// NameApart gives each entrant a name that a bot may have, and that is unlike all others and those
// that are taken. Namesakes get their IDs, which stay the same from one download to the next.
// The order of the entrants changes nothing.
func NameApart(entrants []student.Entrant, taken []string) []Naming {
	used := nameSet{}
	for _, name := range taken {
		used.add(name)
	}
	namings := make([]Naming, len(entrants))
	order := make([]int, len(entrants))
	wanted := map[string]int{}
	for i, e := range entrants {
		order[i] = i
		namings[i].Name = FitName(e.Name)
		wanted[visible(namings[i].Name)]++
	}
	slices.SortStableFunc(order, func(a, b int) int { return student.CompareEntrants(entrants[a], entrants[b]) })

	// Those whose names need no change choose first, so that nobody is displaced by an invented name.
	var later []int
	for _, i := range order {
		name := namings[i].Name
		getsID := idSuffix(entrants[i]) != "" && wanted[visible(name)] > 1
		if name == tidy(entrants[i].Name) && used.like(name) == "" && !getsID {
			used.add(name)
		} else {
			later = append(later, i)
		}
	}
	numbers := map[string]int{} // the last that each name was given
	for _, i := range later {
		base := namings[i].Name
		name := base
		isShared := wanted[visible(base)] > 1 || used.like(base) != ""
		if id := idSuffix(entrants[i]); id != "" && isShared {
			name = FitName(withSuffix(base, id))
		}
		for used.like(name) != "" {
			numbers[base] = max(numbers[base], 1) + 1
			name = FitName(withSuffix(base, strconv.Itoa(numbers[base])))
		}
		used.add(name)
		namings[i] = Naming{name, whyRenamed(tidy(entrants[i].Name))}
	}
	return namings
}

// idSuffix gives the end of an entrant's ID, or "" if it has none that suits a name.
func idSuffix(e student.Entrant) string {
	const longest = 20
	id := e.ID()
	if !isASCII(id) {
		return ""
	}
	return id[max(0, len(id)-longest):]
}

func whyRenamed(name string) string {
	problem := nameProblem(name)
	if problem == "" {
		problem = "is another entrant's too"
	}
	return fmt.Sprintf("the name %.80q %s", name, problem)
}

// tidy changes in a name what is not worth a warning.
func tidy(name string) string { return withoutReserved(student.Tidy(name)) }
