package lang_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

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

func TestProgramForAnotherPlatform(t *testing.T) {
	tree{"win.exe": "MZ" + strings.Repeat("\x00", 99)}.Enter(t)
	_, err := resolve(t, "win.exe").Prepare(t.Context(), lang.Options{})
	bottest.WantError[*lang.Unavailable](t, err, "windows")
}
