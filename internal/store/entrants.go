package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/dicearena/dicearena/internal/store/record"
)

// Status reads what changes about a tournament's entrants while it is played.
func (s Tournaments) Status(ctx context.Context, id record.TournamentID) (status record.Status, err error) {
	err = s.store.transact(ctx, reading, s.store.deleted(id), func(t *Tx) error {
		status, err = t.status(id)
		return err
	})
	return status, err
}

func (t *Tx) status(id record.TournamentID) (status record.Status, err error) {
	err = t.One(`SELECT finished FROM tournaments WHERE id = $1`, Row{id}, &status.Finished)
	if errors.Is(err, sql.ErrNoRows) {
		return status, t.store.deleted(id)
	}
	if err != nil {
		return status, err
	}
	status.Entrants, err = t.entrants(id)
	return status, err
}

func (t *Tx) entrants(id record.TournamentID) (all []record.Entrant, err error) {
	var (
		e      record.Entrant
		origin []byte
		reason sql.NullString
		why    record.Disqualification
	)
	const query = `SELECT bot, version, origin, entry, chunk_sets, old_strikes, live, answers,
		disqualified, detail, view_line, match_number, strikes
		FROM entrants WHERE tournament = $1 ORDER BY entrant`
	into := Row{
		&e.Name, &e.Version, &origin, &e.Entry, &e.ChunkSets, &e.OldStrikes, &e.Live, &e.Answers,
		&reason, &why.Detail, &why.View, &why.Match, &why.Strikes,
	}
	err = t.Each(query, Row{id}, into, func() error {
		e.Origin = string(origin)
		e.Disqualified = nil
		why.Reason = reason.String
		if reason.Valid {
			e.Disqualified = new(why)
		}
		all = append(all, e)
		return nil
	})
	return all, err
}

func (t *Tx) insertEntrants(id record.TournamentID, entrants []record.Entrant) error {
	rows := make([]Row, len(entrants))
	for i, e := range entrants {
		var why record.Disqualification
		if e.Disqualified != nil {
			why = *e.Disqualified
		}
		reason := sql.NullString{String: why.Reason, Valid: e.Disqualified != nil}
		rows[i] = Row{
			id, i, e.Name, e.Version, []byte(e.Origin), e.Entry, e.ChunkSets,
			why.Strikes, AsText(e.Live), reason, AsText(why.Detail), why.View, why.Match,
		}
	}
	return t.insert(`entrants (tournament, entrant, bot, version, origin, entry, chunk_sets, strikes, live, disqualified, detail, view_line, match_number)`, rows, "")
}

// Disqualify takes an entrant out. The first reason given stands.
func (s Entrants) Disqualify(ctx context.Context, id record.TournamentID, bot int, why record.Disqualification) error {
	return s.store.update(ctx, id, func(t *Tx) error {
		if err := t.disqualify(id, bot, why); err != nil {
			return err
		}
		plan, err := t.Plan(id)
		if err != nil {
			return err
		}
		return t.recount(plan)
	})
}

func (t *Tx) disqualify(id record.TournamentID, bot int, why record.Disqualification) error {
	const query = `UPDATE entrants SET disqualified = $3, detail = $4, view_line = $5, match_number = $6, strikes = $7
		WHERE tournament = $1 AND entrant = $2 AND disqualified IS NULL`
	return t.exec(query, id, bot, why.Reason, AsText(why.Detail), why.View, why.Match, why.Strikes)
}

// PlayLive records why an entrant cannot be tabulated after all, and removes
// what has been played at those of its tables that count. The first reason given stands.
func (s Entrants) PlayLive(ctx context.Context, id record.TournamentID, bot int, why string) error {
	return s.store.update(ctx, id, func(t *Tx) error {
		plan, err := t.Plan(id)
		if err != nil || plan.Entrants[bot].Live != "" {
			return err
		}
		var tables, matches []Row
		for table, bots := range plan.Tables() {
			if slices.Contains(bots, bot) && plan.Counts(bots) {
				tables = append(tables, Row{id, table})
				for _, seated := range bots {
					matches = append(matches, Row{id, seated, plan.FirstMatch(table), plan.FirstMatch(table + 1)})
				}
			}
		}
		for _, from := range [...]string{"chunks", "tables", "faults"} {
			if err := t.repeat(`DELETE FROM `+from+` WHERE tournament = $1 AND table_number = $2`, tables, 1); err != nil {
				return err
			}
		}
		for _, from := range [...]string{"forfeits", "strikes"} {
			if err := t.repeat(`DELETE FROM `+from+` WHERE tournament = $1 AND entrant = $2 AND match_number >= $3 AND match_number < $4`, matches, 1); err != nil {
				return err
			}
		}
		if err := t.exec(`UPDATE entrants SET live = $3 WHERE tournament = $1 AND entrant = $2`, id, bot, AsText(why)); err != nil {
			return err
		}
		plan.Entrants[bot].Live = why // so that its exact tables are planned as matches
		return t.recount(plan)
	})
}

// recount sums a tournament's matches anew from the tables that count.
func (t *Tx) recount(plan *record.Plan) error {
	var matches, decisions int64
	if err := t.EachTable(plan, func(_ int, sums *Totals) {
		matches += sums.Matches()
		decisions += sums.decisions
	}); err != nil {
		return err
	}
	return t.exec(`UPDATE tournaments SET planned_matches = $2, matches = $3, decisions = $4, exact_tables = $5 WHERE id = $1`,
		plan.ID, plan.PlannedMatches(), matches, decisions, plan.ExactTables())
}
