// Package grades writes a contest's report: the grade sheet, a page of feedback
// for each entrant, a page for the organiser, and the entries.
package grades

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dicearena/dicearena/internal/contest"
)

// The names in a report's folder, beside those of [contest.Report.Export].
const (
	SheetFile      = "grades.csv"
	IndexFile      = "index.html"
	FeedbackFolder = "feedback"
	RepeatFile     = "repeat-final.sh"

	// markerFile shows that the folder is a report, which a later one may replace.
	markerFile = ".dicearena-report"
)

var written = [...]string{SheetFile, IndexFile, FeedbackFolder, RepeatFile, contest.EntriesFolder, contest.OthersFolder}

//go:embed pages.html
var pagesText string

// Check refuses a folder in which a report would replace anything but an earlier report.
func Check(dir string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file; name a folder for the report", dir)
	}
	if _, err := os.Stat(filepath.Join(dir, markerFile)); err == nil {
		return nil
	}
	for _, name := range written {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s already has %s, which is not part of an earlier report; name another folder", dir, name)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Write writes a report into a folder, which it makes if need be. An earlier report stays until the new one is whole.
func Write(ctx context.Context, dir string, r contest.Report) error {
	if err := Check(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(dir, ".draft")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	if err := writeAll(ctx, draft, r); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, markerFile), nil, 0o644); err != nil {
		return err
	}
	for _, name := range written {
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
			return err
		}
		if err := os.Rename(filepath.Join(draft, name), filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func writeAll(ctx context.Context, dir string, r contest.Report) error {
	command, err := r.Export(ctx, dir)
	if err != nil {
		return err
	}
	if command != "" {
		script := "#!/bin/sh\n# Repeats the final. Any arguments are more flags for dicearena run.\ncd \"$(dirname \"$0\")\" || exit\n" +
			strings.Replace(command, "dicearena run", `dicearena run "$@"`, 1) + "\n"
		if err := os.WriteFile(filepath.Join(dir, RepeatFile), []byte(script), 0o755); err != nil {
			return err
		}
	}
	sheet, err := sheetOf(r.Grades)
	if err != nil {
		return err
	}
	if err := errors.Join(os.WriteFile(filepath.Join(dir, SheetFile), sheet, 0o644), os.Mkdir(filepath.Join(dir, FeedbackFolder), 0o755)); err != nil {
		return err
	}
	pages, err := template.New("").Funcs(functions).Parse(pagesText)
	if err != nil {
		return err
	}
	write := func(path, page string, data any) error {
		var content bytes.Buffer
		if err := pages.ExecuteTemplate(&content, page, data); err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, path), content.Bytes(), 0o644)
	}
	index := indexPage{State: r.State, Command: command}
	for i, name := range r.FileNames() {
		page := feedbackPage{r.Feedback[i], r.Grades[i], r.Public(), FeedbackFolder + "/" + name + ".html"}
		if err := write(page.File, "feedback", page); err != nil {
			return err
		}
		index.Pages = append(index.Pages, page)
	}
	return write(IndexFile, "index", index.sorted())
}
