package entrypoint

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// A folder is files by name, with a space before each one's content. "+" reads input.
type folder []string

func (names folder) files() (files []snapshot.File) {
	for _, item := range names {
		name, content, _ := strings.Cut(item, " ")
		if content == "+" {
			content = "for line in sys.stdin: pass"
		}
		name = strings.ReplaceAll(name, "·", " ")
		files = append(files, snapshot.File{Name: name, Size: int64(len(content)), Data: []byte(content)})
	}
	slices.SortFunc(files, snapshot.ByName)
	return files
}

var program = "\x7fELF" + strings.Repeat("\x00", 60)

func TestOfFolder(t *testing.T) {
	for _, c := range []struct {
		want  string // the kind and entry, or where the bot is
		files folder
	}{
		// What the first release played.
		{"python player.py", folder{"player.py +", "run.sh python3 player.py"}},
		{"python bot.py", folder{"bot.py +", "run.py import bot", "run.sh #!/bin/sh"}},
		{"python bot.py", folder{"bot.py import course\ncourse.play()", "human.py +"}},
		{"python start.py", folder{"start.py from src import bot", "src/bot.py +"}},
		{"python start.py", folder{"start.py import subprocess", "Bot.java class"}},
		{"script go.sh", folder{"go.sh #!/bin/sh", "main.c int main()"}},
		{"program bot", folder{"bot " + program, "bot.c int main()"}},
		{"python bot.py", folder{"bot.py +", "bot-1.py +", "more.zip"}},

		{"script run.sh", folder{"run.sh python3 player.py", "player.py +", "helper.py"}},
		{"python run.py", folder{"run.py import player", "player.py +"}},
		{"python Main.py", folder{"Main.py from Bot import play", "Bot.py +"}},
		{"python __main__.py", folder{"__main__.py +", "other.py +"}},
		{"node index.js", folder{"index.js +", "other.js +"}},
		{"node play.js", folder{"play.js const {go} = require('./lines.js')", "lines.js +"}},
		{"python player.py", folder{"player.py import json, lines  # not odds", "lines.py +", "odds.py import math"}},
		{"python player.py", folder{"player.py +", "train.py import player"}},
		{"python player.py", folder{"player.py +", "main.py print('Hi')"}},
		{"script start.sh", folder{"start.sh #!/bin/sh\npython3 player.py", "player.py +"}},
		{"python bot.py", folder{"bot.py.txt +", "report.pdf"}},
		{"python bot.py", folder{"bot.py.txt +", "helper.py"}},
		{"script build", folder{"build #!/bin/sh", "gen.py +", "main.c"}},
		{"java ", folder{"Bot.java", "plot.py import matplotlib"}},
		{"c ", folder{"a.out " + program, "compile.sh #!/bin/sh\ncc main.c", "main.c"}},
		{"cpp ", folder{"src/main.cpp", "include/dice.h"}},
		{"rust ", folder{"Cargo.toml", "src/main.rs", "target/release/bot " + program}},
		{"python src/bot.py", folder{"src/bot.py +", "data/weights.json", "setup.py import setuptools"}},

		{"in src", folder{"src/bot.py +", "report.pdf"}},
		{"in a/b", folder{"a/b/bot.py +", "a/b/fast.c", "a/notes.txt"}},
		{"in mybot", folder{"mybot/bot.py +", "old/bot.py +", "figures/plot.py", "node_modules/x/index.js +"}},
		{"in cmd/bot", folder{"go.mod", "dice.go package dice", "cmd/bot/main.go package main"}},
		{"in hw/bot.zip", folder{"hw/bot.zip", "hw/report.pdf"}},
		{"in bot", folder{"bot.zip", "bot/bot.py +"}},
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
	for want, files := range map[string]folder{
		"several scripts (a.py, b.py); name the one to run bot.py": {"a.py +", "b.py +", "c.py"},
		"several bots in subfolders (v1, v2)":                      {"v1/bot.py +", "v2/bot.py +"},
		"several archives (a.zip, b.tgz)":                          {"a.zip", "b.tgz"},
		`"hw.ipynb" is a notebook; export it`:                      {"hw.ipynb", "a.pdf"},
		`"a.PDF" is a PDF; hand in the source`:                     {"hw/a.PDF"},
		`"bot.rar" is an archive of a kind`:                        {"bot.rar"},
		`only files such as "notes"`:                               {"notes"},
		"nested more than 12 deep":                                 {strings.Repeat("a/", 13) + "bot.py +"},
	} {
		if _, err := OfFolder(files.files()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", files, err, want)
		}
	}
}

func TestLatest(t *testing.T) {
	for _, c := range []struct {
		files, want folder
		order       []string
	}{
		{files: folder{"bot.py old", "bot-1.py mid", "bot-10.py new", "bot-2.py mid"}, want: folder{"bot.py new"}},
		{files: folder{"bot.py old", "bot·(1).py.txt new"}, want: folder{"bot.py new"}},
		{files: folder{"bot.py new", "bot-1.py old"}, order: []string{"bot-1.py", "bot.py"}, want: folder{"bot.py new"}},
		{files: folder{"bot.py import odds", "odds-1.py x"}, want: folder{"bot.py import odds", "odds.py x"}},
		{files: folder{"Bot-3.java x"}, want: folder{"Bot.java x"}},
		{files: folder{"bot.tar.gz old", "bot-1.tar.gz new"}, want: folder{"bot.tar.gz new"}},
		{files: folder{"bot.py open('w.json')", "w-1.json x"}, want: folder{"bot.py open('w.json')", "w.json x"}},
		// These were numbered by their author.
		{files: folder{"bot.py open(f'w-{i}.json')", "w-1.json", "w-2.json"}},
		{files: folder{"bot.js require('./part-1')", "part-1.js", "part-2.js"}},
		{files: folder{"main.c", "table-1.c", "table-2.c"}},
		{files: folder{"plan-9.py"}},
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
		files folder
		want  bool
	}{
		{"", folder{"ana.py +", "ben.py +", "cy.go package main"}, true},
		{"cy.py", folder{"ana/bot.py", "ben.zip", "cy.py +"}, true},
		{"bot.py", folder{"bot.py +", "v1/bot.py", "v2/bot.py"}, false},
		{"", folder{"main.go package main", "a.py +", "b.py +"}, false},
		{"cy.py", folder{"cy.py +", "old/bot.py", "weights.zip"}, false},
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
