package main

import (
	"errors"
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
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/sdk"
)

func adviseCommand() *cobra.Command {
	var at coach.Question
	cmd := &cobra.Command{
		Use:     "advise {DICE | --view LINE}",
		GroupID: groupGame,
		Short:   "Rank every hold of one position",
		Long: `Rank every hold of five dice by what perfect play makes of it: the chance to take
the round in Dice Poker, to win the match in two-player Pointy, and mean points
in solitaire. With three players or more the ranking is a heuristic's.

Write DICE in any order, as 23455, 2-3-4-5-5, "2 3 4 5 5" or "a k q 10 9". Or
give a line of the line protocol, as every fault does, with --view.`,
		Example: `  dicearena advise 23455
  dicearena advise 23455 --rolls-left 1 --to-beat 12666
  dicearena advise 22466 --bot mybot
  dicearena advise 11444 --rules pointy --round 5 --score 12 --rival-score 17
  dicearena advise 23455 --rules players=3 --to-beat 11223 --to-beat 12666 --rival-score 4,1
  dicearena advise --view '{"dice":[2,3,4,5,5],"rolls_left":1,"seed":7}' --bot mybot`,
		Args: func(cmd *cobra.Command, args []string) (err error) {
			viewed := cmd.Flags().Changed("view")
			switch {
			case viewed && len(args) > 0:
				return usage.Errorf("--view holds the dice, so leave out %q; if that is part of the line, put the line in single quotes", args[0])
			case viewed:
				return nil
			case len(args) == 0:
				return usage.Errorf("give five dice, as in: dicearena advise 23455")
			}
			at.Hand, err = hand.ParseDice(strings.Join(args, " "))
			return err
		},
	}
	var rules sdk.Rules
	var options arena.Options
	rulesFlag(cmd, &rules)
	parsedFlag(cmd, &at.RollsLeft, "rolls-left", "N", "2", "rolls left in the turn: 1 or 2", between(1, hand.MaxRolls-1))
	listFlag(cmd, &at.ToBeat, "to-beat", "DICE", "", "the best hand so far in this round, or repeated, that of each earlier seat (default none: the first seat)", parseHand)
	listFlag(cmd, &at.RivalRolls, "rival-rolls", "N", "3", "rolls that hand took, for fewer-rolls and roll-limit; or N,N… for each", allBetween(1, hand.MaxRolls))
	parsedFlag(cmd, &at.Seat, "seat", "N", "", "your seat, from 0 (default 0; with one --to-beat the last, with more the next)", between(0, hand.MaxPlayers-1))
	parsedFlag(cmd, &at.Round, "round", "N", "", "the round, which matters in Pointy (default the earliest)", between(1, math.MaxUint16))
	parsedFlag(cmd, &at.Score, "score", "N", "", "your score before this round", between(0, math.MaxUint16))
	listFlag(cmd, &at.RivalScores, "rival-score", "N", "", "the rivals' score before this round; or N,N… for each, in the order of the seats", allBetween(0, math.MaxUint16))
	line := cmd.Flags().String("view", "", "the position of one `LINE` of the line protocol, with its rules and seed")
	bot := cmd.Flags().String("bot", "", "also show what this `BOT` holds, and what it prints")
	parsedFlag(cmd, &at.Seed, "seed", "TEXT", "", "the seed of the view that the bot is given", parseViewSeed)
	botFlags(cmd, &options)
	format := formatFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		asked, v, err := askedView(cmd, hand.Rules(rules), at, *line)
		if err != nil {
			return err
		}
		advice := coach.Advise(asked, v)
		if *bot != "" {
			ask := func(_ *host.Host, b *host.Bot) error { return advice.Ask(cmd.Context(), b) }
			if err := withBot(cmd, options, *bot, asked, ask); err != nil {
				return err
			}
		}
		return report.Advice(cmd.OutOrStdout(), *format, advice)
	}
	return cmd
}

// askedView gives the view of --view, or else that of the other flags.
func askedView(cmd *cobra.Command, rules hand.Rules, at coach.Question, line string) (hand.Rules, view.View, error) {
	given := cmd.Flags().Changed
	if !given("view") {
		if given("seat") && at.Seat == 0 && at.ToBeat != nil {
			return rules, view.View{}, usage.Errorf("seat 0 plays first, so it has no hand to beat")
		}
		v, err := at.View(rules)
		return rules, v, err
	}
	for _, name := range []string{"rolls-left", "to-beat", "rival-rolls", "seat", "round", "score", "rival-score", "seed"} {
		if given(name) {
			return rules, view.View{}, usage.Errorf("--view holds the whole position, so leave out --%s, or change the line", name)
		}
	}
	own, v, err := coach.ParseView(line)
	if err == nil && given("rules") && own != rules {
		err = usage.Errorf(`the view is under the rules %v, not %v; leave out --rules, or change the line's "rules"`, own, rules)
	}
	return own, v, err
}

func parseHand(text string) ([]uint8, error) {
	h, err := hand.ParseDice(text)
	return []uint8{h}, err
}

// allBetween reads numbers with commas or spaces between them.
func allBetween(least, most int) func(string) ([]int, error) {
	return func(text string) (numbers []int, err error) {
		items := strings.Fields(strings.ReplaceAll(text, ",", " "))
		if len(items) == 0 {
			return nil, errors.New("it needs a number")
		}
		for _, item := range items {
			n, err := between(least, most)(item)
			if err != nil {
				return nil, err
			}
			numbers = append(numbers, n)
		}
		return numbers, nil
	}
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
