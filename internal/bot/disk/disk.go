// Package disk asks about paths that come from a bot, and so may be missing, or
// lead to a pipe or a device. What cannot be read counts as absent.
package disk

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"syscall"

	"github.com/dicearena/dicearena/internal/live"
)

// Head returns up to n bytes of a file, and nothing of a pipe, a device or an open database.
func Head(path string, n int64) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f, err := live.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, n))
	return data
}

// Cause strips the operation and path from an error of package os.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Exists reports whether anything has this path, even a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsDir reports whether a path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Within reports whether path is dir or lies under it.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

var clutter = regexp.MustCompile(`^(\..*|.*~|#.*#|.*\.py[co]|__pycache__|__MACOSX|Thumbs\.db|desktop\.ini|.*:Zone\.Identifier)$`)

// IsClutter matches hidden files, and what editors and interpreters leave behind.
func IsClutter(base string) bool { return clutter.MatchString(base) }

// Create writes a file and the folders above it. Of mode it keeps only whether
// the file is executable.
func Create(root *os.Root, name string, mode fs.FileMode, content io.Reader) error {
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	f, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o644|mode&0o111)
	if err != nil {
		return err
	}
	_, err = io.Copy(struct{ io.Writer }{f}, content) // so that an error of reading is not reported as the file's
	return cmp.Or(err, f.Close())
}

// IsMachineFault reports whether an error comes from this machine's disk or
// limits, whatever the file.
func IsMachineFault(err error) bool {
	errno, _ := errors.AsType[syscall.Errno](err)
	switch errno {
	case syscall.ENOSPC, syscall.EDQUOT, syscall.EROFS, syscall.EIO, syscall.EMFILE, syscall.ENFILE:
		return true
	}
	return false
}

// RealPath resolves links, where they lead anywhere.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// RealPaths makes some paths absolute and resolves their links, and leaves out those that do not exist.
func RealPaths(paths ...string) (resolved []string) {
	for _, path := range paths {
		target, err := filepath.Abs(path)
		if err == nil {
			target, err = filepath.EvalSymlinks(target)
		}
		if path != "" && err == nil {
			resolved = append(resolved, target)
		}
	}
	return resolved
}
