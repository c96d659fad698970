package lang_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/dev/bottest"
)

func TestAScriptStartsNoProgramOlderThanItsSource(t *testing.T) {
	program := idleProgram(t)
	written := time.Now().Add(-time.Hour)
	const startsBot = "#!/bin/sh\nexec ./bot\n"
	for name, c := range map[string]struct {
		files  tree
		edited string
		want   string
	}{
		"C":                     {tree{"run": startsBot, "bot*": program, "bot.c": ""}, "bot.c", "run starts bot, which is older than bot.c"},
		"Rust":                  {tree{"run": startsBot, "bot*": program, "src/main.rs": ""}, "src/main.rs", "older than src/main.rs"},
		"Java":                  {tree{"run": "#!/bin/sh\njava Bot\n", "Bot.class": "", "Bot.java": ""}, "Bot.java", "starts Bot.class"},
		"compiled since":        {tree{"run": startsBot, "bot*": program, "bot.c": ""}, "bot", ""},
		"another program's":     {tree{"run": startsBot, "bot*": program, "train.c": ""}, "train.c", ""},
		"it has a build script": {tree{"run": startsBot, "build": "make", "bot*": program, "bot.c": ""}, "bot.c", ""},
		"run compiles it":       {tree{"run": "#!/bin/sh\nmake && ./bot\n", "bot*": program, "bot.c": ""}, "bot.c", ""},
	} {
		t.Run(name, func(t *testing.T) {
			in := inParallel(t, c.files.Under("a"))
			for file := range c.files {
				bottest.Check(t, os.Chtimes(in.path("a/"+strings.TrimSuffix(file, "*")), time.Time{}, written))
			}
			bottest.Check(t, os.Chtimes(in.path("a/"+c.edited), time.Time{}, written.Add(time.Minute)))
			got := resolve(t, in.path("a")).Problem()
			if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
				t.Errorf("the problem is %q, want %q", got, c.want)
			}
		})
	}
}
