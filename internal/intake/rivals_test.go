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
	entrants, err := Finder{}.ResolveAll(strings.Fields(args), nil)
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

func TestLinksAmongTheEntrants(t *testing.T) {
	tree{
		"class/ana/bot.py": "", "class/copy": "->ana", "class/out.py": "->../private.py", "class/cy/bot.py": "->../ana/bot.py",
		"class/di/bot.py": "", "private.py": "", "here": "->class",
	}.Enter(t)
	for _, c := range []struct{ args, problem, warning string }{
		{args: "class/ana class/copy", problem: "another entrant, ana"},
		{args: "class/ana/bot.py class/copy/bot.py", problem: "another entrant, ana"},
		{args: "class/ana class/cy/bot.py", problem: "another entrant, ana"},
		{args: "class/ana class/out.py", problem: "outside the folder"},
		{args: "class/di/bot.py class/cy/bot.py", warning: "ana/bot.py"},
		{args: "guide class/out.py", warning: "private.py"},
		{args: "here/ana here/di"},
	} {
		entrants := resolveAll(t, c.args)
		says := func(got, want string) bool { return strings.Contains(got, want) && (got == "") == (want == "") }
		if !says(entrants[1].Problem(), c.problem) || !says(strings.Join(entrants[1].Record.Warnings, ""), c.warning) {
			t.Errorf("%s: got %s", c.args, entrants[1].Origin())
		}
		if entrants[0].Problem() != "" || len(entrants[0].Record.Warnings) > 0 {
			t.Errorf("%s: the first is %s", c.args, entrants[0].Origin())
		}
	}
}
