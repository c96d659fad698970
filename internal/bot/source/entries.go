package source

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/archive"
	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/class"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/usage"
)

// This file makes entrants of what students hand in.

// A student is an entrant that has yet to be named.
type student struct {
	Entrant
	name, id string
}

// addClasses adds an entrant for each student.
func (f Finder) addClasses(entrants []Entrant, classes []string) ([]Entrant, error) {
	var students []student
	seen := map[string]bool{}
	for _, typed := range classes {
		path, err := filepath.Abs(expandHome(typed))
		if err != nil {
			return nil, err
		}
		if seen[path] {
			return nil, usage.Errorf("--entries %q is given twice", typed)
		}
		seen[path] = true
		more, err := f.readClass(typed, path, len(entrants)+len(students))
		if err != nil {
			return nil, err
		}
		students = append(students, more...)
	}
	nameStudents(students, entrants)
	for _, s := range students {
		if s.snap != nil {
			s.Arg = Argument(s.Name, s.Version, s.Origin())
		}
		entrants = append(entrants, s.Entrant)
	}
	return entrants, nil
}

// readClass reads the class at an absolute path. Others is the number of entrants so far.
func (f Finder) readClass(typed, path string, others int) (students []student, err error) {
	switch info, err := os.Stat(path); {
	case typed == "":
		return nil, usage.Errorf("--entries is empty; give the folder or archive that holds the class")
	case err != nil:
		return nil, usage.Errorf("--entries %q: %v", typed, disk.Cause(err))
	case !info.IsDir() && (!info.Mode().IsRegular() || !archive.Is(path)):
		return nil, usage.Errorf("--entries takes a folder, a .zip or a .tar.gz that holds a class, and %q is none of those", typed)
	}
	c, err := cache.Open()
	if err != nil {
		return nil, err
	}
	temp, err := c.TempDir()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(temp)
	submissions, passedOver, err := class.Read(path, temp)
	switch {
	case disk.IsMachineFault(err):
		return nil, fmt.Errorf("cannot unpack %q: %w", typed, err)
	case err != nil:
		return nil, usage.Errorf("--entries %q: %v", typed, err)
	case len(submissions) == 0 && len(passedOver) > 0:
		return nil, usage.Errorf("--entries %q holds no submission, only %s", typed, someOf(passedOver))
	case len(submissions) == 0:
		return nil, usage.Errorf("--entries %q holds no submission", typed)
	case others+len(submissions) > maxBots:
		return nil, tooMany(others + len(submissions))
	case len(passedOver) > 0 && f.Notice != nil:
		f.Notice(fmt.Sprintf("%s: taken for nobody's submission: %s", typed, someOf(passedOver)))
	}
	for _, s := range submissions {
		e, err := loadSubmission(c, s, path)
		if err != nil {
			return nil, err
		}
		students = append(students, student{e, s.Student, s.ID})
	}
	return students, nil
}

func someOf(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %s more", strings.Join(names[:most], ", "), text.Count(len(names)-most))
	}
	return text.Series(names, "and")
}

func shownItems(items []string) string {
	if len(items) > 1 {
		return fmt.Sprintf("%s and %d more", items[0], len(items)-1)
	}
	return items[0]
}

func handedIn(items []string) Entrant {
	for i, item := range items {
		items[i] = strings.ToValidUTF8(item, "\ufffd")
	}
	return Entrant{shown: shownItems(items), origin: origin{Items: items}}
}

func loadSubmission(c *cache.Cache, s class.Submission, classPath string) (Entrant, error) {
	e := handedIn(s.Items)
	if s.Err != nil {
		return e.failed(s.Err)
	}
	r := &reader{cache: c, handedIn: true, order: s.Order, copyDir: s.CopyDir}
	defer r.close()
	if s.CopyDir == "" {
		e.path = s.Path
		e.origin.Source = s.Path
	} else {
		e.origin.Class = classPath
	}
	return e.loadFrom(r, s.Path)
}

// reloadFromClass finds an entrant's items in its class again. That also brings
// its classmates back into the cache.
func (e Entrant) reloadFromClass() (Entrant, error) {
	students, err := Finder{}.readClass(e.origin.Class, e.origin.Class, 0)
	e.Version = ""
	for _, s := range students {
		if slices.Equal(s.origin.Items, e.origin.Items) {
			s.Name = e.Name
			e = s.Entrant
		} else {
			s.Release()
		}
	}
	return e, err
}

// nameStudents gives each student a name that is allowed, and that nobody else has.
// Namesakes get their platform's numbers, which stay the same from one download to the next.
func nameStudents(students []student, others []Entrant) {
	taken := nameSet{}
	wanted := map[string]int{}
	for _, e := range others {
		taken.add(e.Name)
	}
	for i, s := range students {
		students[i].Name = FitName(s.name)
		wanted[visible(students[i].Name)]++
	}
	// Those whose names need no change choose first, so that nobody is displaced by an invented name.
	var later []*student
	for i := range students {
		s := &students[i]
		if s.Name == tidy(s.name) && taken.like(s.Name) == "" && (s.id == "" || wanted[visible(s.Name)] == 1) {
			taken.add(s.Name)
		} else {
			later = append(later, s)
		}
	}
	for _, s := range later {
		base := s.Name
		why := nameProblem(tidy(s.name))
		if why == "" {
			why = "is another entrant's too"
		}
		if s.id != "" && (wanted[visible(base)] > 1 || taken.like(base) != "") {
			s.Name = FitName(withSuffix(base, s.id[max(0, len(s.id)-20):]))
		}
		for n := 2; taken.like(s.Name) != ""; n++ {
			s.Name = FitName(withSuffix(base, strconv.Itoa(n)))
		}
		taken.add(s.Name)
		s.warn("this is %s, renamed because the name %.80q %s", s.shown, tidy(s.name), why)
	}
}

// tidy changes in a name what is not worth a warning.
func tidy(name string) string { return withoutReserved(strings.Join(strings.Fields(name), " ")) }

// Upload makes an entrant of one file or archive that a stranger sent. The error is
// that of reading content, or this machine's. What is no bot has an [Entrant.Problem].
func Upload(name, filename string, content io.Reader) (Entrant, error) {
	filename = class.FileName(filename)
	e := handedIn([]string{filename})
	e.Name = name
	r, err := e.newReader()
	if err != nil {
		return Entrant{}, err
	}
	defer r.close()
	if err := r.startCopy(); err != nil {
		return Entrant{}, err
	}
	path := filepath.Join(r.copyDir, filename)
	f, err := os.Create(path)
	if err != nil {
		return e.failed(fmt.Errorf("no file can have that name: %w", disk.Cause(err)))
	}
	size, err := io.Copy(f, io.LimitReader(content, snapshot.MaxBytes+1))
	err = errors.Join(err, f.Close())
	if err != nil {
		return Entrant{}, err
	}
	if size > snapshot.MaxBytes {
		return e.failed(snapshot.ErrTooLarge)
	}
	return e.loadFrom(r, path)
}
