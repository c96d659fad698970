package contest

import (
	"context"
	"slices"

	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/student"
	"github.com/dicearena/dicearena/internal/usage"
)

// Merge says that one entrant is another, and removes the first. The other keeps its name and
// link. It gains the first's IDs, and those of its entries that came after its own.
func (c *Contest) Merge(ctx context.Context, from, into string) error {
	return c.change(ctx, func(r *record.Contest) error {
		gone, err := entrantNamed(r, from)
		if err != nil {
			return err
		}
		kept, err := entrantNamed(r, into)
		if err != nil {
			return err
		}
		if gone == kept {
			return usage.Errorf("name two entrants: the one that goes, and then the one that it is")
		}
		fromID := named(r, from)
		intoID := named(r, into)
		c.log(r, "%s is merged into %s", gone.Name, kept.Name)
		own := entriesOf(r, intoID)
		for _, e := range entriesOf(r, fromID) {
			if len(own) == 0 || !e.Entered.Before(own[len(own)-1].Entered) {
				e.Entrant = intoID
				e.Repeats = 0 // that is an entry of the one that goes
				c.enter(r, e)
			}
		}
		kept.Who = joined(*kept, *gone)
		if kept.Link == "" {
			kept.Link = gone.Link
		}
		if gone.Extension.Time.After(kept.Extension.Time) {
			kept.Extension = gone.Extension
		}
		gone.Link = ""
		gone.Removed = true
		return nil
	})
}

// joined takes two single students for one. A team gains those whom it lacks.
func joined(kept, gone record.ContestEntrant) record.Who {
	who := student.Entrant{Name: kept.Who.Team, IsTeam: kept.Who.Team != "", Students: studentsOf(kept)}
	other := student.Entrant{IsTeam: gone.Who.Team != "", Students: studentsOf(gone)}
	students, rest := student.Enrich(who, other)
	who.Students = slices.Concat(students, rest)
	return whoOf(who)
}
