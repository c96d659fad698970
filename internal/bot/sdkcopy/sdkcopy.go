// Package sdkcopy turns the source that the program carries into a small Go
// module of its own, and points other modules at it. It also gives the Python package.
//
// The copy requires only what the SDK imports, so a bot's author never
// downloads the arena's database drivers.
package sdkcopy

import (
	"maps"
	"path"
	"strings"
	"sync"

	"golang.org/x/mod/module"

	"github.com/dicearena/dicearena"
)

// Module is the path of the arena's module, and so of the copy.
const Module = "github.com/dicearena/dicearena"

// SDK returns the copy.
func SDK() Tree { return sdk() }

var sdk = sync.OnceValue(func() Tree {
	files := readAll(dicearena.Source())
	maps.DeleteFunc(files, func(name string, _ []byte) bool {
		return strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, pythonDir+"/")
	})
	files["go.mod"] = trimmedGoMod()
	files["go.sum"] = trimmedGoSum()
	return newTree(files)
})

// Has reports whether the copy holds the package with this import path.
func Has(importPath string) bool {
	dir, ok := strings.CutPrefix(importPath, Module+"/")
	if !ok {
		return false
	}
	for name := range SDK().Files {
		if path.Dir(name) == dir {
			return true
		}
	}
	return false
}

// InModuleCache lists the files and folders of Go's module cache that a build with
// the copy may read, by slash-separated paths within that cache.
func InModuleCache() (paths []string) {
	for line := range strings.Lines(string(SDK().Files["go.sum"])) {
		fields := strings.Fields(line)
		name, err := module.EscapePath(fields[0])
		must(err)
		version, onlyGoMod := strings.CutSuffix(fields[1], "/go.mod")
		version, err = module.EscapeVersion(version)
		must(err)
		download := "cache/download/" + name + "/@v/" + version
		if onlyGoMod {
			paths = append(paths, download+".mod")
		} else {
			paths = append(paths, name+"@"+version, download+".ziphash", download+".info")
		}
	}
	return paths
}
