// Package grades writes a contest's report: the grade sheet, a page of feedback
// for each entrant, a page for the organiser, and the entries.
package grades

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/ui/web"
)

// The names in a report's folder, beside those of [contest.Report.Export].
const (
	SheetFile      = "grades.csv"
	IndexFile      = "index.html"
	FeedbackFolder = "feedback"
	RepeatFile     = "repeat-final.sh"
)

const repeatScript = `#!/bin/sh
# Repeats the final. Any arguments are more flags for dicearena run.
cd "$(dirname "$0")" || exit
%s
`

// Write writes a report into a folder, which it makes if need be. An earlier report stays until the new one
// is whole. Its files that somebody has edited are moved to a folder, whose path is given; else that is "".
func Write(ctx context.Context, dir string, r contest.Report) (edited string, err error) {
	return replace(ctx, dir, func(draft string) error { return writeAll(ctx, draft, r) })
}

func writeAll(ctx context.Context, dir string, r contest.Report) error {
	command, err := r.Export(ctx, dir)
	if err != nil {
		return err
	}
	if command != "" {
		withFlags := strings.Replace(command, "dicearena run", `dicearena run "$@"`, 1)
		if err := os.WriteFile(filepath.Join(dir, RepeatFile), fmt.Appendf(nil, repeatScript, withFlags), 0o755); err != nil {
			return err
		}
	}
	sheet, err := sheetOf(r.Grades)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, SheetFile), sheet, 0o644); err != nil {
		return err
	}
	if err := os.Mkdir(filepath.Join(dir, FeedbackFolder), 0o755); err != nil {
		return err
	}
	index := indexPage{State: r.State, Command: command}
	for i, name := range r.FileNames() {
		var page bytes.Buffer
		if err := web.WriteFeedback(&page, r.Feedback[i], r.Grades[i], r.State); err != nil {
			return err
		}
		row := indexRow{r.Grades[i], r.Feedback[i].Standing, FeedbackFolder + "/" + name + ".html"}
		if err := os.WriteFile(filepath.Join(dir, row.File), page.Bytes(), 0o644); err != nil {
			return err
		}
		index.Rows = append(index.Rows, row)
	}
	return index.write(filepath.Join(dir, IndexFile))
}
