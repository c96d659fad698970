// Package sdkcopy turns the source that the program carries into a small Go
// module of its own, and points other modules at it. It also gives the Python package.
//
// The copy requires only what the SDK imports, so a bot's author never
// downloads the arena's database drivers.
package sdkcopy

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dicearena/dicearena"
)

// Module is the path of the arena's module, and so of the copy.
const Module = "github.com/dicearena/dicearena"

// Files returns the copy's files by their slash-separated paths.
// The caller must not change them.
func Files() map[string][]byte { return files() }

var files = sync.OnceValue(func() map[string][]byte {
	all := read(dicearena.Source())
	maps.DeleteFunc(all, func(name string, _ []byte) bool {
		return strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, pythonDir+"/")
	})
	all["go.mod"] = trimmedGoMod()
	all["go.sum"] = trimmedGoSum()
	return all
})

func read(source fs.FS) map[string][]byte {
	all := map[string][]byte{}
	must(fs.WalkDir(source, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		all[name], err = fs.ReadFile(source, name)
		return err
	}))
	return all
}

// Hash identifies the copy's content.
func Hash() string { return hash() }

var hash = sync.OnceValue(func() string { return hashOf(Files()) })

func hashOf(files map[string][]byte) string {
	h := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(h, "%q %d\n%s", name, len(files[name]), files[name])
	}
	return hex.EncodeToString(h.Sum(nil))
}

// Has reports whether the copy holds the package with this import path.
func Has(importPath string) bool {
	dir, ok := strings.CutPrefix(importPath, Module+"/")
	if !ok {
		return false
	}
	for name := range Files() {
		if path.Dir(name) == dir {
			return true
		}
	}
	return false
}

// Write puts the copy in a folder.
func Write(dir string) error { return write(dir, Files()) }

func write(dir string, files map[string][]byte) error {
	for name, data := range files {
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

// must stops at a fault in the embedded files, which only a bad release has.
func must(err error) {
	if err != nil {
		panic(fmt.Errorf("the SDK source in this program is damaged: %w", err))
	}
}
