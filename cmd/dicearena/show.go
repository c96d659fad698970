package main

import (
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/dicearena/dicearena/internal/tournament/remote"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/results"
)

func showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Print a tournament's results again",
		Long: `Print a tournament as run did, or its results so far if it is not finished.
On a terminal, show attaches to one that workers play, and waits for its end.`,
		GroupID: groupTournaments,
		Args:    oneTournament,
	}
	target := dbFlag(cmd)
	printer := tournamentFlags(cmd)
	wait := cmd.Flags().Bool("wait", false, "wait until workers finish the tournament (default true on a terminal)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		id, err := parseID("tournament", args[0])
		if err != nil {
			return err
		}
		return withResults(cmd, target(), func(db *results.DB) error {
			if *wait || !cmd.Flags().Changed("wait") && term.IsTerminal(int(os.Stderr.Fd())) {
				if err := attach(cmd, db, id); err != nil {
					return err
				}
			}
			tournament, err := db.Tournament(cmd.Context(), id)
			if err != nil {
				return err
			}
			return printer.print(db, tournament)
		})
	}
	return cmd
}

// attach shows the progress of a tournament that workers play, until its end.
func attach(cmd *cobra.Command, db *results.DB, id int64) error {
	if awaited, err := remote.Awaited(cmd.Context(), db, id); err != nil || awaited == nil {
		return err
	}
	progress := report.NewProgress(cmd.ErrOrStderr())
	defer progress.Close()
	progress.Notice("waiting for the workers; --wait=false prints the results so far")
	return remote.Watch(cmd.Context(), db, id, progress.Notice, progress.Update)
}

func oneTournament(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return usage.Errorf("give the number of one tournament; list them with: dicearena tournaments")
	}
	return nil
}
