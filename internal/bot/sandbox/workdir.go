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
	if spec.Dir == "" || spec.isBuild() || runtime.GOOS == "windows" { // Windows may refuse links
		return cmp.Or(spec.Dir, scratch), nil
	}
	// Node reads the nearest package.json above a script, and fails at one that it may not read.
	if err := os.WriteFile(filepath.Join(scratch, "package.json"), []byte("{}"), 0o644); err != nil {
		return "", err
	}
	dir := filepath.Join(scratch, "bot")
	return dir, copyOrLink(spec.Dir, dir)
}

// copyOrLink copies a tree as far as the limits allow, upper folders and small files first, and
// links to the rest.
func copyOrLink(from, to string) error {
	bytesLeft := int64(maxCopiedBytes)
	entriesLeft := maxCopiedEntries
	for dirs := []string{"."}; len(dirs) > 0; dirs = dirs[1:] {
		source := filepath.Join(from, dirs[0])
		target := filepath.Join(to, dirs[0])
		infos, err := describeEntries(source, entriesLeft+1)
		if err != nil {
			return err
		}
		if len(infos) > entriesLeft || filepath.Base(dirs[0]) == "node_modules" {
			if err := os.Symlink(source, target); err != nil {
				return err
			}
			continue
		}
		entriesLeft -= len(infos)
		if err := os.Mkdir(target, 0o755); err != nil {
			return err
		}
		slices.SortFunc(infos, func(a, b fs.FileInfo) int { return cmp.Compare(a.Size(), b.Size()) })
		for _, info := range infos {
			source := filepath.Join(source, info.Name())
			target := filepath.Join(target, info.Name())
			switch mode := info.Mode(); {
			case mode.IsDir():
				dirs = append(dirs, filepath.Join(dirs[0], info.Name()))
			case mode.IsRegular() && info.Size() <= bytesLeft && (mode&0o111 == 0 || info.Size() <= maxCopiedProgram):
				bytesLeft -= info.Size()
				err = copyFile(source, target, mode|0o200)
			default:
				err = os.Symlink(source, target)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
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
