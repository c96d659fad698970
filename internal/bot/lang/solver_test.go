package lang_test

import (
	"os"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/bottest"
)

func TestUsesSolver(t *testing.T) {
	const bots = `"github.com/dicearena/dicearena/bots"`
	tree{
		"direct.go":        goMain(bots, "bots.Optimal"),
		"indirect/main.go": goMain(`"indirect/lib"`, "1"), "indirect/lib/lib.go": "package lib\nimport _ " + bots,
		"cmd/outer/main.go": goMain(`"club/lib"`, "1"), "go.mod": "module club", "lib/lib.go": "package lib\nimport _ " + bots,
		"vendored/main.go": goMain("", "1"), "vendored/go.mod": "module b\nrequire example.com/a v1.0.0",
		"vendored/vendor/github.com/dicearena/dicearena/sdk/a.go": "package sdk\nimport _ " + bots,
		"tested/main.go": goMain("", "1") + "// import " + bots, "tested/main_test.go": "package main\nimport " + bots,
	}.Enter(t)
	compiled, err := os.ReadFile(prepare(t, resolve(t, "optimal")).Path)
	bottest.Check(t, err)
	tree{"compiled": string(compiled)}.Write(t)
	for arg, want := range map[string]string{
		"direct.go": "direct.go imports", "indirect": "lib/lib.go imports", "cmd/outer": "lib/lib.go imports",
		"vendored": "sdk/a.go imports", "compiled": "compiled links", "x=optimal": "built-in optimal", "tested": "",
	} {
		if got := resolve(t, arg).UsesSolver(); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", arg, got, want)
		}
	}
}
