package intake

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/usage"
)

func TestNames(t *testing.T) {
	tree{
		"greedy.py": "", "alice/main.py": "", "bob/bot.js": "", "carol/run*": "#!/bin/sh\n", "j.smith/bot.py": "",
		"a=b@c:d.py": "", "Zoe\u0308 M/x.py": "", "random/bot.py": "", "plain/bot.py": "",
	}.Enter(t)
	for arg, want := range map[string]string{
		"greedy.py": "greedy", "alice/main.py": "alice", "alice/": "alice", "bob/bot.js": "bob", "carol/run": "carol",
		"j.smith": "j.smith", "a=b@c:d.py": "a-b-c-d", "Zoe\u0308 M": "Zoë M", "plain": "plain", "plain/../plain/.": "plain",
		"骰子=greedy.py": "骰子", "x=a=b@c:d.py": "x", "mine=./random": "mine", "twin=reference": "twin", "guide=guide": "guide",
	} {
		if got := resolve(t, arg).Name; got != want {
			t.Errorf("%s is named %q, want %q", arg, got, want)
		}
	}
	if e := resolve(t, "random"); !e.Builtin {
		t.Error("a folder displaced the built-in of its name")
	}
	if twin := resolve(t, "twin=guide"); twin.Version != resolve(t, "guide").Version || !slices.Equal(prepare(t, twin).Args, []string{"dicearena-builtin", "guide"}) {
		t.Errorf("twin=guide is not guide: %+v", twin)
	}
}

func TestRefusals(t *testing.T) {
	tree{"greedy.py": "", "random/bot.py": "", "a/greedy.py": "", "huge/bot.py": "", "huge/weights": "", "stand.py": ""}.Enter(t)
	bottest.Check(t, os.Truncate("huge/weights", snapshot.MaxBytes+1))
	for args, want := range map[string]string{
		"referenc3":                            `did you mean "reference"`,
		"greedy":                               `did you mean "greedy.py"`,
		"zzzzzz":                               "the built-ins are",
		"gone.go":                              "does not exist",
		"x=":                                   "names no bot",
		"=greedy.py":                           "is empty",
		"a@b=greedy.py":                        "reserved",
		"a\x1bb=greedy.py":                     "control character",
		strings.Repeat("é", 65) + "=greedy.py": "64 characters",
		"./random":                             "NAME=PATH",
		"reference=guide":                      "built-in",
		"greedy.py a/greedy.py":                "NAME=PATH",
		"a greedy.py huge random stand.py":     "use --entries .",
		"guide guide":                          "two bots",
		"huge":                                 "256 MiB",
		strings.Repeat("guide ", 1001):         "1,000",
	} {
		_, err := Finder{}.ResolveAll(strings.Fields(args), nil)
		bottest.WantError[*usage.Error](t, err, want)
	}
}

func TestPathsWithNoBotFailOnlyWhenPrepared(t *testing.T) {
	tree{
		"empty/.keep": "", "notes.txt": "hello", "work.zip": "PK", "two/a.py": "", "two/b.py": "",
		"nested/a/bot.py": "", "nested/b/bot.py": "", "dangling": "->nowhere", "thief/bot.py": "->../two/a.py",
	}.Enter(t)
	for arg, want := range map[string]string{
		"empty": "holds no bot", "notes.txt": "not a bot", "work.zip": "damaged", "two": "several scripts",
		"nested": "--entries", "dangling": "leads nowhere", "thief": "leads outside", os.DevNull: "neither",
	} {
		e := resolve(t, arg)
		again, err := Reopen(e.Name, e.Version, e.Origin())
		bottest.Check(t, err)
		_, err = again.Prepare(t.Context(), lang.Options{})
		bottest.WantError[*lang.Failure](t, err, arg, want)
	}
}

func TestEntryOfAFolder(t *testing.T) {
	for want, files := range map[string]tree{
		"":          {"main.go": "package main", "plot.py": ""},
		"run":       {"run*": "#!/bin/sh", "bot.py": ""},
		"bot.py":    {"bot.py": "", "a.py": "", "run": "notes on running", "gen.go": "//go:build ignore\n\npackage main"},
		"main.js":   {"main.js": "", "lib.js": ""},
		"player.py": {"player.py": "", "test_player.py": "", "weights.json": ""},
		"tagged.go": {"tagged.go": "//go:build ignore\n\npackage main"},
	} {
		files.Enter(t)
		if o := resolve(t, "x=.").Record; o.Entry != want || o.Kind == manifest.KindBroken {
			t.Errorf("%v is run as %+v, want entry %q", files, o, want)
		}
	}
}
