package main

import (
	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/internal/ui/web"
	"github.com/dicearena/dicearena/results"
	"github.com/dicearena/dicearena/sdk"
)

func ratingsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "ratings",
		Short:   "Print the ladder of all finished tournaments",
		Long:    "Print the ladder of one set of rules: all its finished tournaments, rated together.",
		Example: "  dicearena ratings --cross\n  dicearena ratings --rules pointy --all-versions",
		GroupID: groupTournaments,
		Args:    cobra.NoArgs,
	}
	var (
		rules   sdk.Rules
		options results.LadderOptions
	)
	rulesFlag(cmd, &rules)
	cmd.Flags().BoolVar(&options.AllVersions, "all-versions", false, "list every version of a bot, not only the latest")
	cmd.Flags().BoolVar(&options.Cross, "cross", false, "add who beats whom")
	target := dbFlag(cmd)
	format := pageFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options.Cross = options.Cross || format.Format == report.HTML
		return withResults(cmd, target(), func(db *results.DB) error {
			ladder, err := db.Ladder(cmd.Context(), rules.String(), options)
			if err != nil {
				return err
			}
			if format.Format == report.HTML {
				return web.WriteLadder(cmd.OutOrStdout(), ladder)
			}
			ladders, err := db.Ladders(cmd.Context())
			if err != nil {
				return err
			}
			return report.Ladder(cmd.OutOrStdout(), format.Format, store.Of(db).DBFlag(), ladder, ladders...)
		})
	}
	return cmd
}
