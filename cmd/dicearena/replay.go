package main

import (
	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/internal/play/replay"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/results"
)

func replayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay ID MATCH",
		Short: "Print one match of a tournament, roll by roll",
		Long: `Print one match of a tournament: each roll and hold, the hands, the score, and
the fault if a bot forfeited.

Matches are numbered from 1 through the tournament. It keeps the first of each
table (see run --replays), and each bot's first 100 forfeits.`,
		Example: "  dicearena replay 3 17",
		GroupID: groupTournaments,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return usage.Errorf("give the number of a tournament and of a match in it, as in: dicearena replay 3 17")
			}
			return nil
		},
	}
	target := dbFlag(cmd)
	format := formatFlag(cmd)
	faces := facesFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		id, err := parseID("tournament", args[0])
		if err != nil {
			return err
		}
		number, err := parseID("match", args[1])
		if err != nil {
			return err
		}
		return withResults(cmd, target(), func(db *results.DB) error {
			match, err := replay.Load(cmd.Context(), store.Of(db).Tournaments, id, number)
			if err != nil {
				return err
			}
			reproducer, err := reproducerOf(cmd, db, id)
			if err != nil {
				return err
			}
			return report.Replay(cmd.OutOrStdout(), *format, match, *faces, reproducer)
		})
	}
	return cmd
}
