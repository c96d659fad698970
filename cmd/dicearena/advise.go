package main

import (
	"fmt"
	"hash/fnv"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/internal/analysis/coach"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/internal/ui/usage"
	"github.com/dicearena/dicearena/sdk"
)

func adviseCommand() *cobra.Command {
	var at coach.Position
	cmd := &cobra.Command{
		Use:     "advise DICE",
		GroupID: groupGame,
		Short:   "Rank every hold of one position",
		Long: `Rank every hold of five dice by what perfect play makes of it: the chance to take
the round in Dice Poker, to win the match in two-player Pointy, and mean points
in solitaire. With three players or more the ranking is a heuristic's.

Write DICE in any order, as 23455, 2-3-4-5-5, "2 3 4 5 5" or "a k q 10 9".`,
		Example: `  dicearena advise 23455
  dicearena advise 23455 --rolls-left 1 --to-beat 12666
  dicearena advise 22466 --bot mybot
  dicearena advise 11444 --rules pointy --round 5 --score 12 --rival-score 17`,
		Args: func(_ *cobra.Command, args []string) (err error) {
			if len(args) == 0 {
				return usage.Errorf("give five dice, as in: dicearena advise 23455")
			}
			at.Dice, err = parseFiveDice(strings.Join(args, " "))
			return err
		},
	}
	var rules sdk.Rules
	var options arena.Options
	rulesFlag(cmd, &rules)
	parsedFlag(cmd, &at.RollsLeft, "rolls-left", "N", "2", "rolls left in the turn: 1 or 2", between(1, hand.MaxRolls-1))
	parsedFlag(cmd, &at.ToBeat, "to-beat", "DICE", "", "the best hand so far in this round (default none: the first seat)", parseFiveDice)
	parsedFlag(cmd, &at.RivalRolls, "rival-rolls", "N", "3", "rolls that hand took, for fewer-rolls and roll-limit", between(1, hand.MaxRolls))
	parsedFlag(cmd, &at.Seat, "seat", "N", "", "your seat, from 0 (default 0, or with --to-beat the last)", between(0, hand.MaxPlayers-1))
	parsedFlag(cmd, &at.Round, "round", "N", "", "the round, which matters in Pointy (default the earliest)", between(1, math.MaxUint16))
	parsedFlag(cmd, &at.Score, "score", "N", "", "your score before this round", between(0, math.MaxUint16))
	parsedFlag(cmd, &at.RivalScore, "rival-score", "N", "", "the rival's score before this round", between(0, math.MaxUint16))
	bot := cmd.Flags().String("bot", "", "also show what this `BOT` holds, and what it prints")
	parsedFlag(cmd, &at.Seed, "seed", "TEXT", "", "the seed of the view that the bot is given", parseViewSeed)
	botFlags(cmd, &options)
	format := formatFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("seat") && at.Seat == 0 && at.ToBeat != nil {
			return usage.Errorf("seat 0 plays first, so it has no hand to beat")
		}
		advice, err := coach.Advise(hand.Rules(rules), at)
		if err == nil && *bot != "" {
			err = withHost(cmd, options, func(h *host.Host) error { return advice.Ask(cmd.Context(), h, *bot) })
		}
		if err != nil {
			return err
		}
		return report.Advice(cmd.OutOrStdout(), *format, advice)
	}
	return cmd
}

func parseFiveDice(text string) ([]int, error) {
	h, err := hand.ParseDice(text)
	return hand.Keep(h).Faces(), err
}

func between(least, most int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("it must be a whole number from %d to %d", least, most)
		}
		return n, nil
	}
}

// parseViewSeed takes a number that a view could have as it is, and makes one of any other text.
func parseViewSeed(text string) (uint64, error) {
	const bits = 53
	if seed, err := strconv.ParseUint(text, 10, bits); err == nil {
		return seed, nil
	}
	sum := fnv.New64a()
	_, err := sum.Write([]byte(text))
	return sum.Sum64() % (1 << bits), err
}
