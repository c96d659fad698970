package lang

import (
	"context"
	"fmt"
	"regexp"
	"strings"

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
// machine's locale or on the order of a set. Left alone, numpy would start a thread
// for each core, and each takes over 100 MB of the memory limit, and PyTorch's
// OpenMP would abort when the sandbox refuses to let it choose its cores.
func pythonEnv() []string {
	return []string{"PYTHONDONTWRITEBYTECODE=1", "PYTHONUTF8=1", "PYTHONHASHSEED=0", "OMP_NUM_THREADS=1", "KMP_AFFINITY=disabled"}
}

// oldestPython is the oldest that runs the Python package.
const oldestPython = "3.9"

var printedVersion = regexp.MustCompile(`(?m)^Python (\d+\.\d+)`)

// tryPython fails if a Python does not start confined, or is too old for the
// package and the bot imports that.
func tryPython(ctx context.Context, r *Request, python tool) error {
	const trial = `import json, sys; print("Python %d.%d" % sys.version_info[:2])` // in Python 2 as well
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

// pythonImport matches the module after "from", or the list after "import".
var pythonImport = regexp.MustCompile(`(?m)(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))`)

// pythonImports gives the top-level modules that a bot's source seems to import.
func pythonImports(r *Request) map[string]bool {
	modules := map[string]bool{}
	for _, f := range r.Files {
		switch {
		case f.Name == r.Entry && r.Kind == kindNotebook:
			n, _ := readNotebook(&f) // it was read when the snapshot was taken
			addImports(modules, n.code())
			modules["dicearena"] = true // which runs it
		case f.Name == r.Entry || f.Ext() == ".py":
			addImports(modules, textOf(&f))
		}
	}
	return modules
}

func addImports(modules map[string]bool, code string) {
	for _, match := range pythonImport.FindAllStringSubmatch(code, -1) {
		for item := range strings.SplitSeq(match[1]+match[2], ",") {
			words := strings.Fields(strings.ReplaceAll(item, ".", " ")) // as in "a.b as c"
			if len(words) > 0 {
				modules[words[0]] = true
			}
		}
	}
}
