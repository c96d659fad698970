package entrypoint

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// A listing is files by name, with a space before each one's content. A script with none given reads its input.
type listing []string

func (names listing) files() (files []snapshot.File) {
	for _, item := range names {
		name, content, given := strings.Cut(item, " ")
		if !given && (strings.HasSuffix(name, ".py") || strings.HasSuffix(name, ".js")) {
			content = "stdin"
		}
		name = strings.ReplaceAll(name, "·", " ")
		files = append(files, snapshot.File{Name: name, Size: int64(len(content)), Data: []byte(content)})
	}
	slices.SortFunc(files, snapshot.ByName)
	return files
}

var program = "\x7fELF" + strings.Repeat("\x00", 60)

// sample is the main.py that an editor puts in a new project.
const sample = "main.py def print_hi(name):\n    print(f'Hi, {name}')"

const serving = `{"cells": [{"cell_type": "code", "source": "import odds\nserve(odds.best)"}]}`

func TestOfFolder(t *testing.T) {
	for _, c := range []struct {
		want  string // the kind and entry, or where the bot is
		files listing
	}{
		{"go ", listing{"main.go package main", "bot.py"}},
		{"script run", listing{"run #!/bin/sh", "bot.py"}},
		{"python bot.py", listing{"bot.py", "main.py", "run.py", "run.sh #!/bin/sh"}},
		{"python bot.py", listing{"bot.py", "bot-1.py", "more.zip", "fast.c"}},
		{"node main.js", listing{"main.js", "Bot.js"}},
		{"python bot.py", listing{"bot.py.txt", "report.pdf"}},
		{"python bot.py", listing{"bot.py.txt stdin", "odds.py"}},
		{"python player.py", listing{"player.py", "old.py.txt"}},
		{"script run.sh", listing{"run.sh python3 player.py", "player.py", "odds.py"}},
		{"script build", listing{"build #!/bin/sh", "gen.py", "main.c"}},
		{"python run.py", listing{"run.py", "player.py"}},
		{"python Bot.py", listing{"Main.py", "Bot.py"}},
		{"python __main__.py", listing{"__main__.py", "other.py"}},
		{"node index.js", listing{"index.js", "other.js"}},
		{"python start.py", listing{"start.py", "src/bot.py"}},
		{"python player.py", listing{"player.py", "train.py", "helpers.py"}},
		{"python train.py", listing{"train.py"}},
		{"script start.sh", listing{"start.sh #!/bin/sh", "bot.jar"}},
		{"jar ", listing{"bot.jar", "plot.py"}},
		{"java ", listing{"Player.java", "plot.py"}},
		{"java ", listing{"Bot.java", "analyse.py"}},

		// Code decides where names do not.
		{"python player.py", listing{"player.py import odds\nserve(odds.best)", "odds.py SIDES = 6"}},
		{"python player.py", listing{"player.py from base import x\nserve(x)", "base.py serve(y)"}},
		{"python player.py", listing{"player.py import odds\nserve(x)", "odds.py ", "table.py import odds"}},
		{"node player.js", listing{"player.js require('./arena.js').run(f)", "arena.js", "notes.js "}},
		{"python player.py", listing{sample, "player.py serve(choose)"}},
		{"python main.py", listing{"main.py import bot\nserve(bot.choose)", "bot.py import dicearena"}},
		{"python main.py", listing{"main.py from mine.cli import go", "mine/cli.py", "old.py"}},
		{"python main.py", listing{"main.py import subprocess", "player.py"}},
		{"python bot.py", listing{"bot.py import dicearena", "old.py"}},
		{"python bot.py", listing{"bot.py import arena", "arena.py", "play.py import bot\ninput()"}},
		{"python bot.py", listing{"bot.py import course\ncourse.play(choose)", "human.py"}},
		{"python player.py", listing{"bot.py import random\ndef choose(): pass", "player.py"}},
		{"python train.py", listing{"train.py", "notes.py print(1)", "plot.py ", sample}},
		{"python bot.py", listing{"train.py", "bot.py def choose(): pass"}},
		{"python main.py", listing{sample, "odds.py "}},
		{"java ", listing{sample, "Player.java"}},
		{"in hw", listing{sample, "hw/player.py"}},
		{"notebook hw.ipynb", listing{sample, "hw.ipynb " + serving}},

		// A program plays only where its source is absent.
		{"program bot", listing{"bot " + program, "analyse.py", "examples/a.c"}},
		{"program a.out", listing{"a.out " + program}},
		{"c ", listing{"bot " + program, "bot.c"}},
		{"c ", listing{"run " + program, "src/player.c"}},
		{"c ", listing{"a.out " + program, "compile.sh #!/bin/sh", "main.c"}},
		{"script build", listing{"run " + program, "build #!/bin/sh", "Main.hs"}},
		{"python bot.py", listing{"bot " + program, "bot.py"}},
		{"java ", listing{"bot.jar", "Bot.java"}},
		{"in cmd/bot", listing{"bot " + program, "go.mod", "cmd/bot/main.go package main"}},

		// A notebook counts only if it calls serve, and displaces no other bot unless it has a usual name.
		{"notebook hw.ipynb", listing{"hw.ipynb " + serving, "plots.ipynb {}", "odds.py", "train.py", "lib/table.py"}},
		{"notebook bot.ipynb", listing{"bot.ipynb " + serving, "hw.ipynb " + serving, "a.py", "b.py"}},
		{"python bot.py", listing{"bot.ipynb " + serving, "bot.py"}},
		{"python player.py", listing{"hw.ipynb " + serving, "player.py"}},
		{"python player.py", listing{"bot.ipynb {}", "player.py"}},
		{"c ", listing{"hw.ipynb " + serving, "player.c"}},
		{"in mine", listing{"demo.ipynb " + serving, "mine/bot.py"}},
		{"in mine", listing{"demos/a.ipynb " + serving, "mine/player.py"}},
		{"in hw", listing{"hw/a.ipynb " + serving, "plots/b.ipynb {}"}},

		{"cpp ", listing{"src/main.cpp", "include/dice.h"}},
		{"rust ", listing{"Cargo.toml", "src/main.rs", "target/release/bot " + program}},
		{"python src/bot.py", listing{"src/bot.py", "data/weights.json", "setup.py import setuptools"}},

		{"in src", listing{"src/bot.py", "report.pdf"}},
		{"in a/b", listing{"a/b/bot.py", "a/b/fast.c", "a/notes.txt"}},
		{"in mybot", listing{"mybot/bot.py", "old/bot.py", "figures/plot.py", "node_modules/x/index.js"}},
		{"in cmd/bot", listing{"go.mod", "dice.go package dice", "cmd/bot/main.go package main"}},
		{"in hw/bot.zip", listing{"hw/bot.zip", "hw/report.pdf"}},
		{"in bot", listing{"bot.zip", "bot/bot.py"}},
	} {
		choice, err := OfFolder(c.files.files())
		got := string(choice.Kind) + " " + choice.Entry
		if choice.Inside != "" {
			got = "in " + choice.Inside
		}
		if got != c.want || err != nil {
			t.Errorf("%.40q: got %q, %v; want %q", c.files, got, err, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, files := range map[string]listing{
		"several scripts (a.py, b.py); name the one to run bot.py": {"a.py", "b.py", "plot.py"},
		"several scripts (bot.js, bot.py); keep one":               {"bot.js", "bot.py"},
		"several scripts (odds.py, player.py)":                     {"hw/player.py", "hw/odds.py", "hw/" + sample},
		"could be the bot (go.sh, main.c)":                         {"go.sh #!/bin/sh", "main.c"},
		"could be the bot (player.py, fast.c)":                     {"player.py", "fast.c"},
		"several bots in subfolders (v1, v2)":                      {"v1/bot.py", "v2/bot.py"},
		"several archives (a.zip, b.tgz)":                          {"a.zip", "b.tgz"},
		`"hw.ipynb" is a notebook in which no cell calls serve`:    {"hw.ipynb {}", "a.pdf"},
		"several notebooks (a.ipynb, b.ipynb)":                     {"a.ipynb " + serving, "b.ipynb " + serving},
		`"hw/a.PDF" is a PDF; hand in the source`:                  {"hw/a.PDF"},
		`"bot.rar" is an archive of a kind`:                        {"bot.rar"},
		`only files such as "notes"`:                               {"notes"},
		"nested more than 12 deep":                                 {strings.Repeat("a/", 13) + "bot.py"},
	} {
		if _, err := OfFolder(files.files()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", files, err, want)
		}
	}
}

func TestWhatElseFitsIsToldOf(t *testing.T) {
	for _, c := range []struct {
		want  string
		files listing
	}{
		{"bot.py is run, because its name comes before main.py; if that is wrong, rename it", listing{"bot.py", "main.py"}},
		{"bot.py is run, and not bot.ipynb; to run the notebook, remove bot.py", listing{"bot.py", "bot.ipynb " + serving}},
		{"main.py is not run, because it neither calls serve nor reads standard input", listing{sample, "old.py"}},
		{"main.py is run, and not player.py; to be sure, name the one to run bot.py", listing{"main.py", "player.py"}},
		{"try.py is run, and not player.py; to be sure, name the one to run bot.py", listing{"try.py import player", "player.py"}},
		{"main.py is not run, because it neither calls serve nor reads standard input", listing{sample, "old/bot.py", "old/main.py"}},
		{"", listing{"bot.py", "old.py"}},
		{"", listing{"main.py import player", "player.py"}},
		{"", listing{"main.py import bot\nserve(bot.choose)", "bot.py "}},
		{"", listing{"player.py import odds\nserve(odds.best)", "odds.py "}},
		{"", listing{"run #!/bin/sh", "bot.py "}},
	} {
		if choice, err := OfFolder(c.files.files()); choice.Note != c.want || err != nil {
			t.Errorf("%q: the note is %q, and the error %v", c.files, choice.Note, err)
		}
	}
}

func TestLatest(t *testing.T) {
	for _, c := range []struct {
		files, want listing
		order       []string
	}{
		{files: listing{"bot.py old", "bot-1.py mid", "bot-10.py new", "bot-2.py mid"}, want: listing{"bot.py new"}},
		{files: listing{"hw.ipynb old", "hw-1.ipynb " + serving}, want: listing{"hw.ipynb " + serving}},
		{files: listing{"bot.py a", "hw-1.ipynb {}", "hw.ipynb {}"}, want: listing{"bot.py a", "hw-1.ipynb {}", "hw.ipynb {}"}},
		{files: listing{"bot.py old", "bot·(1).py.txt new"}, want: listing{"bot.py new"}},
		{files: listing{"bot.py new", "bot-1.py old"}, order: []string{"bot-1.py", "bot.py"}, want: listing{"bot.py new"}},
		{files: listing{"bot.py import odds", "odds-1.py x"}, want: listing{"bot.py import odds", "odds.py x"}},
		{files: listing{"Bot-3.java x"}, want: listing{"Bot.java x"}},
		{files: listing{"bot.tar.gz old", "bot-1.tar.gz new"}, want: listing{"bot.tar.gz new"}},
		{files: listing{"bot.py", "w-1.json x"}, order: []string{"bot.py", "w-1.json"}, want: listing{"bot.py", "w-1.json x", "w.json x"}},
		{files: listing{"bot.py # was bot-1", "bot-1.py new"}, want: listing{"bot.py new"}},
		// These were numbered by their author.
		{files: listing{"bot.py open(f'w-{i}.json')", "w-1.json", "w-2.json"}},
		{files: listing{"bot.js require('./part-1')", "part-1.js", "part-2.js"}},
		{files: listing{"main.c", "table-1.c", "table-2.c"}},
		{files: listing{"plan-9.py"}},
		{files: listing{"run.sh", "bot-1.py", "bot-2.py"}},
	} {
		if c.want == nil {
			c.want = c.files
		}
		got, _ := Latest(c.files.files(), c.order)
		if !maps.Equal(contents(got), contents(c.want.files())) {
			t.Errorf("%q: got %q, want %q", c.files, contents(got), c.want)
		}
	}
}

func contents(files []snapshot.File) map[string]string {
	byName := map[string]string{}
	for _, f := range files {
		byName[f.Name] = string(f.Data)
	}
	return byName
}

func TestLooksLikeAClass(t *testing.T) {
	for _, c := range []struct {
		entry string
		files listing
		want  bool
	}{
		{"", listing{"ana.py", "ben.py", "cy.go package main"}, true},
		{"cy.py", listing{"ana/bot.py", "ben.zip", "cy.py"}, true},
		{"bot.py", listing{"bot.py", "v1/bot.py", "v2/bot.py"}, false},
		{"", listing{"main.go package main", "a.py", "b.py"}, false},
		{"cy.py", listing{"cy.py", "old/bot.py", "weights.zip"}, false},
	} {
		if got := LooksLikeAClass(c.files.files(), c.entry); got != c.want {
			t.Errorf("%q: got %v", c.files, got)
		}
	}
}

// Whatever the names, no two files end with one name, and the entry is one of them.
func FuzzNames(f *testing.F) {
	f.Add("bot.py|bot-1.py|bot (2).py.txt|src/bot.py")
	f.Add("a.py/x|a.py.txt|a-1.py|run.sh.txt|-1.c")
	f.Add("src/src/Main.py|src/data|x.json|a-1-1.zip|a-1.zip")
	f.Fuzz(func(t *testing.T, list string) {
		var files []snapshot.File
		for _, name := range slices.Compact(slices.Sorted(strings.SplitSeq(list, "|"))) {
			if fs.ValidPath(name) && name != "." {
				files = append(files, snapshot.File{Name: name, Size: 5, Data: []byte("stdin")})
			}
		}
		files, _ = Latest(files, nil)
		choice, err := OfFolder(files)
		if len(contents(files)) != len(files) {
			t.Errorf("names repeat in %v", files)
		}
		if err == nil && choice.Inside == "" && (choice.Kind == "" || choice.Entry != "" && snapshot.Named(files, choice.Entry) == nil) {
			t.Errorf("chose %+v", choice)
		}
	})
}
