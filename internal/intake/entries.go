package intake

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/intake/archive"
	"github.com/dicearena/dicearena/internal/intake/download"
	"github.com/dicearena/dicearena/internal/student"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/usage"
)

// This file makes an entrant of each submission in a class.

// addClasses adds an entrant for each submission.
func (f Finder) addClasses(entrants []draft, classes []string) ([]draft, error) {
	var submitted []draft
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
		more, err := f.readClass(typed, path, len(entrants)+len(submitted), nil)
		if err != nil {
			return nil, err
		}
		submitted = append(submitted, more...)
	}
	nameSubmissions(submitted, entrants)
	return append(entrants, submitted...), nil
}

// readClass reads the class at an absolute path. Others is the number of entrants so far,
// and former is that of [reader].
func (f Finder) readClass(typed, path string, others int, former *lang.Layout) (submitted []draft, err error) {
	info, err := os.Stat(path)
	isReadable := archive.Is(path) || download.IsList(path)
	switch {
	case typed == "":
		return nil, usage.Errorf("--entries is empty; give the folder or archive that holds the class")
	case err != nil:
		return nil, usage.Errorf("--entries %q: %v", typed, disk.Cause(err))
	case !info.IsDir() && (!info.Mode().IsRegular() || !isReadable):
		return nil, usage.Errorf("--entries takes a folder, a .zip or a .tar.gz that holds a class, or a .csv that lists one, and %q is none of those", typed)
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
	class, err := download.Read(path, temp)
	count := len(class.Submissions)
	switch {
	case disk.IsMachineFault(err):
		return nil, fmt.Errorf("cannot unpack %q: %w", typed, err)
	case err != nil:
		return nil, usage.Errorf("--entries %q: %v", typed, err)
	case count == 0 && len(class.Nobodys) > 0:
		return nil, usage.Errorf("--entries %q holds no submission, only %s", typed, download.SomeOf(class.Nobodys))
	case count == 0:
		return nil, usage.Errorf("--entries %q holds no submission", typed)
	case others+count > maxBots:
		return nil, tooMany(others + count)
	}
	f.tellOf(typed, class)
	for _, s := range class.Submissions {
		d, err := loadSubmission(c, s, path, former)
		if err == nil {
			err = f.keepRejected(&d, s.Items...)
		}
		if err != nil {
			return nil, err
		}
		submitted = append(submitted, d)
	}
	if !slices.ContainsFunc(submitted, func(d draft) bool { return !d.isDownload }) {
		return nil, usage.Errorf("--entries %q holds %s, and %v", typed, submitted[0].Shown, errDownload)
	}
	return submitted, nil
}

func (f Finder) tellOf(typed string, class download.Download) {
	if f.Notice == nil {
		return
	}
	f.Notice(fmt.Sprintf("%s: read as %s, with %s", typed, class.Layout, text.Plural(len(class.Submissions), "submission")))
	for _, note := range class.Notes {
		f.Notice(about(typed, note))
	}
	if len(class.Nobodys) > 0 {
		f.Notice(fmt.Sprintf("%s: taken for nobody's submission: %s", typed, download.SomeOf(class.Nobodys)))
	}
}

// about puts a file's name before a note on it, but after the word that marks a warning.
func about(file, note string) string {
	if rest, ok := strings.CutPrefix(note, "warning: "); ok {
		return "warning: " + file + ": " + rest
	}
	return file + ": " + note
}

func handedIn(items []string) draft {
	for i, item := range items {
		items[i] = strings.ToValidUTF8(item, "\ufffd")
	}
	record := manifest.Record{Items: items, IsEntry: true}
	return draft{Manifest: manifest.Manifest{Record: record, Shown: record.Shown()}}
}

func loadSubmission(c *cache.Cache, s download.Submission, classPath string, former *lang.Layout) (draft, error) {
	var items []string
	for _, item := range s.Items {
		items = append(items, item.Name)
	}
	d := handedIn(items)
	d.By = s.By
	d.Record.Platform = s.Platform
	d.Record.Time = s.Time
	d.Record.Late = s.Late
	if s.Err != nil {
		d.Record.Warnings = s.Warnings
		return d.failed(s.Err)
	}
	r := &reader{cache: c, handedIn: true, isEntry: true, former: former, order: s.Order, main: s.Main, copyDir: s.CopyDir}
	r.warnings = s.Warnings
	r.inPlainClass = s.Platform == "" && former == nil
	defer r.close()
	if s.CopyDir == "" {
		d.path = s.Path
		d.Record.Source = s.Path
	}
	if s.CopyDir != "" || s.Main != "" {
		d.Record.Class = classPath
	}
	return d.loadFrom(r, s.Path)
}

// reloadFromClass finds an entrant's version in its class again. That also brings
// its classmates back into the cache.
func (d draft) reloadFromClass() (draft, error) {
	submitted, err := Finder{}.readClass(d.Record.Class, d.Record.Class, 0, d.former)
	found := draft{}
	for _, s := range submitted {
		sameItem := slices.Contains(d.Record.Items, s.Record.Items[0])
		if sameItem && s.Version == d.Version && found.Version == "" {
			found = s
			found.Name = d.Name
		} else {
			s.Release()
		}
	}
	return found, err
}

// nameSubmissions gives each a name that is allowed, and that nobody else has.
func nameSubmissions(submitted, others []draft) {
	var taken []string
	for _, d := range others {
		taken = append(taken, d.Name)
	}
	authors := make([]student.Entrant, len(submitted))
	for i, d := range submitted {
		authors[i] = d.By
	}
	for i, named := range NameApart(authors, taken) {
		d := &submitted[i]
		d.Name = named.Name
		if named.Why != "" {
			d.warn("this is %s, renamed because %s", d.Shown, named.Why)
		}
		if d.Snapshot != nil {
			d.Arg = manifest.Argument(d.Name, d.Version, d.Origin())
		}
	}
}
