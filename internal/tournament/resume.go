package tournament

import (
	"context"
	"fmt"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/text"
)

// Resume loads a stored tournament, or with ID 0 the latest unfinished one, and
// withdraws the bots named in drop. No bot is ready yet.
func Resume(ctx context.Context, h *host.Host, st *store.Store, id record.TournamentID, drop []string) (*Tournament, error) {
	plan, err := st.Tournaments.Plan(ctx, id)
	if err != nil {
		return nil, err
	}
	t, err := Load(h, plan)
	if err != nil {
		return nil, err
	}
	return t, t.withdraw(ctx, st, drop)
}

func (t *Tournament) withdraw(ctx context.Context, st *store.Store, names []string) error {
	var entered []string
	for _, e := range t.Plan.Entrants {
		entered = append(entered, e.Name)
	}
	for _, name := range names {
		if !slices.Contains(entered, name) {
			return NotEntered("--drop", name, entered)
		}
		if t.Plan.Finished {
			return fmt.Errorf("tournament %d is finished, so %s cannot be withdrawn", t.Plan.ID, name)
		}
	}
	for _, name := range names {
		bot := slices.Index(entered, name)
		why := record.Disqualification{Reason: process.Withdrawn, Detail: "it was withdrawn with resume --drop"}
		if err := st.Entrants.Disqualify(ctx, t.Plan.ID, bot, why); err != nil {
			return err
		}
		t.Plan.Entrants[bot].Disqualified = &why
	}
	return nil
}

// Reopen makes the bots of a stored tournament ready again. Each has played
// before, so a failure stops the command rather than blaming the bot.
func (t *Tournament) Reopen(ctx context.Context, st *store.Store) error {
	return t.eachBot(ctx, func(ctx context.Context, bot int) error {
		e := t.Plan.Entrants[bot]
		var err error
		t.Entrants[bot], err = intake.Reopen(e.Name, e.Version, e.Origin)
		if t.Plan.Contest != "" {
			t.Entrants[bot] = t.Entrants[bot].AsEntry()
		}
		if err == nil {
			err = t.Build(ctx, bot)
		}
		if err == nil && !t.Plan.AwaitsComputing() {
			t.Bots[bot].Spec.MarkStarted()
			err = t.ReopenAnswers(ctx, st, bot)
		}
		if err != nil && ctx.Err() == nil {
			return fmt.Errorf("%w\n%s", err, DropHint(st, t.Plan.ID, e.Name))
		}
		return err
	})
}

// DropHint says how to finish a tournament without one of its bots.
func DropHint(st *store.Store, id record.TournamentID, bot string) string {
	return fmt.Sprintf("to finish without it: dicearena resume %d --drop %s%s", id, text.ShellWord(bot), st.DBFlag())
}
