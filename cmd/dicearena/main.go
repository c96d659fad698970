// Dicearena runs tournaments between Dice Poker bots, and rates them.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/usage"
)

const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

const errorPrefix = "dicearena: "

// The groups of commands in the help.
const (
	groupBots        = "bots"
	groupTournaments = "tournaments"
	groupGame        = "game"
)

func main() { os.Exit(execute()) }

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "dicearena",
		Short: "A tournament arena for Dice Poker bots",
		Long: `Dice Arena plays Dice Poker bots against each other and rates them.

  dicearena run              rate the built-in bots
  dicearena new mybot        start a bot of your own
  dicearena compare mybot    is it stronger than the reference?`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddGroup(
		&cobra.Group{ID: groupBots, Title: "Writing a bot:"},
		&cobra.Group{ID: groupTournaments, Title: "Tournaments:"},
		&cobra.Group{ID: groupGame, Title: "The game:"},
	)
	// One command a line.
	root.AddCommand(
		ratingsCommand(),
		tournamentsCommand(),
		showCommand(),
		replayCommand(),
		playCommand(),
		deleteCommand(),
		dbCommand(),
		compareCommand(),
		runCommand(),
		resumeCommand(),
		contestCommand(),
		workerCommand(),
		gymCommand(),
		newCommand(),
		adviseCommand(),
		checkCommand(),
		coachCommand(),
		markCommand(),
		tuneCommand(),
		oddsCommand(),
		serveCommand(),
		versionCommand(),
	)
	refuseUnknownTopics(root)
	guardRepeats(root)
	return root
}

// refuseUnknownTopics mends Cobra's own commands, which take any word and succeed.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		case "completion":
			// Cobra checks the arguments only of a command that can run.
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
}

// execute runs the command line, and gives the exit status.
func execute() int {
	ctx := stopOnSignal()
	root := newRoot()
	if runtime.GOOS == "windows" {
		root.SetArgs(expandWildcards(os.Args[1:]))
	}
	began := false
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) {
		began = true
		patience := stopTime
		if cmd.Name() == "worker" {
			patience = workerStopTime
		}
		exitSoonAfter(ctx, patience)
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		// A server that SIGTERM ends has done as it was asked.
		if ctx.Err() != nil && strings.Contains(context.Cause(ctx).Error(), os.Interrupt.String()) {
			return exitInterrupted
		}
		return 0
	}
	message := err.Error()
	status := exitFailed
	switch {
	case ctx.Err() != nil:
		status = exitInterrupted
		if errors.Is(err, context.Canceled) {
			message = "interrupted"
		}
	case !began:
		message = fmt.Sprintf("%s\nsee: %s --help", strings.TrimSpace(message), cmd.CommandPath())
		status = exitUsage
	case errors.As(err, new(*usage.Error)):
		status = exitUsage
	}
	indent := strings.Repeat(" ", len(errorPrefix))
	fmt.Fprintln(os.Stderr, errorPrefix+strings.ReplaceAll(text.CleanLines(message), "\n", "\n"+indent))
	return status
}
