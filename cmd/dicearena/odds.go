package main

import (
	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/internal/analysis/coach"
	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/sdk"
)

func oddsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "odds [BOT]",
		GroupID: groupGame,
		Short:   "Show the odds of one roll, and where a bot ends its turn",
		Long: `Show the chance of each hand in one roll, and at the end of the first turn of a
match as a bot plays it (default reference). The figures are computed, not
sampled, unless the bot's holds vary by chance.`,
		Example: `  dicearena odds
  dicearena odds optimal --rules aces-wild`,
		Args: cobra.MaximumNArgs(1),
	}
	var rules sdk.Rules
	var options arena.Options
	rulesFlag(cmd, &rules)
	botFlags(cmd, &options)
	format := formatFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var odds coach.Odds
		named := builtin.Anchor
		if len(args) > 0 {
			named = args[0]
		}
		err := withBot(cmd, options, named, hand.Rules(rules), func(_ *host.Host, bot *host.Bot) (err error) {
			odds, err = coach.OddsOf(cmd.Context(), bot)
			return err
		})
		if err != nil {
			return err
		}
		return report.Odds(cmd.OutOrStdout(), *format, odds)
	}
	return cmd
}
