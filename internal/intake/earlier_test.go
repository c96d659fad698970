package intake

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/usage"
)

// saying is a bot that prints a word and its options.
func saying(word string) string { return "#!/bin/sh\necho " + word + " \"$@\"\n" }

// play prepares a bot as a command would, and gives what it prints.
func play(t *testing.T, arg string) string {
	t.Helper()
	e := resolve(t, arg)
	p := prepare(t, e)
	e.Played()
	if stored := manifest.Argument(e.Name, e.Version, e.Origin()); resolve(t, stored).Version != e.Version {
		t.Errorf("%s is stored as %s, which is another version", arg, stored)
	}
	return bottest.Output(t, p)
}

func wantPlay(t *testing.T, arg, want string) {
	t.Helper()
	if got := play(t, arg); got != want {
		t.Errorf("%s prints %q, want %q", arg, got, want)
	}
}

func wantRefusal(t *testing.T, arg string, parts ...string) {
	t.Helper()
	_, err := Resolve(arg)
	bottest.WantError[*usage.Error](t, err, parts...)
}

func TestPrevious(t *testing.T) {
	edit := func(word string) { tree{"b/run": saying(word)}.Write(t) }
	tree{"b/run": saying("one")}.Enter(t)
	wantPlay(t, "b", "one")
	wantRefusal(t, "b@previous", "no other version", "(as it is now)")
	edit("two")
	for range 2 {
		wantPlay(t, "b:deep", "two --deep")
		wantPlay(t, "b@previous", "one")
	}
	edit("never started")
	prepare(t, resolve(t, "b"))
	edit("three")
	wantPlay(t, "x=./b/@previous:deep", "two --deep")
	wantPlay(t, "b:deep@previous", "two --deep")
	if got := namesOf(resolveAll(t, "b b@previous b@previous:deep")); !slices.Equal(got, []string{"b", "b@previous", "b@previous:deep"}) {
		t.Errorf("the names are %q", got)
	}

	two := resolve(t, "b@previous")
	bottest.Check(t, two.Snapshot.Cache.Discard(two.Snapshot.ID))
	edit("one")
	one := resolve(t, "b").Version[:7]
	edit("three")
	wantRefusal(t, "b@previous", two.Version[:7]+" are no longer", "b@"+one)

	tree{"b@previous": saying("a file")}.Write(t)
	wantPlay(t, "b@previous", "a file")
	wantRefusal(t, "gone@previous", "unknown bot")
	wantRefusal(t, "guide@previous", "has only the version")
	wantRefusal(t, "b@", "after the @")
}

func TestAVersionAsRatingsPrintIt(t *testing.T) {
	tree{"greedy.sh": saying("old"), "class/ana.sh": saying("ana")}.Enter(t)
	plain := resolve(t, "greedy.sh")
	deep := resolve(t, "greedy.sh:deep")
	ana := entries(t, "class")[0]
	wantPlay(t, "greedy.sh:deep", "old --deep")
	prepare(t, ana)
	tree{"greedy.sh": saying("new"), "class/ana.sh": ""}.Write(t)
	wantPlay(t, "greedy.sh@"+plain.Version, "old")
	wantPlay(t, "greedy@"+plain.Version[:7]+":a=1", "old --a=1")
	wantPlay(t, "greedy:deep@"+deep.Version[:7], "old --deep")
	wantPlay(t, ana.Arg, "ana")
	if !resolve(t, ana.Arg).IsEntry() {
		t.Errorf("%s is no longer an entry", ana.Arg)
	}
	wantRefusal(t, "greedy.sh@0000000", "no such version", "greedy.sh@"+plain.Version[:7])
	wantRefusal(t, "class@"+plain.Version[:7], "no such version")

	// Another machine has only the database.
	db := oneVersion{Stored: Stored{Name: deep.Name, Version: deep.Version, Origin: deep.Origin()}}
	packed, err := deep.Pack()
	bottest.Check(t, err)
	t.Setenv("DICEARENA_CACHE", t.TempDir())
	arg := "greedy.sh@" + deep.Version[:7]
	_, err = Finder{Rated: db}.Resolve(arg)
	bottest.WantError[*usage.Error](t, err, "no longer in the cache or the database")
	db.packed = packed
	e, err := Finder{Rated: db}.Resolve(arg)
	bottest.Check(t, err)
	if got := bottest.Output(t, prepare(t, e)); got != "old --deep" || e.Version != deep.Version {
		t.Errorf("%s prints %q", arg, got)
	}
}

// oneVersion is a database of one bot, whose files it may lack.
type oneVersion struct {
	Stored
	packed []byte
}

func (db oneVersion) Versions(string, string) ([]Stored, error) { return []Stored{db.Stored}, nil }

func (db oneVersion) Files(string) ([]byte, error) {
	if db.packed == nil {
		return nil, os.ErrNotExist
	}
	return db.packed, nil
}

func runGit(t *testing.T, commands ...string) {
	t.Helper()
	for _, command := range commands {
		if out, err := exec.Command("git", strings.Fields("-c user.name=t -c user.email=t@example.com "+command)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", command, err, out)
		}
	}
}

func TestGitRevisions(t *testing.T) {
	bottest.Need(t, "git")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	tree{
		"my bots/b/run*": "#!/bin/sh\ncat link", "my bots/b/word": "one", "my bots/b/link": "->word", "old.sh": saying("old"), "out": "->/",
		"go.mod": "module m", "odds/odds.go": "package odds", "g/main.go": "package main\nimport \"m/odds\"", ".gitattributes": "word filter=x",
	}.Enter(t)
	wantRefusal(t, "old.sh@HEAD", "no git repository")
	versions := map[string]string{"my bots/b": resolve(t, "my bots/b").Version, "g": resolve(t, "g").Version}
	runGit(t, "init", "add .", "commit -m one", "tag v1", "branch fix/a", "rm old.sh")
	tree{"my bots/b/word": "two", "odds/odds.go": "package odds // edited", "new.sh": saying("new")}.Write(t)
	runGit(t, "add .", "commit -m two", "config filter.x.smudge false", "config filter.x.required true")
	tree{"my bots/b/word": "three"}.Write(t)

	for arg, want := range map[string]string{
		"my bots/b@HEAD": "two", "my bots/b@HEAD~1": "one", "my bots/b@v1": "one", "my bots/b@fix/a": "one", "my bots/b@HEAD@{1}": "one", "old.sh@v1:deep": "old --deep",
	} {
		wantPlay(t, arg, want)
	}
	for path, want := range versions {
		e := resolve(t, path+"@HEAD^")
		t.Setenv("DICEARENA_CACHE", t.TempDir())
		if _, err := Reopen(e.Name, e.Version, e.Origin()); err != nil || e.Version != want {
			t.Errorf("%s has version %.7s, want %.7s; reopened with %v", e.Name, e.Version, want, err)
		}
	}
	wantRefusal(t, "new.sh@v1", "not in that commit")
	for _, revision := range []string{"v9", "--output=written", "$(touch written)", "HEAD;touch written", "^HEAD"} {
		wantRefusal(t, "new.sh@"+revision, "no such revision", "its last git commits")
	}
	if disk.Exists("written") {
		t.Error("a revision was taken for a command")
	}

	// A version wins over a tag of the same text.
	three := resolve(t, "my bots/b").Version[:7]
	runGit(t, "tag "+three+" v1")
	wantPlay(t, "my bots/b@"+three, "three")
}
