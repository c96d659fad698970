package main

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/results"
)

const notWeaker = "not-weaker"

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "compare BOT [OTHER]",
		GroupID: groupBots,
		Short:   "Say whether a bot is stronger than another",
		Long: `Play BOT against OTHER (by default reference) until it is known which is the
stronger, or that they are equal. The luck of the dice is taken out of the
result, so this needs far fewer matches than a tournament. Nothing is stored.
With three seats or more, BOT takes one and OTHER all the rest.`,
		Example: `  dicearena compare mybot
  dicearena compare mybot mybot@previous --require not-weaker
  dicearena compare bot.py:risk=0.3 bot.py:risk=0.5 --tabulate`,
		Args: cobra.RangeArgs(1, 2),
	}
	var question arena.Question
	var options arena.Options
	var required string
	parsedFlag(cmd, &question.Margin, "margin", "ELO", "1", "the difference within which bots are equal; in solitaire, points, and by default 0.01 a round", parseMargin)
	parsedFlag(cmd, &question.MaxMatches, "max-matches", "N", "10000000", "where to give up, undecided", parseCount)
	parsedFlag(cmd, &question.Matches, "matches", "N", "", "play exactly so many, with no early stop", parseCount)
	cmd.Flags().BoolVar(&question.Tabulate, "tabulate", false, "compute the exact answer, if both bots read only the position")
	parsedFlag(cmd, &required, "require", "VERDICT", "", "exit with 1 unless BOT is stronger, or not-weaker", func(text string) (string, error) {
		if text != string(results.Stronger) && text != notWeaker {
			return "", errors.New("it must be stronger or not-weaker")
		}
		return text, nil
	})
	rulesFlag(cmd, &question.Rules)
	seedFlag(cmd, &question.Seed)
	workersFlag(cmd, &options)
	logFlag(cmd, &options)
	botFlags(cmd, &options)
	format := formatFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		question.Bot = args[0]
		if len(args) > 1 {
			question.Other = args[1]
		}
		progress := showProgress(cmd, &options)
		c, err := arena.Compare(cmd.Context(), question, options)
		progress.Close()
		if err != nil {
			return err
		}
		if err := report.Comparison(cmd.OutOrStdout(), *format, hand.Rules(question.Rules), c); err != nil {
			return err
		}
		weaker := required == notWeaker && c.Verdict == results.Weaker
		notStronger := required == string(results.Stronger) && c.Verdict != results.Stronger
		if weaker || notStronger {
			return fmt.Errorf("--require %s is not met: the verdict is %s", required, c.Verdict)
		}
		return nil
	}
	return cmd
}

func parseMargin(text string) (float64, error) {
	margin, err := strconv.ParseFloat(text, 64)
	if err != nil || margin <= 0 {
		return 0, errors.New("it must be a number above 0")
	}
	return margin, nil
}
