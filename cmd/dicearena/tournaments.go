package main

import (
	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/results"
)

func tournamentsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "tournaments",
		Short:   "List the stored tournaments, the latest first",
		GroupID: groupTournaments,
		Args:    cobra.NoArgs,
	}
	target := dbFlag(cmd)
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return withResults(cmd, target(), func(db *results.DB) error {
			list, err := db.Tournaments(cmd.Context())
			if err != nil {
				return err
			}
			return report.Tournaments(cmd.OutOrStdout(), *format, store.Of(db).DBFlag(), list)
		})
	}
	return cmd
}
