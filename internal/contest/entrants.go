package contest

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/usage"
)

// maxEntrants leaves a tournament room for the anchor.
const maxEntrants = 999

// entrantsOf gives those that have not been removed.
func entrantsOf(r *record.Contest) (ids []entrantID) {
	for i, e := range r.Entrants {
		if !e.Removed {
			ids = append(ids, entrantID(i+1))
		}
	}
	return ids
}

// findEntrant gives the first entrant that matches, or nobody.
func findEntrant(r *record.Contest, matches func(record.ContestEntrant) bool) entrantID {
	for i, e := range r.Entrants {
		if !e.Removed && matches(e) {
			return entrantID(i + 1)
		}
	}
	return nobody
}

// named gives the entrant with a name, or nobody.
func named(r *record.Contest, name string) entrantID {
	name = norm.NFC.String(name)
	return findEntrant(r, func(e record.ContestEntrant) bool { return e.Name == name })
}

// entrantNamed is named, with an error for a name that nobody has.
func entrantNamed(r *record.Contest, name string) (*record.ContestEntrant, error) {
	const mostListed = 12
	if id := named(r, name); id != nobody {
		return r.Entrant(id), nil
	}
	if isAnchor(r.Settings, name) {
		return nil, usage.Errorf("reference is no entrant: it anchors the ratings of a contest that was made without --no-reference")
	}
	var names []string
	for _, id := range entrantsOf(r) {
		names = append(names, r.Entrant(id).Name)
	}
	if len(names) == 0 {
		return nil, usage.Errorf("%q is not in the contest %s, which has no entrants", name, r.Name)
	}
	slices.Sort(names)
	if len(names) > mostListed {
		names = append(names[:mostListed], "…")
	}
	return nil, usage.Errorf("%q is not in the contest %s; its entrants are %s", name, r.Name, strings.Join(names, ", "))
}

// refuseAlike refuses a new name that could be taken for that of an entrant other than except.
func refuseAlike(r *record.Contest, name, except string) error {
	id := findEntrant(r, func(e record.ContestEntrant) bool { return e.Name != except && intake.Alike(e.Name, name) })
	if id == nobody {
		return nil
	}
	other := r.Entrant(id).Name
	if other == name {
		return usage.Errorf("the contest %s already has an entrant named %q", r.Name, name)
	}
	return usage.Errorf("the name %+q only looks like that of the entrant %+q; choose another", name, other)
}

// enrol gives the entrant with a name, who is added if need be.
func enrol(r *record.Contest, name string) (entrantID, error) {
	if id := named(r, name); id != nobody {
		return id, nil
	}
	if len(entrantsOf(r)) >= maxEntrants {
		return nobody, errFull()
	}
	if err := refuseAlike(r, name, ""); err != nil {
		return nobody, err
	}
	if err := refuseRespelt(r, name); err != nil {
		return nobody, err
	}
	return addEntrant(r, record.ContestEntrant{Name: name}), nil
}

func errFull() error { return usage.Errorf("a contest takes %d entrants at most", maxEntrants) }

// checkName gives a typed name as it is stored, or says why no entrant can have it.
func checkName(name string) (string, error) {
	name = norm.NFC.String(strings.Join(strings.Fields(name), " "))
	if fitted := intake.FitName(name); fitted != name {
		return "", usage.Errorf("%+.80q cannot name an entrant, but %q can: "+
			"a name has 1 to 64 visible characters, none of = @ : /, and is not a built-in's", name, fitted)
	}
	return name, nil
}

// change edits a contest that is not closed.
func (c *Contest) change(ctx context.Context, edit func(*record.Contest) error) error {
	return c.store.Contests.Change(ctx, c.id, func(r *record.Contest) error {
		if r.Closed {
			return errClosed(r)
		}
		return edit(r)
	})
}

func errClosed(r *record.Contest) error {
	return refuse(ErrClosed, "the contest %s is closed, and its entries can no longer change", r.Name)
}

// Remove takes an entrant off the ladder, and ends its link. Its entries stay in the database.
func (c *Contest) Remove(ctx context.Context, name string) error {
	return c.change(ctx, func(r *record.Contest) error {
		e, err := entrantNamed(r, name)
		if err != nil {
			return err
		}
		e.Removed = true
		e.Link = ""
		c.log(r, "%s is removed", e.Name)
		return nil
	})
}

// Rename gives an entrant another name. It keeps its entries, its tables and its link.
func (c *Contest) Rename(ctx context.Context, old, name string) error {
	name, err := checkName(name)
	if err != nil {
		return err
	}
	return c.change(ctx, func(r *record.Contest) error {
		e, err := entrantNamed(r, old)
		if err != nil || e.Name == name {
			return err
		}
		if err := refuseAlike(r, name, e.Name); err != nil {
			return err
		}
		if i := slices.Index(r.Settings.Gauntlets, e.Name); i >= 0 {
			r.Settings.Gauntlets[i] = name
		}
		c.log(r, "%s is renamed %s", e.Name, name)
		e.Name = name
		return nil
	})
}
