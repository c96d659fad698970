// Package class finds who handed in what, in a folder or an archive of a whole
// class as a teacher gathers it or a platform downloads it.
package class

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/intake/archive"
	"github.com/dicearena/dicearena/internal/intake/entrypoint"
	"github.com/dicearena/dicearena/internal/live"
)

// maxItems allows twenty files for each entrant of the largest tournament.
const maxItems = 20_000

// ErrLink is why a submission that is a link does not play.
var ErrLink = errors.New("it is a link, and an entry's links are never followed; put the files themselves in its place")

// A Submission is what one student handed in.
type Submission struct {
	// Student is the name as it was found: it may be long, or another's too.
	Student string
	// ID is the platform's number for the student, if there is one.
	ID string
	// Items are its files or folder, by their paths within the class.
	Items []string

	// Path is a file or a folder that holds it all, unless Err says why there is none.
	Path string
	Err  error
	// CopyDir is the folder that is or holds Path if that is a copy, and otherwise "".
	CopyDir string
	// Order lists the files in Path from the earliest to the latest, where a
	// platform gave each the student's name.
	Order []string
}

// Read lists a class's submissions in the order of their items' names, and what
// belongs to nobody. It unpacks and copies into temp, and follows no link.
func Read(class, temp string) (submissions []Submission, passedOver []string, err error) {
	var items []item
	var dir string
	if disk.IsDir(class) {
		items, dir, err = itemsInFolder(class)
	} else {
		items, dir, passedOver, err = itemsInArchive(class, filepath.Join(temp, "items"))
	}
	if err == nil && len(items) > maxItems {
		err = errors.New("it has more than 20,000 files at its top")
	}
	if err != nil {
		return nil, nil, err
	}
	students, others := group(items, classroomPrefix(filepath.Base(filepath.Join(archive.Stem(class), dir)), items))
	for i, st := range students {
		s := Submission{Student: st.name, ID: st.id}
		for _, it := range st.items {
			s.Items = append(s.Items, path.Join(dir, it.name))
		}
		s.Err = s.gather(st.items, filepath.Join(temp, strconv.Itoa(i)), !disk.IsDir(class))
		submissions = append(submissions, s)
	}
	return submissions, append(passedOver, others...), nil
}

type labelled struct {
	item
	label
}

type student struct {
	name, id string
	items    []labelled
}

// group gives each item to a student, but for those that it names as others.
func group(items []item, prefix string) (students []*student, others []string) {
	labels := readLabels(namesOf(items))
	haveBots := map[string]bool{}
	for _, it := range items {
		haveBots[Stem(it.name, it.kind.IsDir())] = haveBots[Stem(it.name, it.kind.IsDir())] || it.mayBeBot()
	}
	known := map[[2]string]*student{}
	for _, it := range items {
		if l, ok := labels[it.name]; ok {
			key := [2]string{l.student, l.id}
			if known[key] == nil {
				known[key] = &student{name: l.student, id: l.id}
				students = append(students, known[key])
			}
			known[key].items = append(known[key].items, labelled{it, l})
			continue
		}
		// ana.pdf is Ana's submission, unless ana.py is, or a platform named the students' files.
		stem := Stem(it.name, it.kind.IsDir())
		if it.isTeachers() || !it.mayBeBot() && (haveBots[stem] || 2*len(labels) > len(items)) {
			others = append(others, it.name)
			continue
		}
		students = append(students, &student{name: strings.TrimPrefix(stem, prefix), items: []labelled{{item: it}}})
	}
	return students, others
}

var (
	teachersStem      = regexp.MustCompile(`(?i)^(readme|licen[cs]e|notes|report|index|instructions|assignment|syllabus|rubric|roster|grades|requirements|makefile|dicearena)$`)
	teachersExtension = regexp.MustCompile(`(?i)\.(csv|tsv|xlsx?|ods|md|json|ya?ml|toml|log|mod|sum|work|(db|sqlite3?)(-\w+)?)$`)
	sharedCode        = regexp.MustCompile(`(?i)^((helpers?|utils?|conftest|setup|__init__)\.(py|js)|node_modules|venv|dicearena(\.exe)?)$`)
)

// isTeachers matches what lies beside the submissions in a teacher's folder.
func (it item) isTeachers() bool {
	return sharedCode.MatchString(it.name) ||
		!it.kind.IsDir() && teachersExtension.MatchString(it.name) || !it.mayBeBot() && teachersStem.MatchString(Stem(it.name, false))
}

func (it item) mayBeBot() bool {
	return !it.kind.IsRegular() || it.err != nil || archive.Is(it.name) ||
		lang.Of(&snapshot.File{Name: entrypoint.WithoutTxt(it.name), Path: it.path}) != ""
}

// gather sets Path. Files that are not yet in one folder under the student's own
// names for them are copied to dir.
func (s *Submission) gather(items []labelled, dir string, unpacked bool) error {
	items = slices.DeleteFunc(items, func(it labelled) bool { return it.aside })
	if len(items) == 0 {
		return errors.New("no file was handed in, only text, a link or a receipt")
	}
	slices.SortStableFunc(items, func(a, b labelled) int {
		return cmp.Or(cmp.Compare(len(a.order), len(b.order)), strings.Compare(a.order, b.order))
	})
	for _, it := range slices.Backward(items) {
		switch {
		case it.err != nil:
			return it.err
		case it.kind&fs.ModeSymlink != 0:
			return ErrLink
		case !it.kind.IsDir() && !it.kind.IsRegular():
			return errors.New("it is neither a file nor a folder")
		case it.kind.IsDir() || it.student == "" && !unpacked:
			s.Path = it.path // a folder beside files is one of them, unpacked
			if unpacked {
				s.CopyDir = it.path
			}
			return nil
		}
	}
	s.Path = dir
	s.CopyDir = dir
	if err := s.copyFiles(items); err != nil {
		return err
	}
	if names := slices.Compact(slices.Clone(s.Order)); len(names) == 1 {
		s.Path = filepath.Join(dir, names[0])
	}
	return nil
}

func (s *Submission) copyFiles(items []labelled) error {
	if err := os.MkdirAll(s.Path, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(s.Path)
	if err != nil {
		return err
	}
	defer root.Close()
	room := int64(snapshot.MaxBytes)
	for _, it := range items {
		name := FileName(cmp.Or(it.file, it.name))
		info, err := os.Lstat(it.path)
		if err == nil {
			room -= info.Size()
			if room < 0 {
				return snapshot.ErrTooLarge
			}
			err = copyFile(root, name, it.path, info.Mode())
		}
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", name, disk.Cause(err))
		}
		s.Order = append(s.Order, name)
	}
	return nil
}

func copyFile(root *os.Root, name, from string, mode fs.FileMode) error {
	f, err := live.Open(from)
	if err != nil {
		return err
	}
	defer f.Close()
	return disk.Create(root, name, mode, f)
}
