package lang

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/disk"
)

// withUserPackages lets a Python import what pip install --user put beside it. Those
// packages are the user's own, so an entry gets them only by --allow-read.
func withUserPackages(ctx context.Context, r *Request, installed installedPython) (tool, error) {
	python := installed.tool
	switch {
	case !disk.IsDir(installed.userSite):
		return python, nil
	case r.IsEntry && !isGranted(r.Limits, installed.userSite):
		return python, checkNeedsNoUserPackage(ctx, r, installed)
	}
	python.read = append(python.read, installed.userSite)
	python.env = append(python.env, "PYTHONUSERBASE="+installed.userBase)
	return python, nil
}

// checkNeedsNoUserPackage fails if an entry imports a package that is installed only for
// the user. The organiser takes that one to be installed, so the entry is not to blame.
func checkNeedsNoUserPackage(ctx context.Context, r *Request, installed installedPython) error {
	imported := pythonImports(r)
	delete(imported, "dicearena") // the arena supplies it
	entries, _ := os.ReadDir(installed.userSite)
	for _, entry := range entries {
		module, _, _ := strings.Cut(entry.Name(), ".")
		if !imported[module] {
			continue
		}
		// The bot's folder or the installation may have it too.
		const search = "import sys, importlib.machinery as m; sys.exit(not m.PathFinder.find_spec(sys.argv[1]))"
		bounded, cancel := context.WithTimeout(ctx, trialTime)
		_, err := r.runner().run(bounded, unbuilt(r).command(installed.tool, "-B", "-c", search, module))
		cancel()
		if isRunFailure(err) {
			return fmt.Errorf("it imports %s, which is installed for this user alone, where entries do not see it; "+
				"install it in a virtual environment and activate that, or grant %s with --allow-read", module, installed.userSite)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
