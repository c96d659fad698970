package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/results"
)

func contestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "contest",
		Short:   "Hold a contest: weeks of entries, a final, and grades",
		GroupID: groupTournaments,
		Long: `A contest is a named ladder with its own settings, entrants and stored bots.
A new version is judged and plays its own tables, and nothing counts in any other ladder.`,
		Example: `  dicearena contest new spring --deadline "2027-05-14 17:00"
  dicearena contest invite spring --roster class.csv
  dicearena serve --contest spring
  dicearena contest close spring
  dicearena contest report spring marks`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			var names []string
			for _, sub := range cmd.Commands() {
				names = append(names, sub.Name())
			}
			return usage.Errorf("contest has no command %q; it has %s", args[0], text.Series(names, "and"))
		},
	}
	cmd.AddCommand(
		contestNewCommand(), contestSetCommand(), contestDeadlineCommand(), contestInviteCommand(), contestAddCommand(),
		contestRemoveCommand(), contestRenameCommand(), contestMergeCommand(), contestAliasCommand(),
		contestRunCommand(), contestRejudgeCommand(), contestUseCommand(), contestCloseCommand(), contestReopenCommand(),
		contestReportCommand(), contestShowCommand(), contestListCommand(), contestDeleteCommand(),
	)
	return cmd
}

// A contestCall is one command on an open contest.
type contestCall struct {
	*contest.Contest
	cmd     *cobra.Command
	args    []string // after the contest's name
	target  string
	format  report.Format
	options report.ContestOptions
}

// onContest makes a command whose first argument names a contest. It takes the arguments that its Use lists.
func onContest(cmd *cobra.Command, run func(*contestCall) error) *cobra.Command {
	format := formatFlag(cmd)
	target := dbFlag(cmd)
	cmd.Args = argsOfUse
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return withResults(cmd, target(), func(db *results.DB) error {
			c, err := contest.Open(cmd.Context(), db, args[0])
			if err != nil {
				return err
			}
			options := report.ContestOptions{DBFlag: store.Of(db).DBFlag()}
			return run(&contestCall{Contest: c, cmd: cmd, args: args[1:], target: target(), format: *format, options: options})
		})
	}
	return cmd
}

// argsOfUse wants an argument for each word of a command's Use, and any number for a last one in brackets.
func argsOfUse(cmd *cobra.Command, args []string) error {
	words := strings.Fields(cmd.Use)[1:]
	open := strings.HasSuffix(cmd.Use, "...]")
	if len(args) == len(words) || open && len(args) >= len(words)-1 {
		return nil
	}
	return usage.Errorf("its form is: dicearena contest %s", cmd.Use)
}

// print prints the contest after a change, unless that failed.
func (c *contestCall) print(played int64, err error) error {
	if err != nil {
		return err
	}
	state, err := c.State(c.cmd.Context())
	if err != nil {
		return err
	}
	state.Played = played
	return report.Contest(c.cmd.OutOrStdout(), c.format, state, c.options)
}

func (c *contestCall) notice(words string) { fmt.Fprintln(c.cmd.ErrOrStderr(), text.CleanLines(words)) }

func contestShowCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "show NAME", Short: "Print a contest's standings and entrants"}
	log := cmd.Flags().Bool("log", false, "list every change too; JSON always has them")
	everyone := cmd.Flags().Bool("everyone", false, "give CSV a row for every entrant, with its status")
	versions := cmd.Flags().Bool("versions", false, "list every version too, with its status and mark")
	return onContest(cmd, func(c *contestCall) (err error) {
		if *versions {
			c.options.Versions, err = c.Versions(cmd.Context())
		}
		c.options.Log = *log
		c.options.Everyone = *everyone
		return c.print(0, err)
	})
}

func contestListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the contests", Args: argsOfUse}
	format := formatFlag(cmd)
	target := dbFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return withResults(cmd, target(), func(db *results.DB) error {
			list, err := contest.List(cmd.Context(), db)
			if err != nil {
				return err
			}
			return report.Contests(cmd.OutOrStdout(), *format, store.Of(db).DBFlag(), list)
		})
	}
	return cmd
}

func contestDeleteCommand() *cobra.Command {
	return onContest(&cobra.Command{Use: "delete NAME", Short: "Remove a contest for good, with its entries and its matches"}, func(c *contestCall) error {
		if err := c.Delete(c.cmd.Context()); err != nil {
			return err
		}
		type deleted struct {
			Name string `json:"deleted"`
		}
		return report.Print(c.cmd.OutOrStdout(), c.format, deleted{c.Name}, []deleted{{c.Name}}, func(p *report.Page) {
			p.Textf("Deleted the contest %s.", c.Name)
		})
	})
}
