package contest

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/student"
	"github.com/dicearena/dicearena/results"
)

// Public gives what anybody may see of the contest as it is now: the standings and their tables under public
// names, and the changes that concern everyone. Its entrants are those in the standings, and have only their names.
// It costs one small query if nothing has changed.
func (c *Contest) Public(ctx context.Context) (State, error) {
	r, err := c.read(ctx)
	if err != nil {
		return State{}, err
	}
	return r.public()
}

func (r *reading) describePublicly() (State, error) {
	d, err := r.describer()
	if err != nil {
		return State{}, err
	}
	s := d.withoutTables()
	names := map[string]string{builtin.Anchor: builtin.Anchor}
	entrants := []Entrant{}
	for _, e := range s.Entrants {
		name := publicName(s.Settings, e.Bot, e.Alias)
		names[e.Bot] = name
		if s.StandingOf(e.Bot) != nil {
			shown := Entrant{Bot: name, Alias: name, Status: Rated, FewMatches: e.FewMatches}
			shown.SameAs = []string{}
			shown.Students = []student.Printed{}
			entrants = append(entrants, shown)
		}
	}
	slices.SortFunc(entrants, func(a, b Entrant) int { return strings.Compare(a.Bot, b.Bot) })
	s.Entrants = entrants
	s.Standings = publicStandings(s.Standings, names)
	s.Tables = d.ranked.public()
	s.Faults = []EntryFault{}
	s.Log = slices.DeleteFunc(slices.Clone(s.Log), func(c Change) bool { return c.Private })
	s.Settings = publicSettings(s.Settings)
	return s, nil
}

func publicSettings(s Settings) Settings {
	s.Gauntlets = nil
	s.AllowRead = nil
	return s
}

// publicName gives an entrant's on public pages. A built-in that stands there as a yardstick is nobody's secret.
func publicName(s Settings, name, alias string) string {
	if _, isBuiltin := builtin.Version(name); isBuiltin || s.PublicNames {
		return name
	}
	return alias
}

func (c *catalog) publicNameOf(entry entryID) string {
	if entry == anchor {
		return builtin.Anchor
	}
	who := c.contest.Entrant(c.contest.Entry(entry).Entrant)
	return publicName(c.contest.Settings, who.Name, who.Alias)
}

func publicStandings(standings []results.Standing, names map[string]string) []results.Standing {
	shown := slices.Clone(standings)
	for i := range shown {
		shown[i].Bot = names[shown[i].Bot]
		shown[i].Version = ""
	}
	// Those who tie are listed by name, which would tell of the real ones.
	for first := 0; first < len(shown); {
		end := first + 1
		for end < len(shown) && shown[end].Rank == shown[first].Rank {
			end++
		}
		slices.SortFunc(shown[first:end], func(a, b results.Standing) int { return cmp.Compare(a.Bot, b.Bot) })
		first = end
	}
	for i := range shown {
		shown[i].Separated = standings[i].Separated
	}
	return shown
}

func (k *ranking) publicTables(entries *catalog) []Table {
	tables := k.shownTables(entries.publicNameOf)
	for i := range tables {
		tables[i].PlayedAs = nil
	}
	return tables
}

// PublicSeats gives the public names for those under which bots sat in a match of one of the contest's tournaments.
func (c *Contest) PublicSeats(ctx context.Context, tournament int64, seats []string) ([]string, error) {
	r, err := c.read(ctx)
	if err != nil {
		return nil, err
	}
	names := map[string]string{}
	for _, t := range r.Tournaments {
		if int64(t.ID) != tournament {
			continue
		}
		for _, e := range t.Entrants {
			names[e.Name] = r.entries.publicNameOf(e.Entry)
		}
	}
	shown := make([]string, len(seats))
	for i, name := range seats {
		shown[i] = cmp.Or(names[name], "a bot")
	}
	return shown, nil
}
