package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/internal/ui/gradebook"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/sdk"
)

// A markCall holds the flags of mark.
type markCall struct {
	cmd       *cobra.Command
	options   arena.Options
	judging   mark.Options
	rules     sdk.Rules
	entries   []string
	gradebook *gradebook.Options
	format    *report.Format
}

func markCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "mark [BOT...]",
		GroupID: groupBots,
		Short:   "Give bots the verdict and the mark that a contest would",
		Long: `Judge each bot by itself against reference, which gets --pass-points, where perfect
play gets --points. The mark is exact if the bot reads only the position, and is
otherwise measured until it has --precision. Nothing is stored.

A bot that does not start, or forfeits more than one match in ten, is
disqualified. If you named it, the exit status is 1; in a class it is a row.

With --gradebook and --format csv, the output is the file that the platform imports.`,
		Example: `  dicearena mark mybot.py
  dicearena mark --entries submissions.zip --points 10
  dicearena mark --entries submissions.zip --gradebook export.csv --column Dice --format csv > import.csv`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && !cmd.Flags().Changed("entries") {
				return usage.Errorf("name a bot or a class, as in: dicearena mark mybot, or dicearena mark --entries submissions.zip")
			}
			return nil
		},
	}
	c := &markCall{cmd: cmd}
	entriesFlag(cmd, &c.entries)
	rulesFlag(cmd, &c.rules)
	scaleFlags(cmd, &c.judging.Scale)
	c.gradebook = gradebookFlags(cmd)
	cmd.Flags().StringVar(&c.judging.Seed, "seed", "", "`TEXT` that fixes the dice of an estimate (default the bot's version)")
	cmd.Flags().BoolVar(&c.judging.NoSolver, "no-solver", true, "disqualify a bot that uses the built-ins or the solver")
	cmd.Flags().BoolVar(&c.judging.AnyForfeits, "any-forfeits", false, "mark a bot however often it forfeits, as contest use does")
	workersFlag(cmd, &c.options)
	logFlag(cmd, &c.options)
	botFlags(cmd, &c.options)
	c.format = formatFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error { return c.run(args) }
	return cmd
}

func (c *markCall) run(args []string) error {
	progress := showProgress(c.cmd, &c.options)
	defer progress.Close()
	if err := c.judging.Scale.Check(); err != nil {
		return err
	}
	book, outOf, err := c.openGradebook()
	if err != nil {
		return err
	}
	h, err := host.Options(c.options).Open()
	if err != nil {
		return err
	}
	defer h.Close()
	finder := tournament.NewFinder(c.options.DB, h.Notice)
	finder.SameNames = true
	bots, err := finder.ResolveAll(args, c.entries)
	if err != nil {
		return err
	}
	if book != nil {
		c.tell(book.Fill(unmarked(bots)).MatchNotes())
	}
	c.judging.Rules = hand.Rules(c.rules)
	marks, err := mark.Run(c.cmd.Context(), h, bots, c.judging, progress.Status)
	if err != nil {
		return err
	}
	progress.Close()
	for i := range args { // they come before the classes
		marks.Bots[i].Named = true
	}
	if err := c.print(marks, book, outOf); err != nil {
		return err
	}
	if names := marks.NamedAndUnrated(); len(names) > 0 {
		return fmt.Errorf("there is no mark for %s", text.Series(names, "and"))
	}
	return nil
}

// openGradebook gives it with what its marks are out of, or nil if there is none.
func (c *markCall) openGradebook() (_ *gradebook.Book, outOf float64, _ error) {
	book, err := gradebook.Open(*c.gradebook)
	if book == nil || err != nil {
		return nil, 0, err
	}
	outOf, note, err := book.Points(c.judging.Scale)
	if note != "" {
		c.options.Notice(note)
	}
	return book, outOf, err
}

func unmarked(bots []manifest.Manifest) []gradebook.Entry {
	entries := make([]gradebook.Entry, len(bots))
	for i, m := range bots {
		entries[i] = gradebook.Entry{Name: m.Name, By: m.By}
	}
	return entries
}

func (c *markCall) print(marks mark.Report, book *gradebook.Book, outOf float64) error {
	out := c.cmd.OutOrStdout()
	if book == nil {
		return report.Marks(out, *c.format, marks)
	}
	entries := make([]gradebook.Entry, len(marks.Bots))
	for i, bot := range marks.Bots {
		entries[i] = gradebook.Entry{Name: bot.Bot, By: bot.By}
		if bot.Mark != nil {
			entries[i].Mark = new(*bot.Mark * (outOf / marks.Points))
		}
	}
	filled := book.Fill(entries)
	if *c.format != report.CSV {
		defer c.tell(append(filled.MarkNotes(), "for the file that the platform imports, add --format csv"))
		return report.Marks(out, *c.format, marks)
	}
	// The file has no room for the reasons.
	for _, bot := range marks.Bots {
		if bot.Reason != nil {
			c.options.Notice(fmt.Sprintf("%s is %s. %s", bot.Bot, bot.Status, *bot.Reason))
		} else if bot.Late {
			c.options.Notice(bot.Bot + " was handed in late, which its mark takes no account of")
		}
	}
	c.tell(filled.MarkNotes())
	return filled.Write(out)
}

func (c *markCall) tell(notes []string) {
	for _, note := range notes {
		c.options.Notice(note)
	}
}
