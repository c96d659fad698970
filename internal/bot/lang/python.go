package lang

import (
	"context"
	"fmt"
	"regexp"

	"golang.org/x/mod/semver"

	"github.com/dicearena/dicearena/internal/bot/sdkcopy"
)

// pythonCommand also finds the version in a name such as python3.12.
var pythonCommand = regexp.MustCompile(`^python(\d+(?:\.\d+)*t?)?$`)

// findPython returns the Python that a bot gets, which calls it by this name or path.
// It imports the package that the arena carries, in preference to any that is installed.
func findPython(ctx context.Context, r *Request, name string) (tool, error) {
	chosen, err := choosePython(ctx, r, name)
	if err != nil {
		return tool{}, err
	}
	python, err := withUserPackages(ctx, r, chosen)
	if err != nil {
		return tool{}, err
	}
	python.env = append(python.env, pythonEnv()...)
	if err := tryPython(ctx, r, python); err != nil {
		return tool{}, err
	}
	dir, err := cachedCopy(ctx, r, sdkcopy.Python())
	python.read = append(python.read, dir)
	python.env = append(python.env, "PYTHONPATH="+dir)
	return python, err
}

// A bot's snapshot must stay as it is, and its play must not depend on the
// machine's locale or on the order of a set. Left alone, PyTorch's
// OpenMP would abort when the sandbox refuses to let it choose its cores.
func pythonEnv() []string {
	return []string{"PYTHONDONTWRITEBYTECODE=1", "PYTHONUTF8=1", "PYTHONHASHSEED=0", "KMP_AFFINITY=disabled"}
}

// oldestPython is the oldest that runs the Python package.
const oldestPython = "3.9"

var printedVersion = regexp.MustCompile(`(?m)^Python (\d+\.\d+)`)

// tryPython fails if a Python does not start confined, or is too old for the
// package and the bot imports that.
func tryPython(ctx context.Context, r *Request, python tool) error {
	// This runs in Python 2 as well. keyword is about the quickest module that must be read from the library.
	const trial = `import keyword, sys; print("Python %d.%d" % sys.version_info[:2])`
	output, err := r.runner().try(ctx, python.command("-c", trial))
	if err != nil {
		return err
	}
	match := printedVersion.FindStringSubmatch(output)
	isOld := match != nil && semver.Compare("v"+match[1], "v"+oldestPython) < 0
	if isOld && pythonImports(r)["dicearena"] {
		return fmt.Errorf("%s is Python %s, and the package dicearena needs %s or later; install a later one, and put it first on PATH",
			python.path, match[1], oldestPython)
	}
	return nil
}
