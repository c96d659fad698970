package intake

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/intake/archive"
	"github.com/dicearena/dicearena/internal/intake/class"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/usage"
)

// This file makes an entrant of each student in a class.

// A student is an entrant that has yet to be named.
type student struct {
	draft
	name, id string
}

// addClasses adds an entrant for each student.
func (f Finder) addClasses(entrants []draft, classes []string) ([]draft, error) {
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
		more, err := f.readClass(typed, path, len(entrants)+len(students), nil)
		if err != nil {
			return nil, err
		}
		students = append(students, more...)
	}
	nameStudents(students, entrants)
	for _, s := range students {
		if s.Snapshot != nil {
			s.Arg = manifest.Argument(s.Name, s.Version, s.Origin())
		}
		entrants = append(entrants, s.draft)
	}
	return entrants, nil
}

// readClass reads the class at an absolute path. Others is the number of entrants so far,
// and former is that of [reader].
func (f Finder) readClass(typed, path string, others int, former *lang.Layout) (students []student, err error) {
	info, err := os.Stat(path)
	switch {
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
		d, err := loadSubmission(c, s, path, former)
		if err != nil {
			return nil, err
		}
		students = append(students, student{d, s.Student, s.ID})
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

func handedIn(items []string) draft {
	for i, item := range items {
		items[i] = strings.ToValidUTF8(item, "\ufffd")
	}
	record := manifest.Record{Items: items, IsEntry: true}
	return draft{Manifest: manifest.Manifest{Record: record, Shown: record.Shown()}}
}

func loadSubmission(c *cache.Cache, s class.Submission, classPath string, former *lang.Layout) (draft, error) {
	d := handedIn(s.Items)
	if s.Err != nil {
		return d.failed(s.Err)
	}
	r := &reader{cache: c, handedIn: true, isEntry: true, former: former, order: s.Order, copyDir: s.CopyDir}
	defer r.close()
	if s.CopyDir == "" {
		d.path = s.Path
		d.Record.Source = s.Path
	} else {
		d.Record.Class = classPath
	}
	return d.loadFrom(r, s.Path)
}

// reloadFromClass finds an entrant's items in its class again. That also brings
// its classmates back into the cache.
func (d draft) reloadFromClass() (draft, error) {
	students, err := Finder{}.readClass(d.Record.Class, d.Record.Class, 0, d.former)
	d.Version = ""
	for _, s := range students {
		if slices.Equal(s.Record.Items, d.Record.Items) {
			s.Name = d.Name
			d = s.draft
		} else {
			s.Release()
		}
	}
	return d, err
}

// nameStudents gives each student a name that is allowed, and that nobody else has.
// Namesakes get their platform's numbers, which stay the same from one download to the next.
func nameStudents(students []student, others []draft) {
	taken := nameSet{}
	wanted := map[string]int{}
	for _, d := range others {
		taken.add(d.Name)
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
		s.warn("this is %s, renamed because the name %.80q %s", s.Shown, tidy(s.name), why)
	}
}

// tidy changes in a name what is not worth a warning.
func tidy(name string) string { return withoutReserved(strings.Join(strings.Fields(name), " ")) }
