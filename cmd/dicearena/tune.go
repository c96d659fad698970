package main

import (
	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/internal/analysis/tune"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/sdk"
)

func tuneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "tune BOT:OPTIONS",
		GroupID: groupBots,
		Short:   "Find the options with which a bot is strongest",
		Long: `Start a bot with many values of its options, and find the strongest. Give an
option a range of whole numbers (depth=1..4), a range of fractions (risk=0..1.0),
choices (style=bold|shy), or one value to keep it fixed. The bot gets each as a
flag, such as --risk=0.3. Put the argument in quotes, for the sake of the |.

A bot that reads only the position is rated exactly, and any other by matches.
Ctrl-C gives the best so far. Nothing is stored.`,
		Example: `  dicearena tune 'bot.py:risk=0..1.0,depth=1..4,style=bold|shy'
  dicearena tune mybot:min-face=1..6 --against optimal --max-time 10s`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usage.Errorf("name one bot with its options, in quotes, as in: dicearena tune 'bot.py:risk=0..1.0,style=bold|shy'")
			}
			return nil
		},
	}
	var rules sdk.Rules
	var options arena.Options
	var o tune.Options
	rulesFlag(cmd, &rules)
	cmd.Flags().StringVar(&o.Against, "against", "reference", "the rival `BOT`")
	parsedFlag(cmd, &o.MaxTime, "max-time", "D", "1m", "the most that the search may take", parseTime)
	parsedFlag(cmd, &o.Matches, "matches", "N", "", "for each candidate that is not rated exactly (default what the time allows)", parseCount)
	cmd.Flags().StringVar(&o.Seed, "seed", "", "`TEXT` that fixes the dice of those matches (default random)")
	workersFlag(cmd, &options)
	botFlags(cmd, &options)
	format := formatFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		progress := showProgress(cmd, &options)
		defer progress.Close()
		h, err := host.Options(options).Open()
		if err != nil {
			return err
		}
		defer h.Close()
		o.Rules = hand.Rules(rules)
		o.Progress = progress.Status
		o.Finder = tournament.NewFinder(options.DB, h.Notice)
		result, err := tune.Run(cmd.Context(), h, args[0], o)
		progress.Close()
		if err != nil {
			return err
		}
		return report.Tuning(cmd.OutOrStdout(), *format, result)
	}
	return cmd
}
