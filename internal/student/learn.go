package student

import (
	"cmp"
	"slices"
)

// Join gives one student from two accounts of them. Where those differ, the better holds.
func Join(better, other Student) Student {
	joined := Student{
		IDs:   slices.Clone(better.IDs),
		Name:  cmp.Or(better.Name, other.Name),
		Email: cmp.Or(better.Email, other.Email),
	}
	for _, id := range other.IDs {
		if !slices.Contains(joined.IDs, id) {
			joined.IDs = append(joined.IDs, id)
		}
	}
	return joined
}

// Enrich gives an entrant's students with what another account of that entrant adds to each.
// It also gives those of the other account who are none of them.
func Enrich(e, other Entrant) (students, rest []Student) {
	students = slices.Clone(e.Students)
	bothAlone := len(e.Students) == 1 && len(other.Students) == 1 && !e.IsTeam && !other.IsTeam
	if bothAlone {
		return []Student{Join(e.Students[0], other.Students[0])}, nil
	}
	for i, known := range Match(eachAlone(other.Students), eachAlone(e.Students)).Known {
		if known == Nobody {
			rest = append(rest, other.Students[i])
		} else {
			students[known] = Join(students[known], other.Students[i])
		}
	}
	return students, rest
}

func eachAlone(students []Student) []Entrant {
	entrants := make([]Entrant, len(students))
	for i, s := range students {
		entrants[i] = Alone(s)
	}
	return entrants
}
