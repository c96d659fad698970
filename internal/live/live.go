// Package live knows the SQLite databases that this process has open, so that
// other code can keep away from their files.
//
// A process that closes any descriptor of a file loses all its POSIX locks on
// that file, SQLite's too. Another program then takes the database for unused and
// removes its log, which corrupts it. So a file that a user names is read with [Open].
package live

import (
	"errors"
	"io/fs"
	"os"
	"sync"
)

// ErrDatabase is the cause of a refusal by [Open].
var ErrDatabase = errors.New("it is part of the arena's open database")

type database struct {
	path string
	// kept are descriptors of its files, which stay open for as long as it does.
	kept []*os.File
}

// The locks belong to the process, and so does this list.
var (
	mu        sync.Mutex
	databases = map[*database]bool{}
)

// Add lists a database. Call it before SQLite opens the file, and remove after
// SQLite has closed it.
func Add(path string) (remove func()) {
	d := &database{path: path}
	mu.Lock()
	defer mu.Unlock()
	databases[d] = true
	return func() {
		mu.Lock()
		defer mu.Unlock()
		delete(databases, d)
		for _, f := range d.kept {
			_ = closeOrKeep(f) // another connection may have the same file
		}
		d.kept = nil
	}
}

// Paths lists the open databases. The name of a side file begins with its database's.
func Paths() (paths []string) {
	mu.Lock()
	defer mu.Unlock()
	for d := range databases {
		paths = append(paths, d.path)
	}
	return paths
}

// Has reports whether a file, by whatever name or link it was reached, is an
// open database or one of its side files.
func Has(info fs.FileInfo) bool {
	mu.Lock()
	defer mu.Unlock()
	return owner(info) != nil
}

func owner(info fs.FileInfo) *database {
	for d := range databases {
		for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
			if own, err := os.Stat(d.path + suffix); err == nil && os.SameFile(own, info) {
				return d
			}
		}
	}
	return nil
}

// A File is a file that is open for reading.
type File struct{ *os.File }

// Open opens any file but those of an open database.
func Open(path string) (File, error) {
	if info, err := os.Stat(path); err == nil && Has(info) {
		return File{}, &fs.PathError{Op: "open", Path: path, Err: ErrDatabase}
	}
	f, err := os.Open(path)
	return File{f}, err
}

// Close puts off closing a file that has become an open database since [Open]
// looked at it.
func (f File) Close() error {
	mu.Lock()
	defer mu.Unlock()
	return closeOrKeep(f.File)
}

func closeOrKeep(f *os.File) error {
	if info, err := f.Stat(); err == nil {
		if d := owner(info); d != nil {
			d.kept = append(d.kept, f)
			return nil
		}
	}
	return f.Close()
}
