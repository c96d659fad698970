package lang_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/intake"
)

// goMain is a program that prints an expression. Few tests import the SDK,
// which is slow to link.
func goMain(imports, expression string) string {
	return "package main\n\nimport (\n" + imports + "\n)\n\nfunc main() { println(" + expression + ") }\n"
}

func TestGoLayouts(t *testing.T) {
	t.Parallel()
	const (
		lib      = "package lib\n\nconst Word = \"ok\"\n"
		embedder = "package lib\n\nimport _ \"embed\"\n\n//go:embed word\nvar Word string\n"
	)
	for name, c := range map[string]struct {
		arg   string
		files tree
	}{
		"ignored lone file": {"my böts/_a_windows.go", tree{
			"my böts/_a_windows.go": "\ufeff//go:build ignore\r\n\r\n" + goMain("", `"ok"`), "my böts/other.go": "broken"}},
		"subpackage with no go.mod": {"b", tree{"b/main.go": goMain(`"b/lib"`, "lib.Word"), "b/lib/lib.go": lib, "go.work": "broken"}},
		"old go.mod, absent checkout, no go.sum": {"b", tree{
			"b/main.go": goMain(`_ "github.com/dicearena/dicearena/sdk"`, `"ok"`),
			"b/go.mod": "module b\r\ngo 1.21\r\ntoolchain go1.99.0\r\nrequire github.com/dicearena/dicearena v0.0.0\r\n" +
				"replace github.com/dicearena/dicearena => ../gone\r\n"}},
		"module replaced within the folder": {"b", tree{
			"b/main.go": goMain(`"example.com/lib"`, "lib.Word"), "b/lib/lib.go": lib, "b/lib/go.mod": "module example.com/lib",
			"b/go.mod": "module b\nrequire example.com/lib v0.0.0\nreplace example.com/lib => ./lib\n"}},
		"package of a larger module": {"cmd/b", tree{
			"go.mod": "module club", "cmd/b/main.go": goMain(`"club/lib"`, "lib.Word"), "lib/lib.go": embedder, "lib/word": "ok"}},
		"lone file of a larger module": {"b.go", tree{"go.mod": "module club", "b.go": goMain(`"club/lib"`, "lib.Word"), "lib/lib.go": lib}},
		"within the arena's checkout": {"examples/b", tree{
			"go.mod":             "module github.com/dicearena/dicearena",
			"examples/b/main.go": goMain(`"github.com/dicearena/dicearena/internal/game/hand"`, `"ok"[hand.Stand-31:]`)}},
	} {
		t.Run(name, func(t *testing.T) {
			in := inParallel(t, c.files)
			if got := bottest.Output(t, prepare(t, resolve(t, in.path(c.arg)))); got != "ok" {
				t.Errorf("printed %q", got)
			}
		})
	}
}

func TestBuildFailures(t *testing.T) {
	tree{
		"class/ann lee/main.go": goMain("", "oops"),
		"class/_typo.go":        "package main\nfunc main() {",
		"library.go":            "package library",
		"cgo/main.go":           goMain(`"C"`, "1"),
		"future/main.go":        goMain("", "1"), "future/go.mod": "module future\ngo 1.99\n",
		"greedy/main.go": goMain("", "1"), "greedy/go.mod": "module greedy\nreplace example.com/lib => ../cgo\n",
		"garbled/main.go": goMain("", "1"), "garbled/go.mod": "modul x\n",
		"needy.go": goMain(`"example.com/lib"`, "lib.Word"),
	}.Enter(t)
	for arg, want := range map[string]string{
		"class/ann lee": "class/ann lee/main.go:7:23: undefined: oops", "class/_typo.go": "class/_typo.go:2:",
		"library.go": "package main", "cgo": "without cgo", "future": "1.99", "greedy": "outside the bot's folder",
		"garbled": "garbled/go.mod:1", "needy.go": "go.mod that requires",
	} {
		_, err := resolve(t, arg).Prepare(t.Context(), lang.Options{})
		bottest.WantError[*lang.Failure](t, err, want)
		if strings.Contains(err.Error(), os.Getenv("DICEARENA_CACHE")) {
			t.Errorf("%s: the message names the cache: %v", arg, err)
		}
	}
}

func TestBuildIsSharedAndRecognised(t *testing.T) {
	in := inParallel(t, tree{"greedy/main.go": goMain(`"github.com/dicearena/dicearena/sdk"`, "func() int { sdk.Serve(nil); return 0 }()")})
	e := resolve(t, asEntry+in.path("greedy")) // which reads only the SDK's modules
	var wg sync.WaitGroup
	built := make([]os.FileInfo, 4)
	for i := range built {
		wg.Go(func() {
			if p, err := e.Prepare(t.Context(), lang.Options{}); err == nil {
				built[i], _ = os.Stat(p.Path)
			}
		})
	}
	wg.Wait()
	in.write(t, tree{"greedy/README.md": "no new build"})
	p := prepare(t, resolve(t, asEntry+in.path("greedy")))
	last, err := os.Stat(p.Path)
	bottest.Check(t, err)
	for _, info := range built {
		if !os.SameFile(info, last) {
			t.Fatal("the bot was built more than once")
		}
	}

	binary, err := os.ReadFile(p.Path)
	bottest.Check(t, err)
	in.write(t, tree{"compiled": string(binary), "greedy/greedy*": string(binary)})
	if p := prepare(t, resolve(t, in.path("compiled"))); p.Lines || !strings.Contains(bottest.Output(t, p), "dice") {
		t.Errorf("a compiled bot is run as %+v", p)
	}
	if how := resolve(t, in.path("compiled")).UsesSolver(); how != "" {
		t.Errorf("the SDK alone is taken for the solver: %s", how)
	}
	if resolve(t, in.path("greedy")).Version != e.Version {
		t.Error("the output of go build changed the version")
	}
}

func TestPanicNamesTheUsersFolder(t *testing.T) {
	in := inParallel(t, tree{"greedy/main.go": goMain("", "[]int{}[:0][len([]int{})]")})
	if got := bottest.Output(t, prepare(t, resolve(t, "x="+in.path("greedy")))); !strings.Contains(got, "/greedy/main.go:7") {
		t.Errorf("the panic says %s", got)
	}
}

func TestCancelledBuildBlamesNobody(t *testing.T) {
	tree{"b.go": goMain("", `"cancelled"`)}.Enter(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := resolve(t, "b.go").Prepare(ctx, lang.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkWarmGoBot(b *testing.B) {
	for b.Loop() {
		e, err := intake.Resolve("../../intake/scaffold/starters/go")
		if err == nil {
			_, err = e.Prepare(b.Context(), lang.Options{})
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
