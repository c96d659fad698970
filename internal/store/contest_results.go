package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/dicearena/dicearena/internal/store/record"
)

// ContestResults are all that is stored of a contest at one moment, less its files and coaching.
type ContestResults struct {
	*record.Contest
	Tournaments []*ContestTournament      // the earliest first
	Findings    map[string]record.Finding // by version
	// Stamp changes whenever any of these does.
	Stamp string
}

// A ContestTournament is a tournament with its results so far.
type ContestTournament struct {
	*record.Plan
	Totals map[int]*Totals // of the tables that count and are begun
	Faults []record.FaultCount
}

// ReadContest reads a contest. It reads nothing again that is in an earlier
// reading, which may be nil, and gives that back if nothing has changed.
func (s *Store) ReadContest(ctx context.Context, id string, earlier *ContestResults) (r *ContestResults, err error) {
	err = s.Read(ctx, s.contestDeleted(), func(t *Tx) error {
		var n [7]int64
		if err := t.One(`SELECT (SELECT count(*) FROM contest_changes WHERE contest = $1),
			(SELECT count(*) + count(coaching) FROM contest_findings WHERE contest = $1),
			(SELECT count(*) FROM entrants JOIN tournaments ON id = tournament WHERE contest = $1 AND NOT finished AND disqualified IS NOT NULL),
			count(*), count(CASE WHEN finished THEN 1 END), coalesce(sum(matches), 0), coalesce(sum(planned_matches), 0)
			FROM tournaments WHERE contest = $1`, Row{id}, &n[0], &n[1], &n[2], &n[3], &n[4], &n[5], &n[6]); err != nil {
			return err
		}
		stamp := record.SeedOf(id, fmt.Sprint(n))[:16]
		r = earlier
		if r != nil && r.Stamp == stamp {
			return nil
		}
		r = &ContestResults{Stamp: stamp}
		return t.readContest(id, r, earlier)
	})
	return r, err
}

func (t *Tx) readContest(id string, r, earlier *ContestResults) (err error) {
	r.Contest, err = t.contest(id)
	if err != nil {
		return err
	}
	finished := map[record.TournamentID]*ContestTournament{}
	if earlier != nil {
		for _, known := range earlier.Tournaments {
			if known.Finished {
				finished[known.ID] = known
			}
		}
	}
	ids, err := column[record.TournamentID](t, `SELECT id FROM tournaments WHERE contest = $1 ORDER BY id`, id)
	if err != nil {
		return err
	}
	for _, id := range ids {
		read := finished[id]
		if read == nil {
			read, err = t.contestTournament(id)
			if err != nil {
				return err
			}
		}
		r.Tournaments = append(r.Tournaments, read)
	}
	var (
		version string
		f       record.Finding
	)
	r.Findings = map[string]record.Finding{}
	return t.Each(`SELECT version, fingerprint, optimal, coaching IS NOT NULL FROM contest_findings WHERE contest = $1`, Row{id},
		Row{&version, &f.Fingerprint, &f.Optimal, &f.Coached}, func() error {
			r.Findings[version] = f
			return nil
		})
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
	return read, t.EachTable(plan, func(table int, sums *Totals) {
		kept := newTotals(slices.Clone(sums.Bots))
		kept.played = slices.Clone(sums.played)
		kept.addTallies(sums.Tallies)
		read.Totals[table] = kept
	})
}

// RunningTournaments is [Tx.Running] by itself.
func (s *Store) RunningTournaments(ctx context.Context) (running map[record.TournamentID]bool, err error) {
	err = s.Read(ctx, nil, func(t *Tx) error {
		running, err = t.Running()
		return err
	})
	return running, err
}

// SaveFinding stores what is known of a version, with coaching unless that is nil.
func (s *Store) SaveFinding(ctx context.Context, contest, version string, f record.Finding, coaching []byte) error {
	onConflict := `ON CONFLICT DO NOTHING`
	row := Row{contest, version, f.Fingerprint, f.Optimal, nil}
	if coaching != nil {
		row[4] = coaching
		onConflict = `ON CONFLICT (contest, version) DO UPDATE
			SET fingerprint = excluded.fingerprint, optimal = excluded.optimal, coaching = excluded.coaching`
	}
	return s.transact(ctx, writing, s.contestDeleted(), func(t *Tx) error {
		return t.insert(`contest_findings (contest, version, fingerprint, optimal, coaching)`, []Row{row}, onConflict)
	})
}

// Coaching gives what [Store.SaveFinding] stored, or nil.
func (s *Store) Coaching(ctx context.Context, contest, version string) (coaching []byte, err error) {
	err = s.Read(ctx, s.contestDeleted(), func(t *Tx) error {
		err := t.One(`SELECT coaching FROM contest_findings WHERE contest = $1 AND version = $2`, Row{contest, version}, &coaching)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		}
		return err
	})
	return coaching, err
}
