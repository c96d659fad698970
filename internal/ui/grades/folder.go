package grades

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/dicearena/dicearena/internal/contest"
)

const (
	// markerFile shows that a folder is a report, which a later one may replace. It has the hashes of the report's files.
	markerFile = ".dicearena-report"
	// lockFile is held while a report is written, so a draft that the holder finds has been abandoned.
	lockFile    = ".dicearena-report.lock"
	draftFolder = ".dicearena-draft"
	// editedFolder, with a number, takes the files of an earlier report that somebody has changed or added.
	editedFolder = "edited"
)

// written are the names in a folder that a report replaces.
var written = [...]string{
	SheetFile, GradebookFile, IndexFile, HandoutFile, FeedbackFolder, RepeatFile,
	contest.EntriesFolder, contest.OthersFolder,
}

// Check refuses a folder in which a report would replace anything but an earlier report.
func Check(dir string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file; name a folder for the report", dir)
	}
	if _, err := os.Stat(filepath.Join(dir, markerFile)); err == nil {
		return nil
	}
	for _, name := range written {
		_, err := os.Lstat(filepath.Join(dir, name))
		if err == nil {
			return fmt.Errorf("%s already has %s, which is not part of an earlier report; name another folder", dir, name)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// replace has fill write a draft, and puts that in the place of the report in dir.
// It gives the folder to which it moved the files that had been edited, or "".
func replace(ctx context.Context, dir string, fill func(draft string) error) (edited string, err error) {
	if err := Check(dir); err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, lockFile))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", err
	}
	defer lock.Close()
	draft := filepath.Join(dir, draftFolder)
	if err := os.RemoveAll(draft); err != nil {
		return "", err
	}
	if err := os.Mkdir(draft, 0o700); err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	if err := fill(draft); err != nil {
		return "", err
	}
	edited, err = keepEdited(dir)
	if err != nil {
		return "", err
	}
	return edited, publish(draft, dir)
}

// publish moves a draft's files into dir. Wherever it is killed, the marker describes those that are there.
func publish(draft, dir string) error {
	hashes, err := hashReport(draft)
	if err != nil {
		return err
	}
	for _, name := range written {
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	marker := strings.Join(slices.Sorted(maps.Values(hashes)), "\n")
	if err := os.WriteFile(filepath.Join(dir, markerFile), []byte(marker), 0o644); err != nil {
		return err
	}
	for _, name := range written {
		err := os.Rename(filepath.Join(draft, name), filepath.Join(dir, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// keepEdited moves aside each file of a report that is not as it was written. It gives their folder, or "".
func keepEdited(dir string) (folder string, err error) {
	marker, err := os.ReadFile(filepath.Join(dir, markerFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	ours := map[string]bool{}
	for hash := range strings.FieldsSeq(string(marker)) {
		ours[hash] = true
	}
	hashes, err := hashReport(dir)
	if err != nil {
		return "", err
	}
	maps.DeleteFunc(hashes, func(_, hash string) bool { return ours[hash] })
	if len(hashes) == 0 {
		return "", nil
	}
	folder, err = newEditedFolder(dir)
	if err != nil {
		return "", err
	}
	for name := range hashes {
		to := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
			return "", err
		}
		if err := os.Rename(filepath.Join(dir, name), to); err != nil {
			return "", err
		}
	}
	return folder, nil
}

func newEditedFolder(dir string) (string, error) {
	for n := 1; ; n++ {
		folder := filepath.Join(dir, fmt.Sprintf("%s-%d", editedFolder, n))
		err := os.Mkdir(folder, 0o755)
		if !errors.Is(err, fs.ErrExist) {
			return folder, err
		}
	}
}

// hashReport gives the hash of each file of the report in a folder, by its path from there.
func hashReport(dir string) (map[string]string, error) {
	hashes := map[string]string{}
	visit := func(path string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil || entry.IsDir() {
			return err
		}
		name, err := filepath.Rel(dir, path)
		if err != nil {
			return err
		}
		if !entry.Type().IsRegular() {
			hashes[name] = "" // a report writes none of these
			return nil
		}
		hashes[name], err = hashFile(path)
		return err
	}
	for _, name := range written {
		if err := filepath.WalkDir(filepath.Join(dir, name), visit); err != nil {
			return nil, err
		}
	}
	return hashes, nil
}

func hashFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}
