package dicearena_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/dicearena/dicearena"

// parts is in the order of the import arrows: a package imports from its own part and from
// later lines. A package belongs to the longest name here that its path begins with.
var parts = [][]string{
	{"cmd", "internal/dev/bench"},
	{"internal/ui"},
	{"arena"},
	{"internal/contest"},
	{"internal/analysis", "internal/play"},
	{"internal/tournament"},
	{"results"},
	{"internal/store"},
	{"internal/intake"}, // below the store, so that it opens no database
	{"internal/bot"},
	{"."},
	{"internal/elo", "internal/limit", "internal/live", "internal/student", "internal/text", "internal/usage"},
	{"sdk/sdktest"},
	{"bots", "referee"},
	{"internal/sdkview"},
	{"sdk"},
	{"internal/wire"},
	{"internal/game"},
	{"internal/dev/dirtest"}, // which the tests' other helpers use
}

// onlyFor names the packages that may import a library, with those in their folders.
var onlyFor = map[string][]string{
	"database/sql":                   {"results", "internal/store", "internal/dev"},
	"modernc.org/sqlite":             {"internal/store"},
	"github.com/jackc/pgx":           {"internal/store", "internal/tournament/remote", "internal/dev"},
	"gonum.org/v1/gonum/mat":         {"internal/elo"},
	"github.com/riverqueue":          {"internal/tournament/remote"},
	"github.com/hashicorp/go-plugin": {"sdk", "internal/wire", "internal/bot/process", "internal/dev"},
	"github.com/spf13/cobra":         {"cmd"},
}

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

// short gives a package's path in the module, or false for a library.
func short(path string) (string, bool) {
	if path == module {
		return ".", true
	}
	return strings.CutPrefix(path, module+"/")
}

// partOf gives a package's part and that part's line, which is -1 if it has none.
func partOf(name string) (part string, line int) {
	line = -1
	for i, names := range parts {
		for _, candidate := range names {
			if within(name, candidate) && len(candidate) > len(part) {
				part = candidate
				line = i
			}
		}
	}
	return part, line
}

// goList gives, for each package that matches, the packages in one of go list's fields.
func goList(t *testing.T, field, pattern string) map[string][]string {
	t.Helper()
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, pattern).Output()
	if err != nil {
		t.Fatal(err)
	}
	listed := map[string][]string{}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		name, _ := short(paths[0])
		listed[name] = paths[1:]
	}
	return listed
}

func TestImportsRunOneWay(t *testing.T) {
	for name, imports := range goList(t, "Imports", "./...") {
		part, line := partOf(name)
		for _, path := range imports {
			// A package in no part, such as an example, imports what it likes and is imported by none.
			if imported, ours := short(path); ours {
				if otherPart, otherLine := partOf(imported); otherLine < 0 || otherPart != part && otherLine <= line {
					t.Errorf("%s imports %s, which is not below it", name, imported)
				}
			}
			for library, users := range onlyFor {
				if within(path, library) && !slices.ContainsFunc(users, func(user string) bool { return within(name, user) }) {
					t.Errorf("%s imports %s, which is only for %v", name, path, users)
				}
			}
		}
	}
}

// Ranking takes the rules and arithmetic, and is elo's.
func TestTheStoreRanksNothing(t *testing.T) {
	for _, path := range goList(t, "Imports", "./internal/store")["internal/store"] {
		if path == "math" || within(path, module+"/internal/game") {
			t.Errorf("the store imports %s", path)
		}
	}
}

func TestTheGameIsPure(t *testing.T) {
	for name, dependencies := range goList(t, "Deps", "./internal/game/...") {
		for _, path := range dependencies {
			first, _, _ := strings.Cut(path, "/")
			if library := strings.Contains(first, ".") && !within(path, module); library || slices.Contains([]string{"net", "os/exec", "database/sql"}, path) {
				if path != "github.com/agnivade/levenshtein" { // for "did you mean"
					t.Errorf("%s depends on %s", name, path)
				}
			}
		}
	}
}
