package lang

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/dicearena/dicearena/internal/bot/cache"
)

// PythonVariable names the usual Python outright. The Python package sets it for the program that it starts.
const PythonVariable = "DICEARENA_PYTHON"

// usualPython runs a bot that pins no Python, and every entry.
func usualPython(ctx context.Context, c *cache.Cache) (installedPython, error) {
	named := os.Getenv(PythonVariable)
	if named != "" {
		python, err := firstPython(ctx, c, named)
		if err != nil {
			return installedPython{}, fmt.Errorf("%w; set %s to a Python 3, or unset it", err, PythonVariable)
		}
		return python, nil
	}
	python, err := firstPython(ctx, c, usualCommands()...)
	if err != nil {
		return installedPython{}, withInstallHint(err, "python3", "https://www.python.org/downloads")
	}
	return python, nil
}

// firstPython gives the first of some commands that is a working Python 3, or else what is wrong with the first.
func firstPython(ctx context.Context, c *cache.Cache, commands ...string) (installedPython, error) {
	var problems []error
	for _, command := range commands {
		python, err := probePython(ctx, c, command)
		switch {
		case err != nil:
			problems = append(problems, err)
		case !isVersion(python.version, "3"):
			problems = append(problems, fmt.Errorf("%s is Python %s", command, python.version))
		default:
			return python, nil
		}
	}
	return installedPython{}, problems[0]
}

// usualCommands gives names on PATH, or a path.
func usualCommands() []string {
	self, _ := os.Executable() // without it, PATH decides
	own := installedInto(self)
	// One who activates an environment and types a bare "dicearena" means that
	// environment, wherever the command was installed, as by pipx.
	activated := hasActiveEnvironment() && isTheCommand(self)
	switch {
	case own != "" && !activated:
		return []string{own}
	case runtime.GOOS == "windows":
		return []string{"python", "py", "python3"} // the first and last may be stubs that only open the Store
	}
	return []string{"python3", "python", "py"}
}

// installedInto returns the Python into which pip installed a program from our wheel, or "".
func installedInto(program string) string {
	home := installationOf(program)
	records := home.parts("lib*/py*/site-packages/dicearena-*.dist-info", "Lib/site-packages/dicearena-*.dist-info")
	if len(records) == 0 {
		return ""
	}
	for _, name := range []string{"bin/python3", "Scripts/python.exe", "python.exe"} {
		if isExecutable(home.path(name)) {
			return home.path(name)
		}
	}
	return ""
}

// isTheCommand reports whether a program is the dicearena on PATH.
func isTheCommand(program string) bool {
	command, err := lookPath("dicearena")
	if err != nil {
		return false
	}
	commandTarget, _ := filepath.EvalSymlinks(command)
	programTarget, _ := filepath.EvalSymlinks(program)
	return commandTarget == programTarget
}
