package remedy

import (
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

func TestAdviceNamesTheSlip(t *testing.T) {
	spec := &process.Spec{Program: process.Program{Lines: true}}
	for _, c := range []struct {
		failure   Failure
		fix, hint string
	}{
		{Failure{Reason: "build"}, "compiler", ""},
		{Failure{Reason: process.Start}, "own file or folder", "dicearena new"},
		{Failure{Spec: spec, Reason: process.Illegal, Detail: `it wrote "None"`}, "gave nothing back", ""},
		{Failure{Spec: spec, Reason: process.Illegal, Detail: `it wrote "thinking"`}, "standard error", ""},
		{Failure{Spec: spec, Reason: process.Timeout}, "loop", "--move-time"},
		{Failure{Spec: spec, Reason: process.Memory}, "memory", "--memory"},
		{Failure{Spec: spec, Reason: process.Start, Detail: "no first answer"}, "flush", "--start-time"},
		{Failure{Spec: spec, Reason: process.Start, Detail: "exit status 0"}, "line after line", ""},
		{Failure{Spec: spec, Reason: process.Panic, Detail: "ModuleNotFoundError"}, "imports", ".venv"},
		{Failure{Spec: spec, Reason: process.Crash, Detail: "Permission denied"}, "confined", "--allow-read"},
	} {
		got := c.failure.Advice()
		if !strings.Contains(got.Fix, c.fix) || !strings.Contains(got.Hint, c.hint) {
			t.Errorf("%s (%s): got %+v, want %q and %q in it", c.failure.Reason, c.failure.Detail, got, c.fix, c.hint)
		}
		if strings.Contains(got.Fix, " --") {
			t.Errorf("a fix names a flag, though its reader may have no command line: %s", got.Fix)
		}
	}
}

func TestTheSiteIsTheFirstLineOfTheBotsOwn(t *testing.T) {
	files := []snapshot.File{{Name: "bot.py"}, {Name: "odds.py"}, {Name: "lib/odds.py"}}
	bot := manifest.Manifest{Snapshot: &snapshot.Snapshot{Files: files}}
	for _, c := range []struct {
		detail, file string
		line         int
	}{
		{"IndexError (bot.py:12)", "bot.py", 12},
		{"at random.py:340, from bot.py:7", "bot.py", 7},
		{`C:\copy\lib\odds.py:3`, "lib/odds.py", 3},
		{"robot.py:5", "", 0},
		{"bot.py has no line", "", 0},
	} {
		file, line := Failure{Bot: bot, Detail: c.detail}.Site()
		if file != c.file || line != c.line {
			t.Errorf("%s: got %s:%d, want %s:%d", c.detail, file, line, c.file, c.line)
		}
	}
}
