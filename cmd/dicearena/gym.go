package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/internal/play/gym"
	"github.com/dicearena/dicearena/internal/text"
)

// gymCommand is hidden because only the Python package can talk to it.
func gymCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "gym",
		Hidden: true,
		Short:  "Play the matches of the Python package's environment",
		Long: `The Python package starts this command, and talks to it on standard input and
output. To learn a policy, see docs/reference/python.md.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return gym.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), version(), func(notice string) {
				fmt.Fprintln(cmd.ErrOrStderr(), "dicearena:", text.CleanLines(notice))
			})
		},
	}
}
