package lang

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/text"
)

// choosePython gives an entry the usual Python. Any other bot gets the first that
// it pins, and no other in its place.
func choosePython(ctx context.Context, r *Request, name string) (installedPython, error) {
	inName := pythonCommand.FindStringSubmatch(path.Base(name))[1]
	switch {
	case r.IsEntry:
		return usualPython(ctx, r.Cache)
	case r.Venv:
		return venvPython(r.VenvPath())
	case namesEnvironment(r, name):
		return pythonAt(name)
	case inName != "" && inName != "3":
		return pythonOfVersion(ctx, r.Cache, inName, "ask for another in its #! line or script")
	case r.Python != "" && r.Python != "system" && !hasActiveEnvironment():
		return pythonOfVersion(ctx, r.Cache, r.Python, "change its .python-version")
	}
	return usualPython(ctx, r.Cache)
}

// namesEnvironment reports whether the command on a #! line is the path of one
// particular Python. The system's, and a shim on PATH, stand for whichever is usual.
func namesEnvironment(r *Request, command string) bool {
	isShim := isOnPath(command) && isExecutable(command) && !mayName(r, command)
	return strings.Contains(command, "/") && !isSystemProgram(command) && !isShim
}

// hasActiveEnvironment reports whether the user has chosen a Python for this shell.
// As for pyenv, that wins over a .python-version.
func hasActiveEnvironment() bool {
	return cmp.Or(os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX"), os.Getenv("PYENV_VERSION")) != ""
}

// pinnedPython returns the version in the nearest .python-version at or above a path.
func pinnedPython(source string) string {
	const name = ".python-version"
	dir := nearestHolding(source, name)
	if dir == "" {
		return ""
	}
	content := text.Decode(disk.Head(filepath.Join(dir, name), 4096))
	for line := range strings.Lines(string(content)) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			return fmt.Sprintf("%.200s", line)
		}
	}
	return ""
}

// VenvPath is the path of the bot's own virtual environment, or "".
func (l Layout) VenvPath() string {
	if !l.Venv {
		return ""
	}
	return filepath.Join(l.Source, ".venv")
}

// hasVenv reports whether a folder has a .venv, even one that does not work here.
func hasVenv(dir string) bool {
	info, err := os.Lstat(filepath.Join(dir, ".venv"))
	return err == nil && !info.Mode().IsRegular()
}

// venvPython returns the Python of a bot's own virtual environment. All of it
// is the bot's to forge, so it is run only confined, and it can open the way to
// nothing outside itself but an installation of Python.
func venvPython(venv string) (installedPython, error) {
	if !disk.IsDir(venv) {
		return installedPython{}, fmt.Errorf("its virtual environment %s is not on this machine", venv)
	}
	program := filepath.Join(venv, "bin", "python")
	if runtime.GOOS == "windows" {
		program = filepath.Join(venv, "Scripts", "python.exe")
	}
	if !isExecutable(program) {
		program += "3"
	}
	if !isExecutable(program) {
		return installedPython{}, errors.New("the Python of its .venv is not on this machine; " +
			"make it again with python3 -m venv --clear .venv, or remove it")
	}
	if _, err := os.Readlink(venv); err == nil { // it is kept elsewhere, so not all of it is the bot's
		return pythonAt(program)
	}
	read := append(disk.RealPaths(venv), basePython(program)...)
	read = append(read, venvBase(venv)...)
	return installedPython{tool: tool{path: program, read: read}}, nil
}

// pythonAt describes a Python that a bot names by its path. It is not run to learn
// more, and the bot may read only what is recognisably a part of it.
func pythonAt(program string) (installedPython, error) {
	read := basePython(program)
	venv := filepath.Dir(filepath.Dir(program))
	if disk.Exists(filepath.Join(venv, "pyvenv.cfg")) {
		read = append(read, venvBase(venv)...)
	}
	if len(read) == 0 || !filepath.IsAbs(program) || !isExecutable(program) {
		return installedPython{}, fmt.Errorf("no Python is installed at %s; make that environment, or ask for python3", program)
	}
	read = append(read, installation(venv).parts("pyvenv.cfg", "lib/py*/site-packages", "lib64/py*/site-packages")...)
	return installedPython{tool: tool{path: program, read: read}}, nil
}

// basePython returns the parts of the installation of Python to which a path
// leads, or nothing if it leads elsewhere.
func basePython(program string) []string {
	target, _ := filepath.EvalSymlinks(program)
	home := installationOf(target)
	standardLibrary := home.parts("lib*/py*/os.py")
	if !strings.HasPrefix(filepath.Base(target), "py") || len(standardLibrary) == 0 {
		return nil
	}
	return append(home.libraries(), target)
}

// venvBase returns the parts of the installation from which an environment was made.
func venvBase(venv string) []string {
	settings := disk.Head(filepath.Join(venv, "pyvenv.cfg"), 4096)
	for line := range strings.Lines(string(settings)) {
		key, value, _ := strings.Cut(line, "=")
		if strings.TrimSpace(key) == "home" {
			return basePython(filepath.Join(strings.TrimSpace(value), "python3"))
		}
	}
	return nil
}
