package lang

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/process"
)

func python() language {
	return language{
		kind: "python", name: "python", extensions: []string{".py"}, command: "python", interpreter: findPython,
		prepare: func(ctx context.Context, b *Bot) (process.Program, error) { return b.interpreted(ctx, "python3") },
	}
}

func findPython(ctx context.Context, b *Bot, name string) (interpreter, error) {
	switch base := path.Base(name); {
	case b.Venv:
		return venvPython(b.VenvPath())
	case !isInstalledProgram(name) && (base == "python" || strings.HasPrefix(base, "python3")):
		return userPython(ctx, b.Cache.Dir)
	}
	return namedInterpreter(name)
}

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

// A bot's snapshot must stay as it is, and its play must not depend on the
// machine's locale or on the order of a set.
func pythonEnv() []string {
	return []string{"PYTHONDONTWRITEBYTECODE=1", "PYTHONUTF8=1", "PYTHONHASHSEED=0"}
}

const pythonProbe = `import os, site, sys
user = site.getusersitepackages() if site.ENABLE_USER_SITE else ""
lines = [sys.executable, sys.prefix, sys.base_prefix, user, site.getuserbase()]
sys.stdout.buffer.write(os.fsencode("\n".join(lines)))`

// userPython finds the Python behind the python3 on PATH, which may be a shim
// of pyenv or part of an active virtual environment.
func userPython(ctx context.Context, neutralDir string) (interpreter, error) {
	names := []string{"python3"}
	if runtime.GOOS == "windows" {
		names = []string{"python", "py", "python3"}
	}
	found, err := lookPath(names...)
	if err != nil {
		return interpreter{}, err
	}
	lines, err := probe(ctx, neutralDir, found, "-E", "-c", pythonProbe)
	if err != nil {
		return interpreter{}, err
	}
	if len(lines) != 5 || !filepath.IsAbs(lines[0]) {
		return interpreter{}, fmt.Errorf("%s is not a working Python 3", found)
	}
	exe, prefix, base, userSite, userBase := lines[0], lines[1], lines[2], lines[3], lines[4]
	in := interpreter{path: exe, env: pythonEnv(), read: slices.Concat(realPaths(exe), libraries(prefix), libraries(base))}
	if disk.IsDir(userSite) {
		in.read, in.env = append(in.read, userSite), append(in.env, "PYTHONUSERBASE="+userBase)
	}
	return in, nil
}

// venvPython returns the Python of a bot's own virtual environment. All of it
// is the bot's to forge, so it is not run, and it can open the way to nothing
// outside itself but an installation of Python.
func venvPython(venv string) (interpreter, error) {
	if info, err := os.Lstat(venv); err != nil {
		return interpreter{}, fmt.Errorf("its virtual environment %s is not on this machine", venv)
	} else if !info.IsDir() {
		return interpreter{}, errors.New("it is a link or a file; to use an environment kept elsewhere, activate it")
	}
	exe := filepath.Join(venv, "bin", "python")
	if runtime.GOOS == "windows" {
		exe = filepath.Join(venv, "Scripts", "python.exe")
	}
	if !isExecutable(exe) {
		exe += "3"
	}
	if !isExecutable(exe) {
		return interpreter{}, errors.New("its Python is not on this machine; make it again with python3 -m venv --clear .venv")
	}
	in := interpreter{path: exe, read: realPaths(venv), env: pythonEnv()}
	if target, err := filepath.EvalSymlinks(exe); err == nil && isPython(target) {
		in.read = append(in.read, installedAt(target).read...)
	}
	for line := range strings.Lines(string(disk.Head(filepath.Join(venv, "pyvenv.cfg"), 4096))) {
		key, home, _ := strings.Cut(line, "=")
		if strings.TrimSpace(key) != "home" {
			continue
		}
		if base, err := filepath.EvalSymlinks(filepath.Join(strings.TrimSpace(home), "python3")); err == nil && isPython(base) {
			in.read = append(in.read, installedAt(base).read...)
		}
	}
	return in, nil
}

// isPython reports whether a real path is the program of a Python installation.
func isPython(exe string) bool {
	lib := filepath.Join(filepath.Dir(filepath.Dir(exe)), "lib")
	entries, _ := os.ReadDir(lib)
	return strings.HasPrefix(filepath.Base(exe), "py") && slices.ContainsFunc(entries, func(d os.DirEntry) bool {
		return strings.HasPrefix(d.Name(), "py") && disk.Exists(filepath.Join(lib, d.Name(), "os.py"))
	})
}
