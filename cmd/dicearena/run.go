package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/results"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "run [BOT...]",
		GroupID: groupTournaments,
		Short:   "Play a round-robin and rate its bots",
		Long: `Play a round-robin, in which every combination of bots is a table, and store it.

A BOT is a built-in's name, a file, folder or archive, or NAME=PATH. Add
@previous or a git revision for an earlier version, and :risk=0.3 for options.
With no bot, the built-ins play; with one, it joins them.
reference always plays, as the anchor of the ratings, unless --no-reference.`,
		Example: `  dicearena run
  dicearena run greedy.go
  dicearena run --entries submissions.zip --everyone --title "Spring contest" --matches 100000
  dicearena run class/*.py --exact
  dicearena run class/*.py --tabulate --max-time 1m`,
	}
	var setup arena.Setup
	var options arena.Options
	setupFlags(cmd, &setup, &options)
	cmd.Flags().BoolVar(&setup.Exact, "exact", false, "compute the tables whose bots read only the position, with no luck; play the rest")
	cmd.Flags().BoolVar(&setup.Lenient, "lenient", false, "allow each bot strikes in one match in ten, as a contest does")
	entriesFlag(cmd, &setup.Entries)
	seedFlag(cmd, &setup.Seed)
	logFlag(cmd, &options)
	printer := tournamentFlags(cmd)
	target := dbFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		setup.Bots = args
		progress := showProgress(cmd, &options)
		defer progress.Close()
		planned, err := arena.New(setup, options)
		if err != nil {
			return err
		}
		open := results.Open
		if setup.Remote {
			open = results.OpenExisting // a file is refused, so none is made
		}
		db, err := open(cmd.Context(), target())
		if err != nil {
			return err
		}
		defer db.Close()
		result, err := planned.Run(cmd.Context(), db)
		progress.Close()
		return printer.printOutcome(db, result, err)
	}
	return cmd
}

// setupFlags declares the flags that run shares with contest new.
func setupFlags(cmd *cobra.Command, setup *arena.Setup, options *arena.Options) {
	cmd.Flags().StringVar(&setup.Title, "title", "", "`TEXT` to remember the tournament by")
	cmd.Flags().StringArrayVar(&setup.Gauntlets, "gauntlet", nil, "play only the tables of the bot with this `NAME`; repeat for more")
	cmd.Flags().BoolVar(&setup.Tabulate, "tabulate", false, "ask each bot a position once, unless it is seen to depend on more")
	parsedFlag(cmd, &setup.Tables, "tables", "N", "", "play a balanced sample of this many tables (default all)", parseCount)
	maxTimeFlag(cmd, options)
	cmd.Flags().BoolVar(&setup.NoReference, "no-reference", false, "leave out reference")
	cmd.Flags().BoolVar(&setup.Remote, "remote", false, "leave the play to dicearena worker processes; needs PostgreSQL")
	parsedFlag(cmd, &setup.Matches, "matches", "N", "10000", "matches at each table, rounded up to whole sets", parseCount)
	parsedFlag(cmd, &setup.Replays, "replays", "N|all", "100", "matches of each table to keep for replay", parseReplays)
	rulesFlag(cmd, &setup.Rules)
	workersFlag(cmd, options)
	botFlags(cmd, options)
}

func parseReplays(text string) (int64, error) {
	switch strings.ToLower(text) {
	case "all":
		return arena.AllReplays, nil
	case "0", "none":
		return arena.NoReplays, nil
	}
	n, err := parseCount(text)
	if err != nil {
		return 0, errors.New(`it must be a whole number, 0 or more, or "all"`)
	}
	return n, nil
}

func maxTimeFlag(cmd *cobra.Command, o *arena.Options) {
	parsedFlag(cmd, &o.MaxTime, "max-time", "D", "", "end by then, with fewer matches at slow tables (default no limit)", parseTime)
}
