package sdkcopy

import (
	"io/fs"
	"path/filepath"
	"sync"

	"github.com/dicearena/dicearena"
	"github.com/dicearena/dicearena/internal/bot/disk"
)

// pythonDir is the folder of the carried source that holds the Python package.
const pythonDir = "python"

// Python returns the Python package, whose paths start with its folder.
func Python() Tree { return python() }

var python = sync.OnceValue(func() Tree {
	source, err := fs.Sub(dicearena.Source(), pythonDir)
	must(err)
	return newTree(readAll(source))
})

// IsPythonPackage reports whether a folder is a copy of the Python package of any
// release, or the record that pip installs beside one.
func IsPythonPackage(dir string) bool {
	name := filepath.Base(dir)
	if name == "dicearena" {
		return disk.Exists(filepath.Join(dir, "_packed.py")) && disk.Exists(filepath.Join(dir, "_serve.py"))
	}
	isRecord, _ := filepath.Match("dicearena-*.dist-info", name)
	return isRecord
}
