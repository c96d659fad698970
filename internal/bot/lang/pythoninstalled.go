package lang

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/disk"
)

// An installedPython is a Python on this machine. Only one that is the user's own
// choice is asked about itself; for one that a bot names, all but the tool is "".
type installedPython struct {
	tool
	version string
	// userSite is where pip install --user puts packages, in the folder userBase.
	userSite string
	userBase string
}

// pythonProbe is in the syntax of Python 2 as well.
const pythonProbe = `import json, platform, site, sys
print(json.dumps({"Program": sys.executable, "Version": platform.python_version(),
    "Prefixes": [sys.prefix, getattr(sys, "base_prefix", sys.prefix)],
    "UserSite": site.getusersitepackages() if site.ENABLE_USER_SITE else "", "UserBase": site.getuserbase()}))`

// probePython finds the Python behind a command, which may be a shim of pyenv or
// part of an active virtual environment.
func probePython(ctx context.Context, c *cache.Cache, command string, flags ...string) (installedPython, error) {
	found, err := lookPath(command)
	if err != nil {
		return installedPython{}, err
	}
	output, err := probe(ctx, c, found, append(flags, "-E", "-c", pythonProbe)...)
	if err != nil {
		return installedPython{}, err
	}
	var said struct {
		Program, Version, UserSite, UserBase string
		Prefixes                             []installation
	}
	err = json.Unmarshal([]byte(firstLine(output)), &said)
	if err != nil || !filepath.IsAbs(said.Program) {
		return installedPython{}, fmt.Errorf("%s is not a working Python", found)
	}
	python := installedPython{version: said.Version, userSite: said.UserSite, userBase: said.UserBase}
	python.path = said.Program
	python.read = disk.RealPaths(said.Program)
	for _, prefix := range said.Prefixes {
		python.read = append(python.read, prefix.libraries()...)
	}
	return python, nil
}

// isVersion reports whether a version such as 3.12.1 is a wanted one such as 3.12.
func isVersion(version, wanted string) bool { return strings.HasPrefix(version+".", wanted+".") }

// numberedVersion finds the 3.12 of 3.12.1, and all of 3 and of 3.13t.
var numberedVersion = regexp.MustCompile(`^(\d+(?:\.\d+t?)?)(?:\.\d+)?$`)

// pythonOfVersion finds a version, or an environment of pyenv by its name. Another
// patch of the version will do. The advice says what to do instead of installing it.
func pythonOfVersion(ctx context.Context, c *cache.Cache, wanted, advice string) (installedPython, error) {
	minor := ""
	match := numberedVersion.FindStringSubmatch(wanted)
	if match != nil {
		minor = match[1]
	}
	for _, version := range []string{wanted, minor} {
		usual, err := usualPython(ctx, c)
		if err == nil && isVersion(usual.version, version) {
			return usual, nil
		}
		for _, program := range managedPythons(version) {
			python, err := probePython(ctx, c, program)
			if err == nil {
				return python, nil
			}
		}
	}
	if minor != "" {
		for _, command := range [][]string{{"python" + minor}, {"py", "-" + minor}} {
			python, err := probePython(ctx, c, command[0], command[1:]...)
			if err == nil {
				return python, nil
			}
		}
	}
	return installedPython{}, fmt.Errorf("it asks for Python %s, which is not installed; %s, or install it, as with: uv python install %[1]s",
		wanted, advice)
}

// managerFolders gives the folders in which pyenv, uv, asdf and mise keep a folder for each Python.
func managerFolders() []string {
	home, _ := os.UserHomeDir()
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
	pyenv := cmp.Or(os.Getenv("PYENV_ROOT"), filepath.Join(home, ".pyenv"))
	asdf := cmp.Or(os.Getenv("ASDF_DATA_DIR"), filepath.Join(home, ".asdf"))
	return []string{
		filepath.Join(pyenv, "versions"),
		cmp.Or(os.Getenv("UV_PYTHON_INSTALL_DIR"), filepath.Join(data, "uv", "python")),
		filepath.Join(asdf, "installs", "python"),
		filepath.Join(data, "mise", "installs", "python"),
	}
}

// managedPythons lists the programs of a version in those folders, each one's newest first.
func managedPythons(wanted string) (programs []string) {
	for _, folder := range managerFolders() {
		if !filepath.IsAbs(folder) {
			continue
		}
		entries, _ := os.ReadDir(folder)
		slices.SortFunc(entries, func(a, b os.DirEntry) int {
			return semver.Compare("v"+versionIn(b.Name()), "v"+versionIn(a.Name()))
		})
		for _, entry := range entries {
			if entry.Name() == wanted || isVersion(versionIn(entry.Name()), wanted) {
				programs = append(programs, filepath.Join(folder, entry.Name(), "bin", "python"))
			}
		}
	}
	return programs
}

// versionIn reads a folder's name, which uv writes as cpython-3.12.1-linux-x86_64-gnu.
func versionIn(name string) string {
	rest, byUV := strings.CutPrefix(name, "cpython-")
	if !byUV {
		return name
	}
	version, _, _ := strings.Cut(rest, "-")
	return version
}
