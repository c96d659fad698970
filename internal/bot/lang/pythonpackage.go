package lang

import (
	"context"
	"path/filepath"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/sdkcopy"
)

// findPythonWithPackage gives a Python that imports the package which the arena
// carries, in preference to any that is installed.
func findPythonWithPackage(ctx context.Context, b *Bot, name string) (tool, error) {
	in, err := findPython(ctx, b, name)
	if err != nil {
		return in, err
	}
	dir, err := b.pythonPackage(ctx)
	in.read = append(in.read, dir)
	in.env = append(in.env, "PYTHONPATH="+dir)
	return in, err
}

// pythonPackage gives the folder of the cache from which the package is imported.
func (b *Bot) pythonPackage(ctx context.Context) (string, error) {
	name := "python-" + sdkcopy.PythonHash()[:32]
	dir, _, err := b.Find(name)
	if err != nil || hasWholePythonPackage(dir) {
		return dir, err
	}
	unlock, err := b.Cache.Lock(ctx, "python")
	if err != nil {
		return "", err
	}
	defer unlock()
	if hasWholePythonPackage(dir) {
		return dir, nil
	}
	if err := b.Cache.Discard(name); err != nil {
		return "", err
	}
	return dir, b.Cache.Add(name, sdkcopy.WritePython)
}

func hasWholePythonPackage(dir string) bool {
	for name := range sdkcopy.PythonFiles() {
		if !disk.Exists(filepath.Join(dir, filepath.FromSlash(name))) {
			return false
		}
	}
	return true
}
