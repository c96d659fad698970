package tournament

import (
	"context"
	"fmt"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/source"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/ui/text"
)

// Resume loads a stored tournament, or with ID 0 the latest unfinished one, and
// withdraws the bots named in drop. No bot is ready yet.
func Resume(ctx context.Context, h *host.Host, st *store.Store, id int64, drop []string) (*Lineup, error) {
	plan, err := st.Plan(ctx, id)
	if err != nil {
		return nil, err
	}
	l, err := Load(h, plan)
	if err != nil {
		return nil, err
	}
	return l, l.withdraw(ctx, st, drop)
}

func (l *Lineup) withdraw(ctx context.Context, st *store.Store, names []string) error {
	var entered []string
	for _, e := range l.Plan.Entrants {
		entered = append(entered, e.Name)
	}
	for _, name := range names {
		if !slices.Contains(entered, name) {
			return NotEntered("--drop", name, entered)
		}
		if l.Plan.Finished {
			return fmt.Errorf("tournament %d is finished, so %s cannot be withdrawn", l.Plan.ID, name)
		}
	}
	for _, name := range names {
		bot := slices.Index(entered, name)
		why := record.Disqualification{Reason: process.Withdrawn, Detail: "it was withdrawn with resume --drop"}
		if err := st.Disqualify(ctx, l.Plan.ID, bot, why); err != nil {
			return err
		}
		l.Plan.Entrants[bot].Disqualified = &why
	}
	return nil
}

// Reopen makes the bots of a stored tournament ready again. Each has played
// before, so a failure stops the command rather than blaming the bot.
func (l *Lineup) Reopen(ctx context.Context, st *store.Store) error {
	return l.eachBot(ctx, func(ctx context.Context, bot int) error {
		e := l.Plan.Entrants[bot]
		var err error
		if l.Entrants[bot], err = source.Reopen(e.Name, e.Version, e.Origin); err == nil {
			err = l.Ready(ctx, bot)
		}
		if err == nil {
			l.Bots[bot].Spec.MarkStarted()
		} else if ctx.Err() == nil {
			return fmt.Errorf("%w\n%s", err, DropHint(st, l.Plan.ID, e.Name))
		}
		return err
	})
}

// DropHint says how to finish a tournament without one of its bots.
func DropHint(st *store.Store, id int64, bot string) string {
	return fmt.Sprintf("to finish without it: dicearena resume %d --drop %s%s", id, text.ShellWord(bot), st.DBFlag())
}
