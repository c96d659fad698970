package sdkcopy

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// A Tree is source that the program carries. Callers must not change it.
type Tree struct {
	// Files are by their slash-separated paths.
	Files map[string][]byte
	// Hash identifies the content.
	Hash string
}

func newTree(files map[string][]byte) Tree {
	h := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(h, "%q %d\n%s", name, len(files[name]), files[name])
	}
	return Tree{Files: files, Hash: hex.EncodeToString(h.Sum(nil))}
}

// Write puts the files in a folder.
func (t Tree) Write(dir string) error {
	for name, data := range t.Files {
		target := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(target, data, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// IsIn reports whether a folder has each of the files, at its size.
func (t Tree) IsIn(dir string) bool {
	for name, data := range t.Files {
		info, err := os.Stat(filepath.Join(dir, filepath.FromSlash(name)))
		if err != nil || info.Size() != int64(len(data)) {
			return false
		}
	}
	return true
}

func readAll(source fs.FS) map[string][]byte {
	files := map[string][]byte{}
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		files[name], err = fs.ReadFile(source, name)
		return err
	})
	must(err)
	return files
}

// must stops at a fault in the embedded files, which only a bad release has.
func must(err error) {
	if err != nil {
		panic(fmt.Errorf("the SDK source in this program is damaged: %w", err))
	}
}
