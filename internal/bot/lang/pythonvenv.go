package lang

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
)

// VenvPath is the path of the bot's own virtual environment, or "".
func (l Layout) VenvPath() string {
	if !l.Venv {
		return ""
	}
	return filepath.Join(l.Source, ".venv")
}

// hasVenv reports whether a bot's folder holds a virtual environment that works.
func hasVenv(dir string, warn func(format string, args ...any)) bool {
	venv := filepath.Join(dir, ".venv")
	if !disk.Exists(venv) {
		return false
	}
	_, err := venvPython(venv)
	if err != nil {
		warn(".venv is not used: %v", err)
	}
	return err == nil
}

// venvPython returns the Python of a bot's own virtual environment. All of it
// is the bot's to forge, so it is not run, and it can open the way to nothing
// outside itself but an installation of Python.
func venvPython(venv string) (tool, error) {
	if info, err := os.Lstat(venv); err != nil {
		return tool{}, fmt.Errorf("its virtual environment %s is not on this machine", venv)
	} else if !info.IsDir() {
		return tool{}, errors.New("it is a link or a file; to use an environment kept elsewhere, activate it")
	}
	exe := filepath.Join(venv, "bin", "python")
	if runtime.GOOS == "windows" {
		exe = filepath.Join(venv, "Scripts", "python.exe")
	}
	if !isExecutable(exe) {
		exe += "3"
	}
	if !isExecutable(exe) {
		return tool{}, errors.New("its Python is not on this machine; make it again with python3 -m venv --clear .venv")
	}
	return tool{path: exe, read: slices.Concat(realPaths(venv), basePython(exe), venvBase(venv))}, nil
}

// venvBase returns the parts of the installation from which an environment was made.
func venvBase(venv string) []string {
	for line := range strings.Lines(string(disk.Head(filepath.Join(venv, "pyvenv.cfg"), 4096))) {
		if key, home, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "home" {
			return basePython(filepath.Join(strings.TrimSpace(home), "python3"))
		}
	}
	return nil
}
