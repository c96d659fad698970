package lang_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/dev/bottest"
)

// realPython enters a new folder that holds empty.py, and gives the Python behind any shim.
func realPython(t *testing.T) string {
	t.Helper()
	bottest.Need(t, "python3")
	tree{"empty.py": ""}.Enter(t)
	return prepare(t, resolve(t, "empty.py")).Path
}

// makeVenv makes a virtual environment, and gives its folder of packages.
func makeVenv(t *testing.T, python, dir string, flags ...string) string {
	t.Helper()
	args := append([]string{"-m", "venv", "--without-pip", dir}, flags...)
	bottest.Check(t, exec.Command(python, args...).Run())
	sites, _ := filepath.Glob(dir + "/lib/*/site-packages")
	return sites[0]
}

func TestPythonIsTheOneThatIsAskedFor(t *testing.T) {
	python := realPython(t)
	for _, variable := range []string{"VIRTUAL_ENV", "CONDA_PREFIX", "PYENV_VERSION"} {
		t.Setenv(variable, "")
	}
	t.Setenv("PATH", filepath.Dir(python))
	t.Setenv("PYENV_ROOT", abs(t, "pyenv"))
	for _, dir := range []string{"pyenv/versions/3.98.2", "pyenv/versions/3.98.10", "envs/ml", "own/.venv"} {
		site := makeVenv(t, python, dir)
		tree{site + "/where.py": "print('" + filepath.Base(dir) + "')"}.Write(t)
	}
	const bot = "try:\n import where\nexcept ImportError:\n print('usual')\n"
	tree{
		"own/bot.py":    bot,
		"linked/bot.py": bot, "linked/.venv": "->../envs/ml",
		"pinned/bot.py": bot, "pinned/.python-version": "3.98.2\r\n",
		"patch/bot.py": bot, "patch/.python-version": "3.98.5",
		"above/ann/bot.py": bot, "above/.python-version": "# the class's\n3.98\n",
		"script/run": "#!/bin/sh\nexec python3 a.py", "script/a.py": bot, "script/.python-version": "3.98.2",
		"called/run": "#!/bin/sh\nexec python3.98 a.py", "called/a.py": bot,
		"version.py":     "#!/usr/bin/env python3.98\n" + bot,
		"environment.py": "#!" + abs(t, "envs/ml/bin/python") + "\n" + bot,
		"habit.py":       "#!/opt/homebrew/bin/python3\n" + bot,

		"absent.py":     "#!/usr/bin/env python3.99\n" + bot,
		"elsewhere.py":  "#!/home/somebody/envs/ml/bin/python\n" + bot,
		"future/bot.py": bot, "future/.python-version": "3.99.1",
		"path/bot.py": bot, "path/.python-version": abs(t, "envs/ml"),
		"copied/bot.py": bot, "copied/.venv/bin/python": "->/home/somebody/bin/python3",
	}.Write(t)
	for arg, want := range map[string]string{
		"own": ".venv", "linked": "ml", "pinned": "3.98.2", "patch": "3.98.10", "above/ann": "3.98.10", "script": "3.98.2",
		"called": "3.98.10", "version.py": "3.98.10", "environment.py": "ml", "habit.py": "usual",
	} {
		wantPrinted(t, arg, lang.Options{}, want)
		wantPrinted(t, asEntry+arg, lang.Options{}, "usual")
	}
	for arg, want := range map[string]string{
		"absent.py": "3.99, which is not installed", "future": "change its .python-version", "path": "which is not installed",
		"elsewhere.py": "no Python is installed at /home/somebody/envs/ml", "copied": "python3 -m venv --clear",
	} {
		bottest.WantError[*lang.Unavailable](t, refusal(t, arg, lang.Options{}), want)
		wantPrinted(t, asEntry+arg, lang.Options{}, "usual")
	}
	t.Setenv("VIRTUAL_ENV", "active")
	wantPrinted(t, "future", lang.Options{}, "usual")
}

func TestPythonTooOldForThePackageIsOurs(t *testing.T) {
	site := makeVenv(t, realPython(t), "old/.venv")
	tree{
		site + "/old.pth": "import sys; sys.version_info = (3, 8, 10)",
		"old/bot.py":      "from dicearena import serve",
		"listed/bot.py":   "import mine", "listed/mine.py": "import json, dicearena as arena",
		"lines.py": "print('ok')  # for dicearena",
	}.Write(t)
	bottest.WantError[*lang.Unavailable](t, refusal(t, "old", lang.Options{}), "is Python 3.8", "3.9 or later")
	t.Setenv("PATH", abs(t, "old/.venv/bin"))
	bottest.WantError[*lang.Unavailable](t, refusal(t, asEntry+"listed", lang.Options{}), "is Python 3.8", "3.9 or later")
	wantPrinted(t, asEntry+"lines.py", lang.Options{}, "ok")
}

func TestUsersOwnPackagesAreNotAnEntrys(t *testing.T) {
	needConfinement(t)
	installed := makeVenv(t, realPython(t), "env", "--system-site-packages")
	t.Setenv("PATH", abs(t, "env/bin"))
	t.Setenv("PYTHONUSERBASE", abs(t, "user"))
	site := abs(t, strings.Replace(installed, "env", "user", 1))
	tree{
		site + "/solution.py": "print('solution')", site + "/both.py": "", installed + "/both.py": "print('both')",
		"plain.py":  "import solution",
		"shared.py": "import both",
		"reads.py":  "try:\n open('" + site + "/solution.py')\nexcept OSError:\n print('refused')\n",
	}.Write(t)
	wantPrinted(t, "plain.py", lang.Options{}, "solution")
	wantPrinted(t, asEntry+"reads.py", lang.Options{}, "refused")
	wantPrinted(t, asEntry+"shared.py", lang.Options{}, "both")
	bottest.WantError[*lang.Unavailable](t, refusal(t, asEntry+"plain.py", lang.Options{}), "imports solution", "--allow-read")
	var granted lang.Options
	granted.Limits.AllowRead = []string{site}
	wantPrinted(t, asEntry+"plain.py", granted, "solution")
}

func TestStoresStubIsPassedOver(t *testing.T) {
	python := realPython(t)
	const stub = "#!/bin/sh\necho 'Python was not found; install it from the Store' >&2\nexit 49"
	tree{"bin/python*": stub, "bin/python3*": stub, "bin/py*": "#!/bin/sh\nexec " + python + ` "$@"`}.Write(t)
	t.Setenv("PATH", abs(t, "bin"))
	if p := prepare(t, resolve(t, "empty.py")); p.Path != python {
		t.Errorf("runs %s, want %s", p.Path, python)
	}
}

func TestShimIsResolved(t *testing.T) {
	bottest.Need(t, "python3")
	tree{"a.py": ""}.Enter(t)
	python := prepare(t, resolve(t, "a.py"))
	tree{"shims/python3*": "#!/bin/sh\nexec " + python.Path + ` "$@"`, "a.py": ""}.Enter(t)
	shims, _ := filepath.Abs("shims")
	t.Setenv("PATH", shims)
	if p := prepare(t, resolve(t, "a.py")); p.Path != python.Path {
		t.Errorf("runs %s, want %s", p.Path, python.Path)
	}
}

func TestVenvSuppliesThePython(t *testing.T) {
	needConfinement(t)
	site := makeVenv(t, realPython(t), "b/.venv")
	tree{"b/bot.py": "import mine"}.Write(t)
	ran := filepath.Join(t.TempDir(), "ran")
	tree{site + "/mine.py": "print('from the venv')", site + "/a.pth": "import os; open('" + ran + "', 'w')"}.Write(t)
	p := prepare(t, resolve(t, "b"))
	if disk.Exists(ran) {
		t.Error("the bot's environment ran unconfined")
	}
	for _, run := range []string{"", "python3 bot.py", ".venv/bin/python bot.py"} {
		if run != "" {
			tree{"b/run*": "#!/bin/sh\nexec " + run}.Write(t)
			p = prepare(t, resolve(t, "b"))
		}
		if got := bottest.Output(t, p); got != "from the venv" {
			t.Errorf("with the run script %q it printed %q", run, got)
		}
	}
}

func TestBotCannotNameWhatItMayRead(t *testing.T) {
	bottest.Need(t, "python3")
	private := t.TempDir()
	tree{
		private + "/bin/python3*": idleProgram(t), private + "/lib/secret": "", private + "/pyvenv.cfg": "",
		"forged/bot.py": "", "forged/.venv/pyvenv.cfg": "home = " + private + "/bin", "forged/.venv/lib": "->" + private,
		"forged/.venv/bin/python": "->" + private + "/bin/python3",
		"linked/bot.py":           "", "linked/.venv": "->" + private,
		"shebang/run": "#!" + private + "/bin/python3\n",
	}.Enter(t)
	home, _ := os.UserHomeDir()
	for _, arg := range []string{"forged", asEntry + "linked", asEntry + "shebang"} {
		for _, path := range prepare(t, resolve(t, arg)).Read {
			path, err := filepath.EvalSymlinks(path)
			if err == nil && (disk.Within(private, path) || disk.Within(path, home)) {
				t.Errorf("%s may read %q", arg, path)
			}
		}
	}
	for _, arg := range []string{"linked", "shebang"} {
		bottest.WantError[*lang.Unavailable](t, refusal(t, arg, lang.Options{}), "no Python is installed at")
	}
}
