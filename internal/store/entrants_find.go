package store

import (
	"context"
	"slices"

	"github.com/dicearena/dicearena/internal/store/record"
)

// Versions gives the name, version and origin of each entrant that has this name, or
// a version that begins with prefix unless that is "". The latest come first.
func (s Entrants) Versions(ctx context.Context, name, prefix string) (entrants []record.Entrant, err error) {
	err = s.store.Read(ctx, nil, func(t *Tx) error {
		entrants = nil
		var e record.Entrant
		var origin []byte
		return t.Each(`SELECT bot, version, origin FROM entrants
			WHERE origin IS NOT NULL AND (bot = $1 OR $2 > 0 AND substr(version, 1, $2) = $3)
			GROUP BY bot, version, origin ORDER BY max(tournament) DESC, min(entrant)`,
			Row{AsText(name), len(prefix), AsText(prefix)}, Row{&e.Name, &e.Version, &origin}, func() error {
				e.Origin = string(origin)
				entrants = append(entrants, e)
				return nil
			})
	})
	return entrants, err
}

// Names lists in order the names under which bots have entered tournaments that are no contest's.
func (s Entrants) Names(ctx context.Context) (names []string, err error) {
	err = s.store.Read(ctx, nil, func(t *Tx) error {
		names, err = column[string](t, `SELECT DISTINCT bot FROM entrants JOIN tournaments ON id = tournament WHERE contest IS NULL`)
		return err
	})
	slices.Sort(names) // PostgreSQL would go by its locale
	return names, err
}

// RatedCounts counts, by finished tournament that a bot entered, the bots in its standings.
func (s Entrants) RatedCounts(ctx context.Context, bot string) (counts map[record.TournamentID]int, err error) {
	err = s.store.Read(ctx, nil, func(t *Tx) error {
		counts = map[record.TournamentID]int{}
		var id record.TournamentID
		var count int
		const query = `SELECT tournament, count(*) FROM standings
			WHERE tournament IN (SELECT tournament FROM standings WHERE bot = $1) GROUP BY tournament`
		return t.Each(query, Row{bot}, Row{&id, &count}, func() error {
			counts[id] = count
			return nil
		})
	})
	return counts, err
}
