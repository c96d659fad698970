package main

import (
	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/results"
)

// withResults lends out a database, and creates none that is missing.
func withResults(cmd *cobra.Command, target string, use func(*results.DB) error) error {
	db, err := results.OpenExisting(cmd.Context(), target)
	if err != nil {
		return err
	}
	defer db.Close()
	return use(db)
}

func dbCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "db",
		Short:   "Copy results between databases",
		GroupID: groupTournaments,
		// Its arguments are not quoted, since one may hold a password.
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usage.Errorf("db has one command: dicearena db copy FROM TO")
			}
			return cmd.Help()
		},
	}
	cmd.AddCommand(copyCommand())
	return cmd
}

func copyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "copy FROM TO",
		Short: "Copy all results to another database",
		Long: `Copy all tournaments and contests to another database, in one transaction. Each
database is a file or a postgres:// URL. Tournaments that TO already has are
skipped, and an earlier copy of a contest is brought up to date. If TO is empty,
tournaments keep their numbers.`,
		Example: "  dicearena db copy dicearena.db postgres://arena@localhost/arena",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return usage.Errorf("give two databases: the one to copy from, and the one to copy to")
			}
			return nil
		},
	}
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return withResults(cmd, args[0], func(from *results.DB) error {
			return withResults(cmd, args[1], func(to *results.DB) error {
				copied, err := results.Copy(cmd.Context(), from, to)
				if err != nil {
					return err
				}
				contests, err := contest.List(cmd.Context(), to)
				if err != nil {
					return err
				}
				var names []string
				for _, c := range contests {
					names = append(names, c.Name)
				}
				return report.Copied(cmd.OutOrStdout(), *format, copied, names, from.Location(), to.Location())
			})
		})
	}
	return cmd
}
