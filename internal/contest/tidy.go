package contest

import (
	"context"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

// tidy stores the verdicts that follow from the tables, or else ends what unfinished tournaments
// have that no longer counts. It reports whether there was anything to do.
func (s *session) tidy(ctx context.Context, r *reading) (changed bool, err error) {
	changed, err = s.unrankForfeiters(ctx, r)
	if changed || err != nil {
		return changed, err
	}
	needed := r.lineup.needed()
	for _, t := range r.Tournaments {
		switch {
		case t.Finished:
		case isOver(r, t):
			changed = true
			err = s.store.Tournaments.FinishEarly(ctx, t.ID)
		case t.Stage == record.Ladder:
			for _, index := range unneeded(r, t, needed) {
				changed = true
				out := record.Disqualification{Reason: process.Withdrawn, Detail: "its entry has been replaced, removed or judged again"}
				if err := s.store.Entrants.Disqualify(ctx, t.ID, index, out); err != nil {
					return changed, err
				}
			}
		}
		if err != nil {
			return changed, err
		}
	}
	return changed, nil
}

// isOver reports whether nothing more of a tournament is to be played.
func isOver(r *reading, t *store.ContestTournament) bool {
	if t.AsOf < r.Reopened {
		return true // its dice are known
	}
	return t.Stage == record.Ladder && (r.Closed || len(plannedTables(t.Plan)) == 0)
}

// unneeded gives those of a tournament's entrants that are in it still, and whose tables would not count.
func unneeded(r *reading, t *store.ContestTournament, needed botSet) (indexes []int) {
	for i, e := range t.Entrants {
		outdated := t.AsOf < judgedSince(r.Contest, e.Version)
		if e.Disqualified == nil && (outdated || !needed[r.entries.botOf(e.Entry)]) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
