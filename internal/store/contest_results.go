package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/dicearena/dicearena/internal/store/record"
)

// ContestResults are all that is stored of a contest at one moment, less its files and mistakes.
type ContestResults struct {
	*record.Contest
	Tournaments []*ContestTournament // the earliest first
	Judgements  record.Judgements
	// Stamp changes whenever any of these does.
	Stamp string
}

// A ContestTournament is a tournament with its results so far.
type ContestTournament struct {
	*record.Plan
	Totals   map[int]*Totals // of the tables that count and are begun
	Exacts   []ExactTable
	Faults   []record.FaultCount
	Failings []record.Failing
}

// Results reads a contest. It reads nothing again that is in earlier results,
// which may be nil, and gives those back if nothing has changed.
func (s Contests) Results(ctx context.Context, id record.ContestID, earlier *ContestResults) (r *ContestResults, err error) {
	err = s.store.Read(ctx, s.store.contestDeleted(), func(t *Tx) error {
		stamp, err := t.contestStamp(id)
		if err != nil {
			return err
		}
		if earlier != nil && earlier.Stamp == stamp {
			r = earlier
			return nil
		}
		r = &ContestResults{Stamp: stamp}
		r.Contest, err = t.contest(id)
		if err != nil {
			return err
		}
		r.Tournaments, err = t.contestTournaments(id, earlier)
		if err != nil {
			return err
		}
		var known record.Judgements
		if earlier != nil {
			known = earlier.Judgements
		}
		r.Judgements, err = t.judgements(id, known)
		return err
	})
	return r, err
}

// contestStamp is made of counts, one of which moves with any change to a contest.
func (t *Tx) contestStamp(id record.ContestID) (string, error) {
	const query = `SELECT (SELECT count(*) FROM contest_changes WHERE contest = $1),
		(SELECT coalesce(sum(revision), 0) FROM contest_judgements WHERE contest = $1),
		(SELECT count(*) FROM entrants JOIN tournaments ON id = tournament
			WHERE contest = $1 AND NOT finished AND disqualified IS NOT NULL),
		count(*), count(CASE WHEN finished THEN 1 END), count(CASE WHEN computed THEN 1 END),
		coalesce(sum(matches), 0), coalesce(sum(planned_matches), 0)
		FROM tournaments WHERE contest = $1`
	var changes, judgements, disqualified, tournaments, finished, computed, matches, planned int64
	err := t.One(query, Row{id}, &changes, &judgements, &disqualified, &tournaments, &finished, &computed, &matches, &planned)
	return fmt.Sprint(changes, judgements, disqualified, tournaments, finished, computed, matches, planned), err
}

func (t *Tx) contestTournaments(contest record.ContestID, earlier *ContestResults) ([]*ContestTournament, error) {
	finished := map[record.TournamentID]*ContestTournament{}
	if earlier != nil {
		for _, known := range earlier.Tournaments {
			if known.Finished {
				finished[known.ID] = known
			}
		}
	}
	ids, err := column[record.TournamentID](t, `SELECT id FROM tournaments WHERE contest = $1 ORDER BY id`, contest)
	if err != nil {
		return nil, err
	}
	tournaments := make([]*ContestTournament, len(ids))
	for i, id := range ids {
		tournaments[i] = finished[id]
		if tournaments[i] != nil {
			continue
		}
		tournaments[i], err = t.contestTournament(id)
		if err != nil {
			return nil, err
		}
	}
	return tournaments, nil
}

func (t *Tx) contestTournament(id record.TournamentID) (*ContestTournament, error) {
	plan, err := t.Plan(id)
	if err != nil {
		return nil, err
	}
	read := &ContestTournament{Plan: plan, Totals: map[int]*Totals{}}
	read.Faults, err = t.Faults(plan)
	if err != nil {
		return nil, err
	}
	read.Failings, err = t.Failings(plan)
	if err != nil {
		return nil, err
	}
	err = t.EachExact(plan, func(table *ExactTable) {
		read.Exacts = append(read.Exacts, ExactTable{table.Number, slices.Clone(table.Bots), slices.Clone(table.Odds)})
	})
	if err != nil {
		return nil, err
	}
	return read, t.EachTable(plan, func(table int, sums *Totals) {
		kept := newTotals(slices.Clone(sums.Bots))
		kept.played = slices.Clone(sums.played)
		kept.addTallies(sums.Tallies)
		read.Totals[table] = kept
	})
}
