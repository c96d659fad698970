package intake

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/usage"
)

const printArguments = "#!/bin/sh\nfor a; do printf '[%s]' \"$a\"; done\n"

func TestOptionsAreFlags(t *testing.T) {
	tree{"a.sh": printArguments, "a.sh:deep": printArguments, "lr=1/run": printArguments, "p.py": "import sys\nprint(*sys.argv[1:])"}.Enter(t)
	for arg, want := range map[string][2]string{
		"a.sh:risk=0.3,deep":        {"a:risk=0.3,deep", "[--risk=0.3][--deep]"},
		"x=a.sh:risk=0.3":           {"x", "[--risk=0.3]"},
		"a.sh: --risk = -1, empty=": {"a:risk=-1,empty=", "[--risk=-1][--empty=]"},
		"a.sh:s=$(id) `id`;*'":      {"a:s=$(id) `id`;*'", "[--s=$(id) `id`;*']"},
		"a.sh:url=a://b@c=d":        {"a:url=a:--b@c=d", "[--url=a://b@c=d]"},
		"a.sh:x=guide":              {"a:x=guide", "[--x=guide]"},
		"a.sh:deep":                 {"a", ""},
		"lr=1:deep":                 {"lr-1:deep", "[--deep]"},
		"p.py:depth=2":              {"p:depth=2", "--depth=2"},
	} {
		e := resolve(t, arg)
		if got := [2]string{e.Name, bottest.Output(t, prepare(t, e))}; got != want {
			t.Errorf("%s: got %q, want %q", arg, got, want)
		}
	}
	long := "a.sh:weights=" + strings.Repeat("1", 80)
	if names := namesOf(resolveAll(t, long+"1 "+long+"2")); len([]rune(names[0])) != manifest.MaxNameLength {
		t.Errorf("long options give the names %q", names)
	}
}

func TestBadOptions(t *testing.T) {
	tree{"a.py": ""}.Enter(t)
	for arg, want := range map[string]string{
		"a.py:": "not an option", "a.py:a,,b": "not an option", "a.py:=1": "not an option", "a.py:a b=1": "not an option",
		"a.py:a=1,a=2": "twice", "a.py:a=\x00": "control", "a.py:a=" + strings.Repeat("1", 9000): "8 KiB",
		"guide:deep": "takes no options", "x=guide:deep": "takes no options", "gone.py:risk=1": `"gone.py" does not exist`,
	} {
		_, err := Resolve(arg)
		bottest.WantError[*usage.Error](t, err, want)
	}
}

func TestOptionsArePartOfTheVersion(t *testing.T) {
	tree{"a.sh": printArguments}.Enter(t)
	plain := resolve(t, "a.sh")
	e := resolve(t, "a.sh:risk=1,deep")
	if want := fmt.Sprintf("%x", sha256.Sum256([]byte(plain.Version+" options deep,risk=1"))); e.Version != want {
		t.Errorf("the version is %s, want %s", e.Version, want)
	}
	bot, options, err := SplitOptions("a.sh:risk=1,deep")
	bottest.Check(t, err)
	if same := plain.WithOptions(options); bot != "a.sh" || same.Name != e.Name || same.Version != e.Version || same.Origin() != e.Origin() {
		t.Errorf("%s with options is %+v, want %+v", bot, same, e)
	}

	packed, err := e.Pack()
	bottest.Check(t, err)
	for name, restore := range map[string]func() (manifest.Manifest, error){
		"a worker": func() (manifest.Manifest, error) { return manifest.Unpack(e.Name, e.Version, e.Origin(), packed) },
		"resume":   func() (manifest.Manifest, error) { return Reopen(e.Name, e.Version, e.Origin()) },
	} {
		t.Setenv("DICEARENA_CACHE", t.TempDir())
		again, err := restore()
		bottest.Check(t, err)
		if got := bottest.Output(t, prepare(t, again)); got != "[--risk=1][--deep]" {
			t.Errorf("%s starts it with %s", name, got)
		}
	}
}
