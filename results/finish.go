package results

import (
	"context"
	"fmt"

	"github.com/dicearena/dicearena/internal/store/record"
)

func (s *store) Finish(ctx context.Context, id int64) error {
	defer s.engine.tidy()
	return s.amend(ctx, id, true, func(t *tx) error {
		var lacking int64
		if err := t.one(`SELECT planned_matches - matches FROM tournaments WHERE id = $1`, row{id}, &lacking); err != nil {
			return err
		}
		if lacking > 0 {
			return refusal{fmt.Sprintf("tournament %d has %d matches left to play", id, lacking), record.ErrIncomplete}
		}
		plan, err := t.plan(id)
		if err != nil {
			return err
		}
		standings, err := t.rank(plan)
		if err != nil {
			return err
		}
		rows := make([]row, len(standings))
		for i, standing := range standings {
			rows[i] = append(standing.row(), id)
		}
		if err := t.insert(`standings (`+standingColumns+`, tournament)`, rows, ""); err != nil {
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
		return t.refit(plan.Rules)
	})
}

// rank computes a tournament's standings from its tables.
func (t *tx) rank(plan *record.Plan) ([]Standing, error) {
	board, err := newScoreboard(plan.Rules)
	if err != nil {
		return nil, err
	}
	for bot, e := range plan.Entrants {
		board.enter(e.Name, e.Version)
		if e.Name == anchorName {
			board.anchor = bot
		}
	}
	if err := t.eachTable(plan, func(_ int, sums *totals) { board.add(sums.bots, sums) }); err != nil {
		return nil, err
	}
	var ranked ranking
	t.compute(func() { ranked = board.rank() })
	return ranked.standings, nil
}

// Delete removes a tournament and rates its ladder anew. Its number is not
// used again. A tournament that a process is playing must be stopped first; one
// that workers play is cancelled.
func (db *DB) Delete(ctx context.Context, id int64) error {
	s := db.store()
	defer s.engine.tidy()
	err := s.transact(ctx, writing, s.noTournament(id), func(t *tx) error {
		if _, err := t.lockArena(); err != nil {
			return err
		}
		summary, err := t.summary(id)
		if err != nil {
			return err
		}
		if summary.Status == Running && !summary.Remote {
			return refusal{message: fmt.Sprintf("tournament %d is running; stop it with Ctrl-C before deleting it", id)}
		}
		if err := t.releaseBots(id); err != nil {
			return err
		}
		if err := t.exec(`DELETE FROM tournaments WHERE id = $1`, id); err != nil || summary.Status != Finished {
			return err
		}
		return t.refit(summary.Rules)
	})
	if err != nil || s.url == "" {
		return err
	}
	return s.Sweep(ctx)
}
