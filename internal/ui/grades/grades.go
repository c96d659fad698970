// Package grades writes a contest's report: the grade sheet, a page of feedback
// for each entrant, a page for the organiser, the handout, and the entries.
package grades

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/ui/web"
)

// The names in a report's folder, beside those of [contest.Report.Export].
const (
	SheetFile      = "grades.csv"
	GradebookFile  = "gradebook.csv"
	IndexFile      = "index.html"
	HandoutFile    = "handout.html"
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
// The gradebook may be nil.
func Write(ctx context.Context, dir string, r contest.Report, book *Gradebook) (edited string, err error) {
	return replace(ctx, dir, func(draft string) error { return writeAll(ctx, draft, r, book) })
}

func writeAll(ctx context.Context, dir string, r contest.Report, book *Gradebook) error {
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
	if err := writeHandout(ctx, dir, r.State); err != nil {
		return err
	}
	index := indexPage{State: r.State, Command: command, Spread: newSpread(r)}
	if book != nil {
		index.GradebookNotes = book.Notes()
		if err := writeGradebook(dir, book); err != nil {
			return err
		}
	}
	index.Rows, err = writeFeedback(dir, r, book)
	if err != nil {
		return err
	}
	return index.write(filepath.Join(dir, IndexFile))
}

func writeHandout(ctx context.Context, dir string, state contest.State) error {
	var page bytes.Buffer
	if err := web.WriteHandout(ctx, &page, state); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, HandoutFile), page.Bytes(), 0o644)
}

func writeGradebook(dir string, book *Gradebook) error {
	var content bytes.Buffer
	if err := book.Write(&content); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, GradebookFile), content.Bytes(), 0o644)
}

// writeFeedback writes each entrant's page, once the entries are in the folder.
func writeFeedback(dir string, r contest.Report, book *Gradebook) (rows []indexRow, err error) {
	if err := os.Mkdir(filepath.Join(dir, FeedbackFolder), 0o755); err != nil {
		return nil, err
	}
	for i, name := range r.FileNames() {
		var appeal web.Appeal
		appeal.Files, err = listFiles(filepath.Join(dir, contest.EntriesFolder, name))
		if err != nil {
			return nil, err
		}
		if book != nil {
			appeal.Points = book.points
			appeal.Mark = book.entries[i].Mark
		}
		var page bytes.Buffer
		if err := web.WriteFeedback(&page, r.Feedback[i], appeal); err != nil {
			return nil, err
		}
		row := indexRow{r.Grades[i], r.Feedback[i], FeedbackFolder + "/" + name + ".html"}
		if err := os.WriteFile(filepath.Join(dir, row.File), page.Bytes(), 0o644); err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// listFiles gives those in a folder and below it, or none if there is no such folder.
func listFiles(folder string) (files []web.FileSize, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			files = append(files, web.FileSize{Name: name, Bytes: info.Size()})
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return files, err
}
