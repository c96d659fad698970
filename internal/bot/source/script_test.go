package source

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestScriptsAsPeopleSaveThem(t *testing.T) {
	need(t, "python3")
	need(t, "node")
	windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(echoPython)
	check(t, err)
	bots := tree{
		"José's bot.py": windows(echoPython),
		"-wide.PY":      wide,
		"hashbang.js":   windows("#!/usr/bin/env node\nconsole.log('[]')\n"),
		"module.mjs":    "import 'node:fs'; console.log('[]')",
		"mac":           "#!/opt/homebrew/bin/python3 -u\n" + echoPython,
		"shell/run":     windows("#!/usr/bin/env bash\nexec python3 lib/a.py\n"),
		"bare/run*":     "echo []",
	}
	bots.enter(t)
	tree{"shell/lib/a.py": echoPython}.write(t)
	for name := range bots {
		name, _, _ = strings.Cut(name, "/")
		p := prepare(t, resolve(t, name))
		if got := output(t, p); got != "[]" || !p.Lines {
			t.Errorf("%s printed %q (lines: %v)", name, got, p.Lines)
		}
	}
}

func TestMissingInterpreterIsNamed(t *testing.T) {
	tree{"a.py": "", "b.js": "", "c": "#!/usr/bin/env ruby\n", "d.go": "package main"}.enter(t)
	t.Setenv("PATH", t.TempDir())
	for arg, want := range map[string]string{"a.py": "python3", "b.js": "node", "c": "ruby", "d.go": "install Go"} {
		_, err := resolve(t, arg).Prepare(t.Context(), nil)
		wantError[*Unavailable](t, err, want, "not installed")
	}
}

func TestShimIsResolved(t *testing.T) {
	need(t, "python3")
	python, err := userPython(t.Context(), t.TempDir())
	check(t, err)
	tree{"shims/python3*": "#!/bin/sh\nexec " + python.path + ` "$@"`, "a.py": ""}.enter(t)
	shims, _ := filepath.Abs("shims")
	t.Setenv("PATH", shims)
	if p := prepare(t, resolve(t, "a.py")); p.Path != python.path {
		t.Errorf("runs %s, want %s", p.Path, python.path)
	}
}

func TestVenvSuppliesThePython(t *testing.T) {
	need(t, "python3")
	tree{"b/bot.py": "import mine"}.enter(t)
	check(t, exec.Command("python3", "-m", "venv", "--without-pip", "b/.venv").Run())
	sites, _ := filepath.Glob("b/.venv/lib/*/site-packages")
	ran := filepath.Join(t.TempDir(), "ran")
	tree{sites[0] + "/mine.py": "print('from the venv')", sites[0] + "/a.pth": "import os; open('" + ran + "', 'w')"}.write(t)
	p := prepare(t, resolve(t, "b"))
	if exists(ran) {
		t.Error("the bot's environment ran before the bot was started")
	}
	for _, run := range []string{"", "python3 bot.py", ".venv/bin/python bot.py"} {
		if run != "" {
			tree{"b/run*": "#!/bin/sh\nexec " + run}.write(t)
			p = prepare(t, resolve(t, "b"))
		}
		if got := output(t, p); got != "from the venv" {
			t.Errorf("with the run script %q it printed %q", run, got)
		}
	}
}

func TestBotCannotNameWhatItMayRead(t *testing.T) {
	need(t, "python3")
	private := t.TempDir()
	tree{
		private + "/bin/python3*": "\x7fELF" + strings.Repeat(" ", headerSize), private + "/lib/secret": "", private + "/pyvenv.cfg": "",
		"forged/bot.py": "", "forged/.venv/pyvenv.cfg": "home = " + private + "/bin", "forged/.venv/lib": "->" + private,
		"forged/.venv/bin/python": "->" + private + "/bin/python3",
		"linked/bot.py":           "", "linked/.venv": "->" + private,
		"shebang/run": "#!" + private + "/bin/python3\n",
	}.enter(t)
	home, _ := os.UserHomeDir()
	for _, arg := range []string{"forged", "linked", "shebang"} {
		read := realPaths(prepare(t, resolve(t, arg)).Read...)
		if slices.ContainsFunc(read, func(path string) bool { return within(private, path) || within(path, home) }) {
			t.Errorf("%s may read %q", arg, read)
		}
	}
}

func TestProgramForAnotherPlatform(t *testing.T) {
	tree{"win.exe": "MZ" + strings.Repeat("\x00", 99)}.enter(t)
	_, err := resolve(t, "win.exe").Prepare(t.Context(), nil)
	wantError[*Unavailable](t, err, "windows")
}
