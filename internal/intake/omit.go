package intake

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/sdkcopy"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/live"
)

// This file says what a folder's snapshot, and so its version, leaves out.

var (
	testDir  = regexp.MustCompile(`^(tests?|__tests__|testdata)$`)
	testFile = regexp.MustCompile(`^(.*_test\.(go|py)|test_.*\.py|(conftest|tests?)\.py|(.*[._-])?(test|spec)\.[cm]?js)$`)
	readme   = regexp.MustCompile(`(?i)^readme(\.(md|markdown|txt|rst|adoc|org|html|pdf))?$`)
	sideFile = regexp.MustCompile(`(-wal|-shm|-journal|[.-]lock)$`)
)

func isTestOrReadme(name string, isDir bool) bool {
	base := path.Base(name)
	switch {
	case strings.HasPrefix(name, "node_modules/") || strings.HasPrefix(name, "vendor/"):
		return false // a library may use a file of any name
	case isDir:
		return testDir.MatchString(base)
	}
	return testFile.MatchString(base) || readme.MatchString(base)
}

// isEnvironment matches a Python virtual environment, and a copy of the SDK or of the Python package.
func isEnvironment(dir string) bool {
	return disk.Exists(filepath.Join(dir, "pyvenv.cfg")) || sdkcopy.IsPythonPackage(dir) ||
		modfile.ModulePath(disk.Head(filepath.Join(dir, "go.mod"), snapshot.MaxSource)) == sdkcopy.Module
}

// isThisProgram matches the arena itself, unpacked beside a bot.
func isThisProgram(info fs.FileInfo) bool {
	if info.Size() < 1<<20 {
		return false
	}
	self, _ := os.Executable()
	selfInfo, err := os.Stat(self)
	return err == nil && os.SameFile(info, selfInfo)
}

// databases are the names of the arena's databases in one folder. They hold
// seeds, and change with every tournament.
type databases []string

func databasesIn(dir string, entries []fs.DirEntry) (found databases) {
	for _, entry := range entries {
		name := entry.Name()
		info, err := entry.Info()
		if err != nil || !info.Mode().IsRegular() || found.cover(name) {
			continue
		}
		// SQLite writes whole pages.
		if live.Has(info) || info.Size()%512 == 0 && isArenaDatabase(filepath.Join(dir, name)) {
			found = append(found, name)
		}
	}
	return found
}

// cover reports whether a file is one of the databases or belongs to one.
func (d databases) cover(name string) bool {
	return strings.HasPrefix(name, "dicearena.db") || slices.Contains(d, name) || slices.Contains(d, sideFile.ReplaceAllString(name, ""))
}

// isArenaDatabase tells the arena's database from a bot's own by its schema,
// which in a new database is still in the write-ahead log.
func isArenaDatabase(path string) bool {
	if !bytes.Equal(disk.Head(path, 16), []byte("SQLite format 3\x00")) {
		return false
	}
	start := append(disk.Head(path, 256<<10), disk.Head(path+"-wal", 256<<10)...)
	return bytes.Contains(start, []byte("tournaments")) && bytes.Contains(start, []byte("chunks"))
}
