package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/internal/analysis/reproduce"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/internal/ui/web"
	"github.com/dicearena/dicearena/results"
)

// A tournamentPrinter holds the flags that say how run, resume and show print a tournament.
type tournamentPrinter struct {
	cmd      *cobra.Command
	format   *report.FormatOrHTML
	everyone bool
}

func tournamentFlags(cmd *cobra.Command) *tournamentPrinter {
	p := &tournamentPrinter{cmd: cmd, format: pageFormatFlag(cmd)}
	cmd.Flags().BoolVar(&p.everyone, "everyone", false, "give the standings a row for every entrant, with its status")
	return p
}

func (p *tournamentPrinter) print(db *results.DB, t results.Tournament) error {
	if p.format.Format == report.HTML {
		return web.WriteTournament(p.cmd.OutOrStdout(), t)
	}
	reproducer, err := reproducerOf(p.cmd, db, t.ID)
	if err != nil {
		return err
	}
	return report.Tournament(p.cmd.OutOrStdout(), p.format.Format, t, report.TournamentOptions{
		DBFlag: store.Of(db).DBFlag(), Everyone: p.everyone, Reproduce: reproducer,
	})
}

// reproducerOf gives a function that writes the command which puts a tournament's bot in a view.
func reproducerOf(cmd *cobra.Command, db *results.DB, id int64) (func(bot, view string) string, error) {
	st := store.Of(db)
	plan, err := st.Tournaments.Plan(context.WithoutCancel(cmd.Context()), record.TournamentID(id))
	return func(bot, view string) string { return reproduce.InTournament(plan, bot, view, st.DBFlag()) }, err
}

// printOutcome prints a finished tournament, or says how to finish one that stopped.
func (p *tournamentPrinter) printOutcome(db *results.DB, t results.Tournament, err error) error {
	if t.Status == results.Finished {
		if err := p.print(db, t); err != nil {
			return err
		}
		fmt.Fprintf(p.cmd.ErrOrStderr(), "Saved as tournament %d in %s\n", t.ID, text.Clean(db.Location()))
		return err
	}
	if t.ID == 0 || errors.Is(err, results.ErrNotFound) {
		return err
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	resume := fmt.Sprintf("dicearena resume %d%s", t.ID, store.Of(db).DBFlag())
	if t.Remote {
		return fmt.Errorf("%w\ntournament %d goes on wherever workers run; attach to it again with:\n%s", err, t.ID, resume)
	}
	return fmt.Errorf("%w\nthe matches saved so far are kept; finish tournament %d with:\n%s", err, t.ID, resume)
}
