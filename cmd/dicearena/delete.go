package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/results"
)

func deleteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "delete ID",
		Short: "Remove a tournament, and rate its ladder without it",
		Long: `Remove a tournament for good, and rate its ladder without it. One that is being
played must be stopped first; one that workers play is cancelled.`,
		GroupID: groupTournaments,
		Args:    oneTournament,
	}
	target := dbFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		id, err := parseID("tournament", args[0])
		if err != nil {
			return err
		}
		return withResults(cmd, target(), func(db *results.DB) error {
			if err := db.Delete(cmd.Context(), id); err != nil {
				return err
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "Deleted tournament %d from %s.\n", id, text.Clean(db.Location()))
			return err
		})
	}
	return cmd
}
