package download

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/intake/roster"
	"github.com/dicearena/dicearena/internal/intake/sheet"
	"github.com/dicearena/dicearena/internal/student"
)

// This file reads a list that says outright whose each file or folder is.

// IsList reports whether a file's name is that of a list.
func IsList(name string) bool {
	return slices.Contains([]string{".csv", ".tsv"}, strings.ToLower(filepath.Ext(name)))
}

func columnOf(header sheet.Row, heading string) int {
	return slices.IndexFunc(header.Cells, func(cell string) bool { return student.Letters(cell) == heading })
}

func isListHeader(row sheet.Row) bool {
	return columnOf(row, "path") >= 0 && columnOf(row, "name") >= 0
}

func readList(file string) (Download, error) {
	saved, err := sheet.Load(file)
	if err != nil {
		return Download{}, err
	}
	list, err := sheet.Parse(saved, isListHeader)
	if err != nil {
		return Download{}, err
	}
	header := list.Header
	if header.Cells == nil {
		return Download{}, errors.New("a list needs a header with the columns path and name, and may have id, email, team and main")
	}
	layout := roster.Layout{Name: []int{columnOf(header, "name")}, Email: columnOf(header, "email"), Team: columnOf(header, "team")}
	if id := columnOf(header, "id"); id >= 0 {
		layout.IDs = []roster.IDColumn{{Column: id, Kind: student.Plain}}
	}
	students, err := roster.Of(list, layout)
	if err != nil {
		return Download{}, err
	}
	entrants, notes, err := roster.Entrants(students.Students)
	if err != nil {
		return Download{}, err
	}
	d := Download{Layout: "a list", Notes: slices.Concat(students.Notes(), notes)}
	for _, e := range entrants {
		s, err := listed(e, header, filepath.Dir(file))
		if err != nil {
			return Download{}, err
		}
		d.Submissions = append(d.Submissions, s)
	}
	return d, nil
}

// listed gives an entrant's submission. Dir is the folder that holds the list.
func listed(e roster.Entrant, header sheet.Row, dir string) (Submission, error) {
	name, err := onePath(e, header, "path")
	if err != nil {
		return Submission{}, err
	}
	main, err := onePath(e, header, "main")
	if err != nil {
		return Submission{}, err
	}
	s := Submission{By: e.Entrant, Main: main, Path: filepath.FromSlash(name)}
	if name == "" {
		s.Items = []Item{{Name: fmt.Sprintf("line %d", e.Rows[0].Line)}}
		s.Err = errors.New("the list gives no path")
		return s, nil
	}
	if !filepath.IsAbs(s.Path) {
		s.Path = filepath.Join(dir, s.Path)
	}
	s.Items = []Item{{name, s.Path}}
	info, err := os.Lstat(s.Path)
	switch {
	case err != nil:
		s.Err = fmt.Errorf("the list names it, but it cannot be read: %w", disk.Cause(err))
	case info.Mode()&fs.ModeSymlink != 0:
		s.Err = ErrLink
	}
	return s, nil
}

// onePath gives the path in a column. Of a team's rows, any but one may leave it out.
func onePath(e roster.Entrant, header sheet.Row, heading string) (found string, err error) {
	line := 0
	for _, row := range e.Rows {
		cell := row.Cell(columnOf(header, heading))
		if cell == "" {
			continue
		}
		cell = path.Clean(strings.ReplaceAll(cell, `\`, "/"))
		if found != "" && cell != found {
			return "", fmt.Errorf("lines %d and %d differ in the %s of %s, who can have one bot", line, row.Line, heading, e.Name)
		}
		found = cell
		line = row.Line
	}
	return found, nil
}
