package authoring

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestOnePolicyInThreeLanguages(t *testing.T) {
	t.Parallel()
	u := newUser(t, "python3", "node")
	files := []string{"policy.go", "policy.py", "policy.js"}
	for _, name := range files {
		u.Write(name, read(t, "testdata/policy", name))
	}
	for _, rules := range []string{"standard", "players=3,fewer-rolls,roll-limit,aces-wild", "pointy,straight-high"} {
		var first tournament
		for i, name := range files {
			got := play(u, name, "guide", "--rules", rules, "--matches", "150")
			for j, standing := range got.Standings {
				got.Standings[j].Version = ""
				if standing.Forfeits > 0 || len(got.Standings) != 3 {
					t.Fatalf("%s under %s did not play cleanly: %+v", name, rules, got)
				}
			}
			if i == 0 {
				first = got
			} else if !reflect.DeepEqual(got, first) {
				t.Errorf("under %s, %s gave\n%+v\nand %s gave\n%+v", rules, name, got, files[0], first)
			}
		}
	}
}

func TestNewBotsPlayAlike(t *testing.T) {
	t.Parallel()
	u := newUser(t, "python3", "node", "g++", "rustc", "javac")
	var inGo []tournament
	for _, language := range []string{"go", "python", "javascript", "cpp", "rust", "java"} {
		u.Run("new", language, "--lang", language).Expect(0)
		for i, options := range []string{"", ":min-face=5"} {
			got := play(u, "mine="+language+options, "stand", "--matches", "100", "--rules", "players=3,aces-wild")
			if language == "go" {
				inGo = append(inGo, got)
			}
			if len(got.Tables) != 1 || got.Decisions != inGo[i].Decisions || !reflect.DeepEqual(got.Tables, inGo[i].Tables) {
				t.Errorf("%s%s gave %+v, and Go gave %+v", language, options, got, inGo[i])
			}
		}
	}
	if reflect.DeepEqual(inGo[0].Tables, inGo[1].Tables) {
		t.Error("the option changes nothing")
	}
}

func TestClassFolder(t *testing.T) {
	t.Parallel()
	u := newUser(t, "python3", "node")
	windows := func(name string) string {
		return "\ufeff" + strings.ReplaceAll(read(t, "testdata/policy", name), "\n", "\r\n")
	}
	for name, content := range map[string]string{
		"Zoë Müller/main.go": windows("policy.go"),
		"José's bot.py":      windows("policy.py"),
		"李/bot.js":           windows("policy.js"),
		"sam/run":            "\ufeff#!/usr/bin/env bash\r\npython3 src/play.py\r\n",
		"sam/src/play.py":    "import sys\nanswer = open('answer.txt').read()\nfor _ in sys.stdin: print(answer, flush=True)\n",
		"sam/answer.txt":     "[]",
		"typo/main.go":       "package main\n\nfunc main() { oops }\n",
		"syntax/bot.py":      "def (",
		"empty/README.md":    "to do",
		"grades.csv":         "name,grade\n",
	} {
		u.Write(filepath.Join("submissions", name), content)
	}
	if err := os.Chmod(filepath.Join(u.Dir, "submissions", "José's bot.py"), 0o644); err != nil {
		t.Fatal(err)
	}
	args, _ := fs.Glob(os.DirFS(u.Dir), "submissions/*")
	result := play(u, append(args, "--matches", "20")...)

	var got []string
	for _, s := range result.Standings {
		if s.Matches == 4*20 && s.Forfeits == 0 {
			got = append(got, s.Bot+" played")
		}
	}
	for _, d := range result.Disqualified {
		got = append(got, d.Bot+" "+d.Reason)
		if d.Bot == "typo" && !strings.Contains(d.Detail, "submissions/typo/main.go:3:15: undefined: oops") {
			t.Errorf("the compiler's message is %q", d.Detail)
		}
	}
	slices.Sort(got)
	want := []string{
		"José's bot played", "Zoë Müller played", "empty start", "grades start", "reference played",
		"sam played", "syntax start", "typo build", "李 played",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q\n%+v", got, want, result)
	}
}

func TestRunInsideTheBotsFolder(t *testing.T) {
	t.Parallel()
	u := newUser(t, "python3")
	u.Run("new", "mybot", "--lang", "python").Expect(0)
	u.Dir = filepath.Join(u.Dir, "mybot")
	run(t, u.Dir, nil, "python3", "-m", "venv", "--without-pip", ".venv")
	sites, _ := filepath.Glob(filepath.Join(u.Dir, ".venv/lib/*/site-packages"))
	site, _ := filepath.Rel(u.Dir, sites[0])
	u.Write(filepath.Join(site, "installed.py"), "")
	u.Write("bot.py", strings.Replace(read(t, u.Dir, "bot.py"), "import argparse", "import argparse, installed", 1))

	versions := map[string]bool{}
	for _, db := range []string{"dicearena.db", "club.sqlite", "club.sqlite"} {
		for _, s := range play(u, ".", "stand", "--matches", "10", "--db", db).Standings {
			if s.Bot == "mybot" && s.Forfeits == 0 {
				versions[s.Version] = true
			}
		}
		run(t, u.Dir, nil, ".venv/bin/python", "-m", "unittest")
	}
	if len(versions) != 1 {
		t.Errorf("mybot played as the versions %v, want one", versions)
	}
}
