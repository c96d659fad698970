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

// PythonFiles returns the files of the Python package, by slash-separated paths
// that start with its folder. The caller must not change them.
func PythonFiles() map[string][]byte { return pythonFiles() }

var pythonFiles = sync.OnceValue(func() map[string][]byte {
	source, err := fs.Sub(dicearena.Source(), pythonDir)
	must(err)
	return read(source)
})

// PythonHash identifies the Python package's content.
func PythonHash() string { return hashOf(PythonFiles()) }

// WritePython puts the Python package in a folder, from which it can then be imported.
func WritePython(dir string) error { return write(dir, PythonFiles()) }

// IsPythonPackage reports whether a folder is a copy of the Python package of any
// release, or the record that pip installs beside one.
func IsPythonPackage(dir string) bool {
	name := filepath.Base(dir)
	record, _ := filepath.Match("dicearena-*.dist-info", name)
	return record || name == "dicearena" && disk.Exists(filepath.Join(dir, "_packed.py")) && disk.Exists(filepath.Join(dir, "_serve.py"))
}
