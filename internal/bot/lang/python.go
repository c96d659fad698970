package lang

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/process"
)

// pythonCommand also finds the version in a name such as python3.12.
var pythonCommand = regexp.MustCompile(`^python(\d+(?:\.\d+)*t?)?$`)

func python() language {
	return language{
		kind: "python", name: "python", extensions: []string{".py"}, normalized: true,
		command: pythonCommand, usualCommand: "python3", interpreter: findPythonWithPackage,
		prepare: func(ctx context.Context, b *Bot) (process.Program, error) {
			return b.interpreted(ctx, b.preferred("python3"))
		},
	}
}

// findPython returns the Python that a bot gets, which calls it by this name or path.
func findPython(ctx context.Context, b *Bot, name string) (tool, error) {
	in, err := choosePython(ctx, b, name)
	if err != nil {
		return tool{}, err
	}
	in.env = append(in.env, pythonEnv()...)
	return in, nil
}

// A bot's snapshot must stay as it is, and its play must not depend on the
// machine's locale or on the order of a set. Left alone, numpy would start a thread
// for each core, and each takes over 100 MB of the memory limit, and PyTorch's
// OpenMP would abort when the sandbox refuses to let it choose its cores.
func pythonEnv() []string {
	return []string{"PYTHONDONTWRITEBYTECODE=1", "PYTHONUTF8=1", "PYTHONHASHSEED=0", "OMP_NUM_THREADS=1", "KMP_AFFINITY=disabled"}
}

// choosePython tries in turn the bot's own environment, the one at the path that
// it names, the version that it asks for, and the Python on PATH.
func choosePython(ctx context.Context, b *Bot, name string) (tool, error) {
	// A bot can forge an environment, so that one fails to start is no fault of the machine's.
	if b.Venv && !b.IsEntry {
		return venvPython(b.VenvPath())
	}
	if b.mayName(name) {
		if in, ok := pythonAt(name); ok {
			return in, nil
		}
	}
	wanted := pythonCommand.FindStringSubmatch(path.Base(name))[1]
	if wanted == "" || wanted == "3" {
		// As for pyenv, an environment that the user has activated wins over the file.
		wanted = b.Python
		if b.IsEntry || cmp.Or(os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX"), os.Getenv("PYENV_VERSION")) == "" {
			return b.pythonOfVersion(ctx, wanted)
		}
		wanted = ""
	}
	return b.pythonOfVersion(ctx, wanted)
}

// An installedPython is one of the user's, and what it says of itself.
type installedPython struct {
	tool
	version string
}

// pythonProbe is in the syntax of Python 2 as well.
const pythonProbe = `import json, platform, site, sys
print(json.dumps({"Program": sys.executable, "Version": platform.python_version(),
    "Prefixes": [sys.prefix, getattr(sys, "base_prefix", sys.prefix)],
    "UserSite": site.getusersitepackages() if site.ENABLE_USER_SITE else "", "UserBase": site.getuserbase()}))`

// probePython finds the Python behind a command, which may be a shim of pyenv or
// part of an active virtual environment.
func (b *Bot) probePython(ctx context.Context, command string, flags ...string) (installedPython, error) {
	found, err := lookPath(command)
	if err != nil {
		return installedPython{}, err
	}
	output, err := b.probe(ctx, found, append(flags, "-E", "-c", pythonProbe)...)
	if err != nil {
		return installedPython{}, err
	}
	var said struct {
		Program, Version, UserSite, UserBase string
		Prefixes                             []string
	}
	if json.Unmarshal([]byte(firstLine(output)), &said) != nil || !filepath.IsAbs(said.Program) {
		return installedPython{}, fmt.Errorf("%s is not a working Python", found)
	}
	in := installedPython{tool{path: said.Program, read: realPaths(said.Program)}, said.Version}
	for _, prefix := range said.Prefixes {
		in.read = append(in.read, libraries(prefix)...)
	}
	if disk.IsDir(said.UserSite) {
		in.read = append(in.read, said.UserSite)
		in.env = []string{"PYTHONUSERBASE=" + said.UserBase}
	}
	return in, nil
}

// usualPython is the first Python 3 on PATH that works. On Windows, python and
// python3 may be stubs that only open the Store.
func (b *Bot) usualPython(ctx context.Context) (installedPython, error) {
	commands := []string{"python3", "python", "py"}
	if runtime.GOOS == "windows" {
		commands = []string{"python", "py", "python3"}
	}
	var first error
	for _, command := range commands {
		in, err := b.probePython(ctx, command)
		if err == nil && isVersion(in.version, "3") {
			return in, nil
		}
		first = cmp.Or(first, err, fmt.Errorf("%s is Python %s", command, in.version))
	}
	return installedPython{}, fmt.Errorf("%w; %s", first, installHint("python3", "https://www.python.org/downloads"))
}

// pythonAt describes a Python that a bot names by its path. It is not run to learn
// more, and the bot may read only what is recognisably a part of it.
func pythonAt(program string) (in tool, ok bool) {
	in = tool{path: program, read: basePython(program)}
	venv := filepath.Dir(filepath.Dir(program))
	if disk.Exists(filepath.Join(venv, "pyvenv.cfg")) {
		in.read = append(in.read, venvBase(venv)...)
		if len(in.read) > 0 {
			in.read = append(in.read, partsOf(venv, "pyvenv.cfg", "lib/py*/site-packages", "lib64/py*/site-packages")...)
		}
	}
	return in, len(in.read) > 0
}

// basePython returns the parts of the installation of Python to which a path
// leads, or nothing if it leads elsewhere.
func basePython(program string) []string {
	target, _ := filepath.EvalSymlinks(program)
	standardLibrary, _ := fs.Glob(os.DirFS(prefixOf(target)), "lib*/py*/os.py")
	if !strings.HasPrefix(filepath.Base(target), "py") || len(standardLibrary) == 0 {
		return nil
	}
	return append(libraries(prefixOf(target)), target)
}
