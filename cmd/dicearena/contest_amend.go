package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/usage"
)

// courseSettings are the flags of contest new that contest set has too, and run has not.
type courseSettings struct {
	scale       mark.Scale
	handout     string
	publicNames bool
}

func courseFlags(cmd *cobra.Command) *courseSettings {
	var s courseSettings
	scaleFlags(cmd, &s.scale)
	parsedFlag(cmd, &s.handout, "handout", "FILE", "", "Markdown to head each entrant's page; its text is stored", contest.ReadHandout)
	cmd.Flags().BoolVar(&s.publicNames, "public-names", false, "show entrants' names on public pages, in place of their aliases")
	return &s
}

func contestSetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "set NAME",
		Short: "Change the title, limits, points, handout or public names",
		Long: `Change a contest's settings until it is closed, and --public-names at any time.
Those that you leave out stay.

After a change of the limits every entry is judged again, and after one of the
points every estimate is measured again: by the server, or by contest run.`,
		Example: `  dicearena contest set spring --move-time 2s
  dicearena contest set spring --points 20 --handout handout.md`,
	}
	var o arena.Options
	title := cmd.Flags().String("title", "", "`TEXT` to head its pages with")
	course := courseFlags(cmd)
	botFlags(cmd, &o)
	workersFlag(cmd, &o)
	maxTimeFlag(cmd, &o)
	edits := map[string]func(*contest.Settings){
		"title":        func(s *contest.Settings) { s.Title = *title },
		"points":       func(s *contest.Settings) { s.Scale.Points = course.scale.Points },
		"pass-points":  func(s *contest.Settings) { s.Scale.PassPoints = course.scale.PassPoints },
		"precision":    func(s *contest.Settings) { s.Scale.Precision = course.scale.Precision },
		"handout":      func(s *contest.Settings) { s.Handout = course.handout },
		"public-names": func(s *contest.Settings) { s.PublicNames = course.publicNames },
		"move-time":    func(s *contest.Settings) { s.MoveTime = o.MoveTime },
		"start-time":   func(s *contest.Settings) { s.StartTime = o.StartTime },
		"memory":       func(s *contest.Settings) { s.Memory = o.Memory },
		"allow-read":   func(s *contest.Settings) { s.AllowRead = o.AllowRead },
		"sandbox":      func(s *contest.Settings) { s.Sandbox = o.Sandbox },
		"workers":      func(s *contest.Settings) { s.Workers = o.Workers },
		"max-time":     func(s *contest.Settings) { s.MaxTime = o.MaxTime },
	}
	return onContest(cmd, func(c *contestCall) error {
		var given []func(*contest.Settings)
		for flag, edit := range edits {
			if cmd.Flags().Changed(flag) {
				given = append(given, edit)
			}
		}
		if len(given) == 0 {
			return usage.Errorf("give what is to change, such as --move-time 2s or --points 20")
		}
		for _, path := range o.AllowRead {
			if _, err := os.Stat(path); err != nil {
				return usage.Errorf("--allow-read: %v", err)
			}
		}
		return c.print(0, c.Set(cmd.Context(), func(s *contest.Settings) {
			for _, edit := range given {
				edit(s)
			}
		}))
	})
}

func contestRejudgeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rejudge NAME [ENTRANT...]",
		Short: "Forget entrants' verdicts, answers and tables",
		Long: `Forget the verdicts, answers and tables of some entrants, or of all, as after a
library was installed. The server, or contest run, then judges them again.`,
	}
	return onContest(cmd, func(c *contestCall) error { return c.print(0, c.Rejudge(cmd.Context(), c.args)) })
}

func contestUseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "use NAME ENTRANT VERSION",
		Short: "Make one of an entrant's versions count",
		Long: `Make a version count, whatever the deadline, and even if it forfeits too often.
The start of its hash is enough. A later entry that works takes its place.
contest show NAME --versions lists them.`,
		Example: `  dicearena contest use spring "Ana Ruiz" fa28e00`,
	}
	return onContest(cmd, func(c *contestCall) error { return c.print(0, c.Use(cmd.Context(), c.args[0], c.args[1])) })
}

func contestReopenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reopen NAME",
		Short: "Undo the close, with a new secret",
		Long: `Undo the close, and print the commitment to a new secret. The earlier final stays
on record, and no mark changes. Links still go by the deadline and extensions.`,
	}
	return onContest(cmd, func(c *contestCall) error { return c.print(0, c.Reopen(cmd.Context())) })
}

func contestAliasCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "alias NAME ENTRANT [ALIAS...]",
		Short: "Change an entrant's name on public pages",
		Long:  "Change an entrant's alias, as they can on their own page. With none, a new one is drawn.",
	}
	return onContest(cmd, func(c *contestCall) error {
		return c.print(0, c.SetAliasOf(cmd.Context(), c.args[0], strings.Join(c.args[1:], " ")))
	})
}
