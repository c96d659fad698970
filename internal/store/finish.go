package store

import (
	"context"
	"fmt"

	"github.com/dicearena/dicearena/internal/store/record"
)

// Finish computes the standings and brings the ladder up to date, or
// returns record.ErrIncomplete if a table that counts lacks sets.
func (s Tournaments) Finish(ctx context.Context, id record.TournamentID) error {
	return s.finish(ctx, id, false)
}

// FinishEarly is [Tournaments.Finish] with the matches that have been played, however few.
func (s Tournaments) FinishEarly(ctx context.Context, id record.TournamentID) error {
	return s.finish(ctx, id, true)
}

const setFinalStrikes = `UPDATE entrants
	SET strikes = coalesce((SELECT strikes FROM standings WHERE tournament = $1 AND bot = entrants.bot), 0)
	WHERE tournament = $1 AND disqualified IS NULL`

func (s Tournaments) finish(ctx context.Context, id record.TournamentID, early bool) error {
	defer s.store.engine.removeStaleLocks()
	return s.store.updateWithArena(ctx, id, func(t *Tx) error {
		var lacking int64
		if err := t.One(`SELECT planned_matches - matches FROM tournaments WHERE id = $1`, Row{id}, &lacking); err != nil {
			return err
		}
		if lacking > 0 && !early {
			return userError{fmt.Sprintf("tournament %d has %d matches left to play", id, lacking), record.ErrIncomplete}
		}
		plan, err := t.Plan(id)
		if err != nil {
			return err
		}
		if plan.Contest == "" {
			if err := t.insertStandings(plan); err != nil {
				return err
			}
		}
		if err := t.exec(`DELETE FROM queues WHERE tournament = $1`, id); err != nil {
			return err
		}

		forfeiters, err := column[int](t, `SELECT DISTINCT entrant FROM forfeits WHERE tournament = $1`, id)
		if err != nil {
			return err
		}
		for _, bot := range forfeiters {
			if err := t.keepForfeits(plan, bot, nil, record.ForfeitsKept); err != nil {
				return err
			}
		}
		if err := t.releaseBots(id); err != nil {
			return err
		}
		if err := t.exec(`UPDATE tournaments SET finished = TRUE WHERE id = $1`, id); err != nil {
			return err
		}
		if plan.Contest != "" {
			return nil // it is on no ladder
		}
		return t.refit(plan.Rules)
	})
}

func (t *Tx) insertStandings(plan *record.Plan) error {
	standings, err := t.Standings(plan)
	if err != nil {
		return err
	}
	rows := make([]Row, len(standings))
	for i, standing := range standings {
		rows[i] = append(standingRow(i, standing), plan.ID)
	}
	if err := t.insert(`standings (`+StandingColumns+`, tournament)`, rows, ""); err != nil {
		return err
	}
	return t.exec(setFinalStrikes, plan.ID)
}
