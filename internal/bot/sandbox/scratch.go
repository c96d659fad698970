package sandbox

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// longestTempDir leaves room for the scratch folder's name and a socket's in the 104 bytes of
// a unix socket's address.
const longestTempDir = 50

const scratchPrefix = "dicearena-"

func makeScratch() (string, error) {
	parents := []string{os.TempDir()}
	if runtime.GOOS != "windows" {
		parents = append(parents, "/tmp", "/var/tmp", "/dev/shm")
		if len(parents[0]) > longestTempDir || !filepath.IsAbs(parents[0]) {
			parents = parents[1:]
		}
	}
	var failures []error
	for _, parent := range parents {
		// The cleaner hears first, so that no moment is too early for the arena to die.
		dir := filepath.Join(parent, scratchPrefix+rand.Text()[:12])
		if err := cleaner.add(leftover{Folder: dir}); err != nil {
			return "", err
		}
		err := os.Mkdir(dir, 0o700)
		if err == nil {
			return dir, nil
		}
		cleaner.remove(leftover{Folder: dir})
		failures = append(failures, err)
	}
	return "", errors.Join(failures...)
}

// dropScratch removes a scratch folder. One that resists stays on the cleaner's list.
func dropScratch(dir string) {
	if removeTree(dir) == nil {
		cleaner.remove(leftover{Folder: dir})
	}
}

// removeTree is os.RemoveAll for a tree that may hold folders without permissions.
func removeTree(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	// What the walk cannot open up, the second removal reports.
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}

// leftover is a thing for the cleaner to clear away: a process group or a folder.
type leftover struct {
	Group  int
	Folder string
}
