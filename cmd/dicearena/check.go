package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/internal/analysis/check"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/sdk"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "check [BOT...]",
		GroupID: groupBots,
		Short:   "Try bots on every kind of position, and say what to change",
		Long: `Start each bot as a tournament would, and try it on every hand in each seat and
roll, on the same views again, and in a few matches. Nothing is stored.

A fault is shown with its position, the bot's output and what to change, and
makes the exit status 1. A warning does not. With --entries, a table at the end
says what was made of each student's files.`,
		Example: `  dicearena check mybot
  dicearena check --entries submissions.zip --rules pointy,players=3`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && !cmd.Flags().Changed("entries") {
				return usage.Errorf("name a bot, as in: dicearena check mybot")
			}
			return nil
		},
	}
	var rules sdk.Rules
	var options arena.Options
	var entries []string
	entriesFlag(cmd, &entries)
	rulesFlag(cmd, &rules)
	workersFlag(cmd, &options)
	logFlag(cmd, &options)
	botFlags(cmd, &options)
	format := formatFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var result check.Report
		err := withHost(cmd, options, func(h *host.Host) (err error) {
			finder := tournament.NewFinder(options.DB, h.Notice)
			result, err = check.Run(cmd.Context(), h, finder, args, entries, hand.Rules(rules))
			return err
		})
		if err != nil {
			return err
		}
		if err := report.Check(cmd.OutOrStdout(), *format, result); err != nil || result.OK {
			return err
		}
		return fmt.Errorf("the check failed for %s", text.Series(result.Failed(), "and"))
	}
	return cmd
}
