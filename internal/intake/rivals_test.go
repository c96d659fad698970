package intake

import (
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/dev/bottest"
)

func resolveAll(t *testing.T, args string) []manifest.Manifest {
	t.Helper()
	entrants, err := ResolveAll(strings.Fields(args))
	bottest.Check(t, err)
	return entrants
}

func importing(path string) string { return "package main\n\nimport _ \"" + path + "\"\n" }

func TestABotThatImportsARivalIsDisqualified(t *testing.T) {
	tree{
		"go.mod": "module course", "shared/shared.go": "package shared",
		"ana/main.go": importing("course/shared"), "ana/plan/plan.go": "package plan", "ana/variant/main.go": importing("course/ana/plan"),
		"py/bot.py": "", "lone.go": "package main\n\nimport _ \"course\"\n\n//go:embed py\nvar py string\n",
		"whole/main.go": "package main", "whole/x.go": "//go:build ignore\n\n" + importing("course/ana"),
		"part/main.go": importing("course/ana/plan"), "linked/main.go": importing("course/alias"), "alias": "->ana",
	}.Enter(t)
	for args, want := range map[string]string{
		"ana whole":          "ana/main.go",
		"ana part":           "ana/plan/plan.go",
		"ana/main.go part":   "ana/plan/plan.go",
		"ana linked":         "ana/main.go",
		"py lone.go":         "py/bot.py",
		"shared ana":         "",
		"ana ana/variant":    "",
		"a=part b=part:deep": "",
		"py part":            "",
	} {
		entrants := resolveAll(t, args)
		first := entrants[0]
		second := entrants[1]
		if want == "" && second.Problem() != "" || first.Problem() != "" {
			t.Errorf("%s: %s%s", args, first.Problem(), second.Problem())
		}
		if want != "" {
			bottest.WantError[*lang.Failure](t, prepareError(t, second), want, "another entrant, "+first.Name)
		}
	}
}

func TestALinkAmongTheEntrantsGetsAWarning(t *testing.T) {
	tree{
		"class/ana/bot.py": "", "class/copy": "->ana", "class/out.py": "->../private.py", "class/cy/bot.py": "->../ana/bot.py",
		"class/di/bot.py": "", "private.py": "", "here": "->class",
	}.Enter(t)
	for args, want := range map[string]string{
		"class/ana class/copy":              "class/ana",
		"class/ana class/out.py":            "private.py",
		"class/di/bot.py class/cy/bot.py":   "ana/bot.py",
		"class/di/bot.py class/copy/bot.py": "ana/bot.py",
		"here/ana here/di":                  "",
	} {
		entrants := resolveAll(t, args)
		got := strings.Join(entrants[1].Record.Warnings, "\n")
		if !strings.Contains(got, want) || (got == "") != (want == "") || len(entrants[0].Record.Warnings) > 0 {
			t.Errorf("%s: the warnings are %q and %q, want one of %q", args, entrants[0].Record.Warnings, got, want)
		}
	}
}
