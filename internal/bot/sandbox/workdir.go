package sandbox

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
)

// The most that is copied of a program's folder at each start.
const (
	maxCopiedBytes   = 16 << 20
	maxCopiedEntries = 512
	// A larger executable file is machine code, which no bot writes to.
	maxCopiedProgram = 256 << 10
)

// workingDir returns the folder in which a program starts. See [Spec.Dir].
func workingDir(spec Spec, scratch string) (string, error) {
	if spec.Dir == "" || spec.isBuild() {
		return cmp.Or(spec.Dir, scratch), nil
	}
	// Node reads the nearest package.json above a script, and fails at one that it may not read.
	if err := os.WriteFile(filepath.Join(scratch, "package.json"), []byte("{}"), 0o644); err != nil {
		return "", err
	}
	dir := filepath.Join(scratch, "bot")
	if runtime.GOOS == "windows" { // where few users may make links
		return dir, os.CopyFS(dir, os.DirFS(spec.Dir))
	}
	return dir, copyOrLink(spec.Dir, dir)
}

// copyOrLink copies a tree as far as the limits allow, upper folders and small files first, and
// links to the rest.
func copyOrLink(from, to string) error {
	c := copier{bytesLeft: maxCopiedBytes, entriesLeft: maxCopiedEntries, noExec: noExec(filepath.Dir(to))}
	for dirs := []string{"."}; len(dirs) > 0; dirs = dirs[1:] {
		inner, err := c.copyFolder(filepath.Join(from, dirs[0]), filepath.Join(to, dirs[0]))
		if err != nil {
			return err
		}
		for _, name := range inner {
			dirs = append(dirs, filepath.Join(dirs[0], name))
		}
	}
	return nil
}

type copier struct {
	bytesLeft   int64
	entriesLeft int
	noExec      bool // no copy could be executed
}

// copyFolder copies or links the files of one folder, and names the folders in it that are still to do.
func (c *copier) copyFolder(from, to string) (inner []string, err error) {
	infos, err := describeEntries(from, c.entriesLeft+1)
	if err != nil {
		return nil, err
	}
	if len(infos) > c.entriesLeft || filepath.Base(to) == "node_modules" {
		return nil, os.Symlink(from, to)
	}
	c.entriesLeft -= len(infos)
	if err := os.Mkdir(to, 0o755); err != nil {
		return nil, err
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return cmp.Compare(a.Size(), b.Size()) })
	for _, info := range infos {
		source := filepath.Join(from, info.Name())
		target := filepath.Join(to, info.Name())
		switch {
		case info.IsDir():
			inner = append(inner, info.Name())
		case c.copies(source, info):
			c.bytesLeft -= info.Size()
			err = copyFile(source, target, info.Mode()|0o200)
		default:
			err = os.Symlink(source, target)
		}
		if err != nil {
			return nil, err
		}
	}
	return inner, nil
}

// copies reports whether a file is copied, and not linked.
func (c *copier) copies(path string, info fs.FileInfo) bool {
	executable := info.Mode()&0o111 != 0
	switch {
	case !info.Mode().IsRegular(), info.Size() > c.bytesLeft:
		return false
	case executable && info.Size() > maxCopiedProgram:
		return false
	case c.noExec:
		script := executable && startsWith(path, "#!")
		return !script && !startsWith(path, elfMagic)
	}
	return true
}

// elfMagic begins every compiled program and library on Linux.
const elfMagic = "\x7fELF"

func startsWith(path, start string) bool {
	// A bot may have swapped the file for a named pipe, and opening that would block.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, len(start))
	_, err = file.ReadAt(head, 0)
	return err == nil && string(head) == start
}

func copyFile(source, target string, mode fs.FileMode) error {
	data, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	if mode&0o111 != 0 {
		// A child that inherited a program open for writing would keep it from being executed.
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
	}
	return os.WriteFile(target, data, mode)
}

// describeEntries describes up to n entries of a folder.
func describeEntries(dir string, n int) ([]fs.FileInfo, error) {
	file, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	infos, err := file.Readdir(n)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	return infos, err
}
