package main

import (
	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/internal/report"
	"github.com/dicearena/dicearena/internal/web"
	"github.com/dicearena/dicearena/results"
)

func showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "show ID",
		Short:   "Print a tournament's results again",
		Long:    "Print a tournament as run did, or its results so far if it is not finished.",
		GroupID: groupTournaments,
		Args:    oneTournament,
	}
	target, format := dbFlag(cmd), pageFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		id, err := parseID("tournament", args[0])
		if err != nil {
			return err
		}
		return withResults(cmd, target(), func(db *results.DB) error {
			tournament, err := db.Tournament(cmd.Context(), id)
			if err != nil {
				return err
			}
			if format.Format == report.HTML {
				return web.WriteTournament(cmd.OutOrStdout(), tournament)
			}
			return report.Tournament(cmd.OutOrStdout(), format.Format, tournament)
		})
	}
	return cmd
}

func oneTournament(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return usageErrorf("give the number of one tournament; list them with: dicearena tournaments")
	}
	return nil
}

// pageFormatFlag is formatFlag for a command that can also print a web page.
func pageFormatFlag(cmd *cobra.Command) *report.FormatOrHTML {
	format := &report.FormatOrHTML{Format: report.Table}
	cmd.Flags().Var(format, "format", "table, json, csv, markdown, or html for a page to publish")
	return format
}
