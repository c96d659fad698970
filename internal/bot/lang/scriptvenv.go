package lang

import (
	"context"
	"os"
	"path/filepath"
	"regexp"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// venvPart matches how a script names the Python of its own environment, or the file that activates that.
var venvPart = regexp.MustCompile(`(?:^|[^\w.-])(\.?v?env/bin/(?:python[\d.]*|activate))\b`)

// standInForVenv serves an entry whose script names a virtual environment. An entry
// comes without one, so it gets a copy of its folder where those names lead to the usual Python.
func standInForVenv(ctx context.Context, r *Request) (built, error) {
	b := unbuilt(r)
	named := venvPart.FindAllStringSubmatch(string(disk.Head(b.entryPath(), scriptHead)), -1)
	if !r.IsEntry || r.Kind != kindScript || named == nil {
		return b, nil
	}
	name := kindPython.language().interpreter.usual
	python, err := findPython(ctx, r, name)
	if err != nil {
		return built{}, lacking(r, name, err)
	}
	b.dir, err = cachedBuild(ctx, r, r.Entry, []string{python.path}, func(f buildFolder) error {
		if err := f.copyFiles(); err != nil {
			return err
		}
		for _, match := range named {
			standIn := aliasOf(python)
			if filepath.Base(match[1]) == "activate" {
				standIn = snapshot.File{}
				setContent(&standIn, []byte("# That Python is on PATH already.\n"))
			}
			target := filepath.Join(f.dir, match[1])
			if _, err := os.Lstat(target); !os.IsNotExist(err) {
				continue // it is named twice, or the entry has a file in its way
			}
			if err := standIn.Write(target, 0o644); err != nil {
				return err
			}
		}
		return nil
	})
	return b, err
}
