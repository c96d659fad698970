package source

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// An interpreter is a program that runs scripts, and what it needs to.
type interpreter struct {
	path string
	read []string
	env  []string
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
	if isDir(userSite) {
		in.read, in.env = append(in.read, userSite), append(in.env, "PYTHONUSERBASE="+userBase)
	}
	return in, nil
}

// userNode finds the Node.js behind the node on PATH.
func userNode(ctx context.Context, neutralDir string) (interpreter, error) {
	found, err := lookPath("node", "nodejs")
	if err != nil {
		return interpreter{}, err
	}
	target, _ := filepath.EvalSymlinks(found)
	if filepath.Base(target) != "node" || systemOf(readRegular(target, headerSize)) == "" {
		lines, err := probe(ctx, neutralDir, found, "-p", "process.execPath")
		if err != nil {
			return interpreter{}, err
		}
		target = lines[0]
	}
	prefix := filepath.Dir(filepath.Dir(target))
	return interpreter{path: target, read: append(realPaths(target, "/etc/ssl/openssl.cnf"), libraries(prefix)...)}, nil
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
	for line := range strings.Lines(string(readRegular(filepath.Join(venv, "pyvenv.cfg"), 4096))) {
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
		return strings.HasPrefix(d.Name(), "py") && exists(filepath.Join(lib, d.Name(), "os.py"))
	})
}

// installedAt describes an interpreter that a bot named by its path. The bot may
// read it only if the user has it on PATH or it is a Python.
func installedAt(exe string) interpreter {
	in := interpreter{path: exe, env: pythonEnv()}
	target, err := filepath.EvalSymlinks(exe)
	if err == nil && (isPython(target) || slices.Contains(filepath.SplitList(os.Getenv("PATH")), filepath.Dir(exe))) {
		in.read = append(libraries(filepath.Dir(filepath.Dir(target))), target)
	}
	return in
}

// libraries returns the parts of an installation that its programs load: never
// the prefix itself, which may be a home folder, nor where a link in it leads.
func libraries(prefix string) (paths []string) {
	prefix, err := filepath.EvalSymlinks(prefix)
	if err != nil {
		return nil
	}
	for _, name := range []string{"lib", "lib64", "pyvenv.cfg"} {
		if info, err := os.Lstat(filepath.Join(prefix, name)); err == nil && info.Mode()&os.ModeSymlink == 0 {
			paths = append(paths, filepath.Join(prefix, name))
		}
	}
	return paths
}

// realPaths returns those of the paths that exist, with links resolved.
func realPaths(paths ...string) (resolved []string) {
	for _, path := range paths {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			resolved = append(resolved, target)
		}
	}
	return resolved
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || runtime.GOOS == "windows")
}

func lookPath(names ...string) (string, error) {
	for _, name := range names {
		if found, err := exec.LookPath(name); err == nil {
			return found, nil
		}
	}
	return "", fmt.Errorf("%s is not installed, or not on PATH", names[0])
}

// probes remembers what each interpreter said of itself, since a shim takes
// longer to start than a bot does.
var probes = struct {
	sync.Mutex
	answers map[string][]string
}{answers: map[string][]string{}}

// probe runs one of the user's interpreters and returns the lines it prints. It
// runs in a folder where no bot can have put a module or a version file.
func probe(ctx context.Context, dir, program string, args ...string) ([]string, error) {
	probes.Lock()
	defer probes.Unlock()
	if lines, ok := probes.answers[program]; ok {
		return lines, nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = dir, &stderr, time.Second
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s does not work (%w): %s", program, err, strings.TrimSpace(stderr.String()))
	}
	lines := strings.Split(strings.TrimRight(string(out), "\r\n"), "\n")
	probes.answers[program] = lines
	return lines, nil
}
