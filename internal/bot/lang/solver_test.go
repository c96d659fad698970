package lang_test

import (
	"os"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/bottest"
)

func TestUsesSolver(t *testing.T) {
	const bots = `"github.com/dicearena/dicearena/bots"`
	in := inParallel(t, tree{
		"direct.go":        goMain(bots, "bots.Optimal"),
		"indirect/main.go": goMain(`"indirect/lib"`, "1"), "indirect/lib/lib.go": "package lib\nimport _ " + bots,
		"cmd/outer/main.go": goMain(`"club/lib"`, "1"), "go.mod": "module club", "lib/lib.go": "package lib\nimport _ " + bots,
		"vendored/main.go": goMain("", "1"), "vendored/go.mod": "module b\nrequire example.com/a v1.0.0",
		"vendored/vendor/github.com/dicearena/dicearena/sdk/a.go": "package sdk\nimport _ " + bots,
		"tested/main.go": goMain("", "1") + "// import " + bots, "tested/main_test.go": "package main\nimport " + bots,
	})
	compiled, err := os.ReadFile(prepare(t, resolve(t, "optimal")).Path)
	bottest.Check(t, err)
	in.write(t, tree{"compiled": string(compiled)})
	for arg, want := range map[string]string{
		"direct.go": "direct.go imports", "indirect": "lib/lib.go imports", "cmd/outer": "lib/lib.go imports",
		"vendored": "sdk/a.go imports", "compiled": "compiled links", "tested": "",
	} {
		if got := resolve(t, in.path(arg)).UsesSolver(); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", arg, got, want)
		}
	}
	if got := resolve(t, "x=optimal").UsesSolver(); !strings.Contains(got, "built-in optimal") {
		t.Errorf("a built-in: got %q", got)
	}
}
