package main

import (
	"regexp"
	"time"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/limit"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/results"
)

const deadlineHelp = `A TIME is like "2027-05-14 17:00", in the contest's time zone unless one follows
(Europe/Berlin, UTC, +02:00). That is the zone of its deadline, or else this
machine's. A date alone is the end of that day, and +48h is from now.`

func contestNewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Start a contest, and print the commitment to its dice",
		Long: `Start a contest with the settings of run. There is no --seed: the dice follow
from a secret, whose SHA-256 is printed for you to publish. --max-time, --remote,
--workers, --sandbox and --allow-read become defaults for the commands that play.

` + deadlineHelp,
		Example: `  dicearena contest new spring --deadline "2027-05-14 17:00" --points 20`,
		Args:    argsOfUse,
	}
	var (
		setup    arena.Setup
		o        arena.Options
		deadline contest.Deadline
	)
	setupFlags(cmd, &setup, &o)
	cmd.Flags().Lookup("title").Usage = "`TEXT` to head its pages with"
	exact := cmd.Flags().Bool("exact", true, "compute the tables of bots that read only the position; =false plays every table")
	course := courseFlags(cmd)
	noSolver := cmd.Flags().Bool("no-solver", true, "refuse an entry that imports or links the built-ins or the solver; =false takes it")
	parsedFlag(cmd, &deadline, "deadline", "TIME", "", "when links stop taking entries (default never)", func(typed string) (contest.Deadline, error) {
		return contest.ParseDeadline(typed, time.Now())
	})
	format := formatFlag(cmd)
	target := dbFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		settings := contest.Settings{
			Title: setup.Title, Rules: setup.Rules.String(), Matches: setup.Matches, Replays: setup.Replays,
			Tables: setup.Tables, Gauntlets: setup.Gauntlets, NoReference: setup.NoReference,
			NoSolver: *noSolver, Tabulate: setup.Tabulate, Exact: *exact,
			Scale: contest.Scale(course.scale), Handout: course.handout, PublicNames: course.publicNames,
			PerBot:  limit.PerBot{MoveTime: o.MoveTime, StartTime: o.StartTime, Memory: o.Memory},
			MaxTime: o.MaxTime, Remote: setup.Remote, Workers: o.Workers, Sandbox: o.Sandbox, AllowRead: o.AllowRead,
		}
		return withResults(cmd, target(), func(db *results.DB) error {
			c, err := contest.New(cmd.Context(), db, args[0], settings, deadline)
			call := &contestCall{Contest: c, cmd: cmd, format: *format, options: report.ContestOptions{DBFlag: store.Of(db).DBFlag()}}
			return call.print(0, err)
		})
	}
	return cmd
}

var clockTime = regexp.MustCompile(`^\d+:\d`)

func contestDeadlineCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "deadline NAME TIME [ENTRANT...]",
		Short: "Move the deadline, or grant entrants an extension",
		Long:  "Move the deadline, or grant entrants an extension. The TIME none takes either away.\n\n" + deadlineHelp,
		Example: `  dicearena contest deadline spring "2027-05-21 17:00 Europe/Berlin"
  dicearena contest deadline spring +48h "Ana Ruiz"`,
	}
	return onContest(cmd, func(c *contestCall) error {
		now, err := c.Now(cmd.Context())
		if err != nil {
			return err
		}
		typed := c.args[0]
		names := c.args[1:]
		if len(names) > 0 && clockTime.MatchString(names[0]) { // a date and a time without quotes
			typed += " " + names[0]
			names = names[1:]
		}
		deadline, err := contest.ParseDeadline(typed, now)
		if err != nil {
			return usage.Errorf("%q: %v", typed, err)
		}
		return c.print(0, c.SetDeadline(c.cmd.Context(), deadline, names))
	})
}
