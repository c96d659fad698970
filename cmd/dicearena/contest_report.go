package main

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/ui/gradebook"
	"github.com/dicearena/dicearena/internal/ui/grades"
	"github.com/dicearena/dicearena/internal/ui/report"
	"github.com/dicearena/dicearena/internal/usage"
)

func contestReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report NAME DIR",
		Short: "Write the marks, a page of feedback for each entrant, and the entries",
		Long: `Write grades.csv, a page of feedback for each entrant, a page for the organiser,
the handout, every entry, and the command that repeats the final. With
--gradebook, it also writes gradebook.csv, which the course's platform imports.

Before the close it goes by the ladder. An earlier report in DIR is replaced, and
its files that you have edited are moved to DIR/edited-1.`,
		Example: `  dicearena contest report spring marks
  dicearena contest report spring marks --gradebook export.csv --column Dice`,
	}
	onMachine := machineFlags(cmd, new(arena.Options))
	export := gradebookFlags(cmd)
	var points float64
	parsedFlag(cmd, &points, "points", "N", "", "what the gradebook's marks are out of (default the contest's, if it was given any, else the column's)", parsePoints)
	return onContest(cmd, func(c *contestCall) error {
		dir := c.args[0]
		if err := grades.Check(dir); err != nil {
			return err
		}
		book, err := gradebook.Open(*export)
		if err != nil {
			return err
		}
		outOf, err := gradebookPoints(cmd, c, book, points)
		if err != nil {
			return err
		}
		var r contest.Report
		if err := onMachine(c, func(o contest.Options) (err error) {
			r, err = c.Report(cmd.Context(), o)
			return err
		}); err != nil {
			return err
		}
		var filled *grades.Gradebook
		if book != nil {
			filled = grades.FillGradebook(book, r, outOf)
			for _, note := range filled.Notes() {
				c.notice(note)
			}
		}
		edited, err := grades.Write(cmd.Context(), dir, r, filled)
		if err != nil {
			return err
		}
		if edited != "" {
			c.notice("the files that you had changed or added in the earlier report are now in " + edited)
		}
		return printReport(cmd, c, r, book != nil)
	})
}

// gradebookPoints gives what a gradebook's marks are out of: the flag's points, else the contest's, else the column's.
func gradebookPoints(cmd *cobra.Command, c *contestCall, book *gradebook.Book, points float64) (float64, error) {
	if book == nil {
		if points != 0 {
			return 0, usage.Errorf("--points is for the marks in a --gradebook; contest set changes the contest's own")
		}
		return 0, nil
	}
	settings, err := c.Settings(cmd.Context())
	if err != nil {
		return 0, err
	}
	points, note, err := book.Points(mark.Scale{Points: cmp.Or(points, settings.Scale.Points)})
	if note != "" {
		c.notice(note)
	}
	return points, err
}

func printReport(cmd *cobra.Command, c *contestCall, r contest.Report, hasGradebook bool) error {
	dir := c.args[0]
	whole := struct {
		Contest string          `json:"contest"`
		Folder  string          `json:"folder"`
		Grades  []contest.Grade `json:"grades"`
	}{c.Name, dir, r.Grades}
	names := []string{grades.SheetFile, grades.IndexFile, grades.HandoutFile, grades.FeedbackFolder}
	if hasGradebook {
		names = append(names, grades.GradebookFile)
	}
	return report.Print(cmd.OutOrStdout(), c.format, whole, r.Grades, func(p *report.Page) {
		if r.Final == nil {
			p.Text("There has been no final, so these grades are provisional: they go by the ladder.")
		}
		p.Textf("Wrote the grades and the feedback of %s:", text.Plural(len(r.Grades), "entrant"))
		var paths []string
		for _, name := range names {
			paths = append(paths, filepath.Join(dir, name))
		}
		p.Block(strings.Join(paths, "\n"))
	})
}
