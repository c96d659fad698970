package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
	"github.com/dicearena/dicearena/internal/dev/bottest"
)

// commit makes a repository of the files in a new current folder.
func commit(t *testing.T, files bottest.Tree) {
	t.Helper()
	bottest.Need(t, "git")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	files.Enter(t)
	for _, command := range []string{"init", "add .", "-c user.name=t -c user.email=t@example.com commit -m one"} {
		if out, err := exec.Command("git", strings.Fields(command)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", command, err, out)
		}
	}
}

func find(t *testing.T, name string) Path {
	t.Helper()
	absolute, err := filepath.Abs(name)
	bottest.Check(t, err)
	p, err := Find(absolute)
	bottest.Check(t, err)
	return p
}

func TestExportGivesWhatWasCommitted(t *testing.T) {
	commit(t, bottest.Tree{
		"b/run*": "#!/bin/sh", "b/data/word": "old", "b/link": "->data/word", "b/.secret": "", "other.py": "",
		"m/go.mod": "module m", "m/odds/odds.go": "", "m/bot/main.go": "",
	})
	bottest.Check(t, os.RemoveAll("b"))

	dir := t.TempDir()
	bot, err := find(t, "b").Export("HEAD", dir)
	bottest.Check(t, err)
	if got := string(disk.Head(filepath.Join(bot, "link"), 9)); got != "old" {
		t.Errorf("the link leads to %q", got)
	}
	if info, err := os.Stat(filepath.Join(bot, "run")); err != nil || info.Mode()&0o100 == 0 {
		t.Errorf("run is not executable: %v", err)
	}
	_, err = find(t, "m/bot").Export("HEAD", dir)
	bottest.Check(t, err)
	for name, want := range map[string]bool{"b/.secret": false, "other.py": false, "m/go.mod": true, "m/odds/odds.go": true} {
		if disk.Exists(filepath.Join(dir, name)) != want {
			t.Errorf("%s: want it exported to be %v", name, want)
		}
	}
}

func TestRevisionsAndRefusals(t *testing.T) {
	commit(t, bottest.Tree{"bot.py": "", "deep/" + strings.Repeat("a/", snapshot.MaxDepth+1) + "x": ""})
	bot := find(t, "bot.py")
	head, err := bot.Commit("HEAD")
	bottest.Check(t, err)
	if recent := bot.Recent(); len(recent) != 1 || !strings.HasPrefix(head, recent[0]) {
		t.Errorf("the recent commits are %q, and the last is %s", recent, head)
	}
	for _, revision := range []string{"HEAD~1", "--all", "^HEAD", "HEAD:bot.py"} {
		_, err := bot.Commit(revision)
		bottest.WantError[error](t, err, "no such revision")
	}
	for name, want := range map[string]string{"new.py": "not in that commit", "deep": "100 folders deep"} {
		_, err := find(t, name).Export(head, t.TempDir())
		bottest.WantError[error](t, err, want)
	}
	_, err = Find(t.TempDir())
	bottest.WantError[error](t, err, "in no git repository")
}
