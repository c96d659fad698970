package main

import (
	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/results"
)

func resumeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "resume [ID]",
		GroupID: groupTournaments,
		Short:   "Finish an interrupted tournament",
		Long: `Finish an interrupted tournament, by default the latest, with exactly the result
that it would have had. Other times or another memory limit, for a slower machine,
may change which matches are forfeited. A tournament that workers play needs no
finishing and keeps its limits: resume attaches to it and waits.`,
		Args: cobra.MaximumNArgs(1),
	}
	var options arena.Options
	drop := cmd.Flags().StringArray("drop", nil, "withdraw the bot with this `NAME`; repeat for more")
	workersFlag(cmd, &options)
	botFlags(cmd, &options)
	for _, name := range []string{"move-time", "start-time", "memory"} {
		cmd.Flags().Lookup(name).DefValue = "the tournament's"
	}
	maxTimeFlag(cmd, &options)
	printer := tournamentFlags(cmd)
	target := dbFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var id int64
		if len(args) > 0 {
			id, err = parseID("tournament", args[0])
			if err != nil {
				return err
			}
		}
		db, err := results.OpenExisting(cmd.Context(), target())
		if err != nil {
			return err
		}
		defer db.Close()
		progress := showProgress(cmd, &options)
		result, err := arena.Resume(cmd.Context(), db, id, *drop, options)
		progress.Close()
		return printer.printOutcome(db, result, err)
	}
	return cmd
}
