package main

import (
	"math"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/internal/analysis/coach"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/sdk"
)

func coachCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "coach BOT",
		GroupID: groupBots,
		Short:   "Show a bot's exact strength, and the mistakes that cost most",
		Long: `Ask a bot about every position, and compute with no dice its chance against
reference and optimal in each seat. Then list its kinds of mistake by what they
cost, with an example of each. With three seats or more the rival has all the
others, and optimal is a heuristic, so that the mistakes are estimates.

If the bot's answers vary with the seed, the round or the score, or it is too
slow to be asked everything, the figures are estimated from played matches, and
marked so. A fault of the bot is shown with its position, and ends the command.`,
		Example: `  dicearena coach mybot
  dicearena coach mybot --against mybot@previous
  dicearena coach guide --rules roll-limit --top 3`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usage.Errorf("name one bot, as in: dicearena coach mybot")
			}
			return nil
		},
	}
	var rules sdk.Rules
	var options arena.Options
	var o coach.Options
	top := 5
	rulesFlag(cmd, &rules)
	against := cmd.Flags().String("against", "", "a third rival: any `BOT`")
	parsedFlag(cmd, &top, "top", "N", "5", "kinds of mistake to show; JSON and CSV have all", between(1, math.MaxUint16))
	parsedFlag(cmd, &o.MaxTime, "max-time", "D", "", "most time to ask about every position; an estimate gets a third (default by the bot's pace)", parseTime)
	parsedFlag(cmd, &o.Matches, "matches", "N", text.Count(coach.DefaultMatches), "most matches of an estimate against each rival; for a slow bot the default is "+text.Count(coach.SlowMatches), parseCount)
	cmd.Flags().StringVar(&o.Seed, "seed", "", "`TEXT` that fixes an estimate's dice (default random)")
	botFlags(cmd, &options)
	format := formatFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var result coach.Report
		err := withBot(cmd, options, args[0], hand.Rules(rules), func(h *host.Host, bot *host.Bot) (err error) {
			if cmd.Flags().Changed("against") {
				o.Against, err = openBot(cmd.Context(), h, options.DB, *against, hand.Rules(rules))
				if err != nil {
					return err
				}
			}
			result, err = coach.Coach(cmd.Context(), h, bot, o)
			return err
		})
		if err != nil {
			return err
		}
		return report.Coaching(cmd.OutOrStdout(), *format, hand.Rules(rules), result, top)
	}
	return cmd
}
