package intake

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

const maxWarnings = 5

// A walker lists the files that belong in a snapshot. It reads little more than
// their sizes, so a folder that is too large is refused quickly.
type walker struct {
	root     string // real path; nothing outside it is listed
	cacheDir string
	// copyDir, if set, is the folder of a temporary copy. What lies around it is no part of the bot.
	copyDir string
	// withTests lists tests and READMEs too, which are no part of a bot.
	withTests bool

	files    []snapshot.File
	bytes    int64
	entries  int
	warnings []string
}

func (w *walker) add(name, source string, info fs.FileInfo) error {
	w.files = append(w.files, snapshot.File{Name: name, Size: info.Size(), Exec: info.Mode()&0o111 != 0, Path: source})
	w.bytes += info.Size()
	if w.bytes > snapshot.MaxBytes {
		return snapshot.ErrTooLarge
	}
	return nil
}

func (w *walker) warn(format string, args ...any) {
	if len(w.warnings) < maxWarnings {
		w.warnings = append(w.warnings, fmt.Sprintf(format, args...))
	}
}

// walk lists a folder under the name prefix. Parents are the folders that led
// to it, to which a link must not lead back.
func (w *walker) walk(dir, prefix string, parents ...string) error {
	if len(parents) > snapshot.MaxDepth {
		return snapshot.ErrTooLarge
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", filepath.Base(dir), disk.Cause(err))
	}
	parents = append(parents, dir)
	databases := databasesIn(dir, entries)
	for _, entry := range entries {
		name := path.Join(prefix, entry.Name())
		source := filepath.Join(dir, entry.Name())
		isOmitted := !w.withTests && isTestOrReadme(name, entry.IsDir())
		if isOmitted || disk.IsClutter(entry.Name()) || databases.cover(entry.Name()) {
			continue
		}
		w.entries++
		if w.entries > snapshot.MaxFiles {
			return snapshot.ErrTooLarge
		}
		if entry.Type()&fs.ModeSymlink != 0 {
			source = w.follow(name, source)
			if source == "" {
				continue
			}
		}
		info, err := os.Stat(source)
		switch {
		case err != nil: // removed since the folder was read
		case info.IsDir() && source != w.cacheDir && !isEnvironment(source) && !slices.Contains(parents, source):
			err = w.walk(source, name, parents...)
		case info.Mode().IsRegular() && !isThisProgram(info):
			err = w.add(name, source, info)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// follow returns where a link leads, or "" if the snapshot may not go there.
func (w *walker) follow(name, link string) string {
	target, err := filepath.EvalSymlinks(link)
	if err != nil || !disk.Within(w.root, target) || disk.Within(w.cacheDir, target) && !disk.Within(w.cacheDir, w.root) {
		w.warn("%q is left out: it is a link that leads outside the bot's folder", name)
		return ""
	}
	siblings, _ := os.ReadDir(filepath.Dir(target))
	if databasesIn(filepath.Dir(target), siblings).cover(filepath.Base(target)) {
		return ""
	}
	return target
}

// listMore is a [lang.Lister], whose files count against the same limits.
func (w *walker) listMore(root, name, path string) ([]snapshot.File, error) {
	if w.copyDir != "" && !disk.Within(w.copyDir, root) {
		return nil, nil
	}
	w.root = root
	w.files = nil
	source := w.follow(name, path)
	info, err := os.Stat(source)
	switch {
	case err != nil:
		return nil, nil
	case info.IsDir():
		err = w.walk(source, name)
	case info.Mode().IsRegular():
		err = w.add(name, source, info)
	}
	return w.files, err
}
