//go:build unix

package store

import (
	"path/filepath"

	"golang.org/x/sys/unix"
)

// canWrite does not open the file, since closing it would drop this process's SQLite locks.
func canWrite(path string) bool {
	return unix.Access(path, unix.W_OK) == nil && unix.Access(filepath.Dir(path), unix.W_OK) == nil
}
