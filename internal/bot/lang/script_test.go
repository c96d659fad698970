package lang_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/dev/bottest"
)

func TestScriptsAsPeopleSaveThem(t *testing.T) {
	bottest.Need(t, "python3")
	bottest.Need(t, "node")
	windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(bottest.EchoPython)
	bottest.Check(t, err)
	bots := tree{
		"José's bot.py": windows(bottest.EchoPython),
		"-wide.PY":      wide,
		"hashbang.js":   windows("#!/usr/bin/env node\nconsole.log('[]')\n"),
		"module.mjs":    "import 'node:fs'; console.log('[]')",
		"mac":           "#!/opt/homebrew/bin/python3 -u\n" + bottest.EchoPython,
		"shell/run":     windows("#!/usr/bin/env bash\nexec python3 lib/a.py\n"),
		"bare/run*":     "echo []",
	}
	bots.Enter(t)
	tree{"shell/lib/a.py": bottest.EchoPython}.Write(t)
	for name := range bots {
		name, _, _ = strings.Cut(name, "/")
		p := prepare(t, resolve(t, name))
		if got := bottest.Output(t, p); got != "[]" || !p.Lines {
			t.Errorf("%s printed %q (lines: %v)", name, got, p.Lines)
		}
	}
}

func TestMissingInterpreterIsNamed(t *testing.T) {
	tree{"a.py": "", "b.js": "", "c": "#!/usr/bin/env ruby\n", "d.go": "package main"}.Enter(t)
	t.Setenv("PATH", t.TempDir())
	for arg, want := range map[string]string{"a.py": "python3", "b.js": "node", "c": "ruby", "d.go": "install Go"} {
		_, err := resolve(t, arg).Prepare(t.Context(), lang.Options{})
		bottest.WantError[*lang.Unavailable](t, err, want, "not installed")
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
	bottest.Need(t, "python3")
	tree{"b/bot.py": "import mine"}.Enter(t)
	bottest.Check(t, exec.Command("python3", "-m", "venv", "--without-pip", "b/.venv").Run())
	sites, _ := filepath.Glob("b/.venv/lib/*/site-packages")
	ran := filepath.Join(t.TempDir(), "ran")
	tree{sites[0] + "/mine.py": "print('from the venv')", sites[0] + "/a.pth": "import os; open('" + ran + "', 'w')"}.Write(t)
	p := prepare(t, resolve(t, "b"))
	if disk.Exists(ran) {
		t.Error("the bot's environment ran before the bot was started")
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
		private + "/bin/python3*": "\x7fELF" + strings.Repeat(" ", 64), private + "/lib/secret": "", private + "/pyvenv.cfg": "",
		"forged/bot.py": "", "forged/.venv/pyvenv.cfg": "home = " + private + "/bin", "forged/.venv/lib": "->" + private,
		"forged/.venv/bin/python": "->" + private + "/bin/python3",
		"linked/bot.py":           "", "linked/.venv": "->" + private,
		"shebang/run": "#!" + private + "/bin/python3\n",
	}.Enter(t)
	home, _ := os.UserHomeDir()
	for _, arg := range []string{"forged", "linked", "shebang"} {
		for _, path := range prepare(t, resolve(t, arg)).Read {
			if path, err := filepath.EvalSymlinks(path); err == nil && (disk.Within(private, path) || disk.Within(path, home)) {
				t.Errorf("%s may read %q", arg, path)
			}
		}
	}
}

func TestProgramForAnotherPlatform(t *testing.T) {
	tree{"win.exe": "MZ" + strings.Repeat("\x00", 99)}.Enter(t)
	_, err := resolve(t, "win.exe").Prepare(t.Context(), lang.Options{})
	bottest.WantError[*lang.Unavailable](t, err, "windows")
}
