package store

import (
	"context"
	"fmt"

	"github.com/dicearena/dicearena/internal/store/record"
)

// Delete removes a tournament and rates its ladder anew. It refuses one that a
// local process is playing, and workers leave one that they play.
func (s Tournaments) Delete(ctx context.Context, id record.TournamentID) error {
	defer s.store.engine.removeStaleLocks()
	return s.store.transact(ctx, writing, s.store.NoTournament(id), func(t *Tx) error {
		if _, err := t.lockArena(); err != nil {
			return err
		}
		running, err := t.Running()
		if err != nil {
			return err
		}
		plan, err := t.Plan(id)
		if err != nil {
			return err
		}
		if plan.Contest != "" {
			return userError{message: fmt.Sprintf("tournament %d is part of a contest, and goes only with it: see dicearena contest delete", id)}
		}
		if running[id] && !plan.Finished && !plan.Remote {
			return userError{message: fmt.Sprintf("tournament %d is running; stop it with Ctrl-C before deleting it", id)}
		}
		if err := t.releaseBots(id); err != nil {
			return err
		}
		if err := t.exec(`DELETE FROM tournaments WHERE id = $1`, id); err != nil || !plan.Finished {
			return err
		}
		return t.refit(plan.Rules)
	})
}
