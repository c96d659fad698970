package lang

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"github.com/dicearena/dicearena/internal/bot/disk"
)

// pythonVersionName matches a version, or the name of an environment of pyenv. It is never a path.
var pythonVersionName = regexp.MustCompile(`^\w[\w.+-]{0,63}$`)

// pinnedPython returns the version in the nearest .python-version at or above a path.
func pinnedPython(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		name := filepath.Join(dir, ".python-version")
		if info, err := os.Lstat(name); err == nil && info.Mode().IsRegular() {
			for line := range strings.Lines(string(asUTF8(disk.Head(name, 4096)))) {
				line = strings.TrimSpace(line)
				if pythonVersionName.MatchString(line) {
					return line
				}
			}
			return ""
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// isVersion reports whether a version such as 3.12.1 is a wanted one such as 3.12.
func isVersion(version, wanted string) bool { return strings.HasPrefix(version+".", wanted+".") }

// pythonOfVersion returns one of the user's Pythons that is known to start: the
// usual one if wanted is "".
func (b *Bot) pythonOfVersion(ctx context.Context, wanted string) (tool, error) {
	usual, err := b.usualPython(ctx)
	found := wanted == "" || wanted == "system" || err == nil && isVersion(usual.version, wanted)
	chosen := usual
	if !found {
		if other, ok := b.otherPython(ctx, wanted); ok {
			chosen = other
			found = true
			err = nil
		}
	}
	if err == nil {
		err = b.tryConfined(ctx, chosen.command("-c", "import json"))
	}
	if err != nil || found {
		return chosen.tool, err
	}
	// Tools such as uv pin whichever version is newest, which few bots need.
	check := b.start(usual.tool, "-I", "-c", "import ast, sys\nfor name in sys.argv[1:]: ast.parse(open(name, 'rb').read())")
	for _, f := range b.Files {
		if f.Ext() == ".py" && path.Dir(f.Name) == "." {
			check.Args = append(check.Args, f.Name)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if b.runConfined(ctx, check, b.Limits.Memory) != nil {
		return tool{}, fmt.Errorf("it asks for Python %s, which is not installed, and Python %s cannot read its source; "+
			"install that version, as with: uv python install %[1]s", wanted, usual.version)
	}
	b.Notice(fmt.Sprintf("%s asks for Python %s, which is not installed; it plays with Python %s", b.Shown, wanted, usual.version))
	return usual.tool, nil
}

// otherPython looks for a version in the user's version managers, and then on PATH.
func (b *Bot) otherPython(ctx context.Context, wanted string) (installedPython, bool) {
	if !pythonVersionName.MatchString(wanted) { // it may come from a stored record
		return installedPython{}, false
	}
	for _, dir := range managedPythons(wanted) {
		if in, err := b.probePython(ctx, filepath.Join(dir, "bin", "python")); err == nil {
			return in, true
		}
	}
	parts := strings.Split(wanted, ".")
	minor := strings.Join(parts[:min(2, len(parts))], ".")
	if !pythonCommand.MatchString("python" + minor) {
		return installedPython{}, false
	}
	in, err := b.probePython(ctx, "python"+minor)
	if err != nil {
		in, err = b.probePython(ctx, "py", "-"+minor)
	}
	if err == nil || minor == wanted {
		return in, err == nil
	}
	return b.otherPython(ctx, minor) // another patch of the version will do
}

// managedPythons lists the installations of a version by pyenv, uv, asdf and mise.
// Each one's newest comes first.
func managedPythons(wanted string) (dirs []string) {
	home, _ := os.UserHomeDir()
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
	for _, root := range []string{
		filepath.Join(cmp.Or(os.Getenv("PYENV_ROOT"), filepath.Join(home, ".pyenv")), "versions"),
		cmp.Or(os.Getenv("UV_PYTHON_INSTALL_DIR"), filepath.Join(data, "uv", "python")),
		filepath.Join(cmp.Or(os.Getenv("ASDF_DATA_DIR"), filepath.Join(home, ".asdf")), "installs", "python"),
		filepath.Join(data, "mise", "installs", "python"),
	} {
		if !filepath.IsAbs(root) {
			continue
		}
		entries, _ := os.ReadDir(root)
		version := func(entry fs.DirEntry) string { // uv writes cpython-3.12.1-linux-x86_64-gnu
			if rest, ok := strings.CutPrefix(entry.Name(), "cpython-"); ok {
				return strings.Split(rest, "-")[0]
			}
			return entry.Name()
		}
		slices.SortFunc(entries, func(a, b fs.DirEntry) int { return semver.Compare("v"+version(b), "v"+version(a)) })
		for _, entry := range entries {
			if isVersion(version(entry), wanted) {
				dirs = append(dirs, filepath.Join(root, entry.Name()))
			}
		}
	}
	return dirs
}
