package store

import (
	"context"

	"github.com/dicearena/dicearena/internal/store/record"
)

// A KeptFault names a match with a forfeit or a strike, which can be replayed.
type KeptFault struct {
	Bot, Reason string
	Match       int64
	Strike      bool
}

// KeptFaults lists a tournament's, in the order of their matches. A forfeit that is a strike comes as both.
func (s Tournaments) KeptFaults(ctx context.Context, plan *record.Plan) (kept []KeptFault, err error) {
	err = s.store.Read(ctx, nil, func(t *Tx) error {
		kept = nil
		var f KeptFault
		var entrant int
		return t.Each(`SELECT entrant, reason, match_number, FALSE FROM forfeits WHERE tournament = $1
			UNION ALL SELECT entrant, reason, match_number, TRUE FROM strikes WHERE tournament = $1 AND moves IS NOT NULL
			ORDER BY match_number`, Row{plan.ID}, Row{&entrant, &f.Reason, &f.Match, &f.Strike}, func() error {
			f.Bot = plan.Entrants[entrant].Name
			kept = append(kept, f)
			return nil
		})
	})
	return kept, err
}

// Names lists the names under which bots have entered tournaments that are no contest's.
func (s Entrants) Names(ctx context.Context) (names []string, err error) {
	err = s.store.Read(ctx, nil, func(t *Tx) error {
		names, err = column[string](t, `SELECT DISTINCT bot FROM entrants JOIN tournaments ON id = tournament WHERE contest IS NULL ORDER BY bot`)
		return err
	})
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
