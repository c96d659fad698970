// Package download finds who handed in what: in a platform's download of a class, in a
// folder or archive that a teacher gathered, or in a list that says so outright.
//
// A platform's layout is taken only if the whole download fits it. Otherwise each file or
// folder is one entrant's, and two are never joined on a guess.
package download

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/intake/archive"
	"github.com/dicearena/dicearena/internal/student"
)

// maxItems allows twenty files for each entrant of the largest tournament.
const maxItems = 20_000

// ErrLink is why a submission that is a link does not play.
var ErrLink = errors.New("it is a link, and an entry's links are never followed; put the files themselves in its place")

// A Download is a class's work. Each of its files is in one submission, or among the nobody's.
type Download struct {
	// Layout says how it was read, to follow the words "read as".
	Layout      string
	Submissions []Submission
	// Nobodys are the names of what is in no submission.
	Nobodys []string
	// Notes tell the teacher of what may not be as they meant.
	Notes []string
}

// A Submission is what one student or team handed in.
type Submission struct {
	By student.Entrant
	// Platform is the name of the one that it came from, or "".
	Platform string
	Late     bool
	// Time sorts one platform's submissions from the earliest to the latest, or is "".
	Time string
	// Items are its files and folders, those that play first.
	Items []Item
	// Warnings tell of what was not taken as it came.
	Warnings []string

	// Path is a file or a folder that holds what plays, unless Err says why there is none.
	Path string
	Err  error
	// CopyDir is the folder that is or holds Path if that is a copy, and otherwise "".
	CopyDir string
	// Order lists the files in Path from the earliest to the latest, where a
	// platform gave each the student's name.
	Order []string
	// Main is the file to start, if a list names one.
	Main string
}

// An Item is a file or a folder of a submission.
type Item struct {
	Name string // its path within the download
	Path string // where it is now
}

// Read reads a folder, an archive or a list. It unpacks and copies into temp, and follows no link.
func Read(source, temp string) (Download, error) {
	if !disk.IsDir(source) && IsList(source) {
		return readList(source)
	}
	top, err := readTop(source, filepath.Join(temp, "items"))
	if err != nil {
		return Download{}, err
	}
	if len(top.items) > maxItems {
		return Download{}, errors.New("it has more than 20,000 files at its top")
	}
	folder := filepath.Base(filepath.Join(archive.Stem(source), top.dir))
	sorted, err := sortOut(top.items, folder)
	if err != nil {
		return Download{}, err
	}
	d := Download{
		Layout:  "a file or folder for each entrant",
		Nobodys: slices.Concat(top.strays, sorted.nobodys),
		Notes:   sorted.notes,
	}
	if sorted.platform != "" {
		d.Layout = "a download from " + sorted.platform
	}
	for i, items := range sorted.shares {
		s := gather(items, filepath.Join(temp, strconv.Itoa(i)), top.unpacked)
		s.Platform = sorted.platform
		for j, it := range s.Items {
			s.Items[j].Name = path.Join(top.dir, it.Name)
		}
		d.Submissions = append(d.Submissions, s)
	}
	return d, nil
}
