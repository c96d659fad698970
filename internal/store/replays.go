package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"

	"github.com/dicearena/dicearena/internal/store/record"
)

// Kept gives what is stored of one match: the Replays of the chunk that holds
// it, and a fault for each seat of which one is kept. Either may be empty.
func (s Tournaments) Kept(ctx context.Context, plan *record.Plan, match int64) (replays []byte, faults []record.MatchFault, err error) {
	table, set, _, ok := plan.Locate(match)
	if !ok {
		return nil, nil, nil
	}
	err = s.store.Read(ctx, s.store.NoTournament(plan.ID), func(t *Tx) error {
		replays = nil
		err := t.One(`SELECT replays FROM chunks WHERE tournament = $1 AND table_number = $2
			AND first_set <= $3 AND first_set + sets > $3 ORDER BY first_set DESC LIMIT 1`, Row{plan.ID, table, set}, &replays)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		var f record.MatchFault
		bySeat := map[int]record.MatchFault{}
		for _, from := range [...]string{"strikes", "faults", "forfeits"} { // a forfeit replaces a mere strike
			if err := t.Each(`SELECT `+faultColumns+` FROM `+from+` WHERE tournament = $1 AND match_number = $2 AND moves IS NOT NULL`,
				Row{plan.ID, match}, faultFields(&f), func() error {
					bySeat[f.Seat] = f
					return nil
				}); err != nil {
				return err
			}
		}
		faults = slices.SortedFunc(maps.Values(bySeat), func(a, b record.MatchFault) int { return cmp.Compare(a.Seat, b.Seat) })
		return nil
	})
	return replays, faults, err
}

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
		return t.Each(`SELECT entrant, reason, match_number, FALSE AS strike FROM forfeits WHERE tournament = $1
			UNION ALL SELECT entrant, reason, match_number, TRUE FROM strikes WHERE tournament = $1 AND moves IS NOT NULL
			ORDER BY match_number, entrant, strike`, Row{plan.ID}, Row{&entrant, &f.Reason, &f.Match, &f.Strike}, func() error {
			f.Bot = plan.Entrants[entrant].Name
			kept = append(kept, f)
			return nil
		})
	})
	return kept, err
}
