package contest

import (
	"context"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/student"
)

// LongestAlias is in characters.
const LongestAlias = 32

// addEntrant adds one with an alias of its own.
func addEntrant(r *record.Contest, e record.ContestEntrant) entrantID {
	e.Alias = drawAlias(r)
	r.Entrants = append(r.Entrants, e)
	return entrantID(len(r.Entrants))
}

func drawAlias(r *record.Contest) string {
	return student.NewAlias(func(alias string) bool {
		return findEntrant(r, func(e record.ContestEntrant) bool { return e.Alias == alias }) != nobody
	})
}

// SetAlias changes the name under which a link's entrant is on public pages, even after the close. With ""
// a new one is drawn. Its refusals are [ErrNoLink], [ErrTooOften] and [ErrCannot].
func (c *Contest) SetAlias(ctx context.Context, token, alias string) error {
	entrant, err := c.paced(ctx, token)
	if err != nil {
		return err
	}
	return c.store.Contests.Change(ctx, c.id, func(r *record.Contest) error { return c.giveAlias(r, entrant, alias) })
}

// SetAliasOf is [Contest.SetAlias] for the organiser.
func (c *Contest) SetAliasOf(ctx context.Context, name, alias string) error {
	return c.store.Contests.Change(ctx, c.id, func(r *record.Contest) error {
		if _, err := entrantNamed(r, name); err != nil {
			return err
		}
		return asUsage(c.giveAlias(r, named(r, name), alias))
	})
}

func (c *Contest) giveAlias(r *record.Contest, entrant entrantID, typed string) error {
	alias := norm.NFC.String(strings.Join(strings.Fields(typed), " "))
	e := r.Entrant(entrant)
	if alias == "" {
		alias = drawAlias(r)
	}
	if alias == e.Alias {
		return nil
	}
	if intake.FitName(alias) != alias || utf8.RuneCountInString(alias) > LongestAlias {
		return refuse(ErrCannot, "an alias has 1 to %d visible characters, none of = @ : /, and is not a built-in bot's name", LongestAlias)
	}
	// The words are the same for a classmate's name and for an alias, so that they do not tell who takes part.
	looksLike := func(name string) bool { return intake.Alike(strings.ToLower(name), strings.ToLower(alias)) }
	for _, id := range entrantsOf(r) {
		other := r.Entrant(id)
		if id != entrant && (looksLike(other.Alias) || looksLike(other.Name)) {
			return refuse(ErrCannot, "the alias %q is not free; choose another", alias)
		}
	}
	e.Alias = alias
	c.log(r, "%s has the alias %s", e.Name, alias)
	return nil
}
