package dicearena_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/dicearena/dicearena"

// layers is in the order of the import arrows: a package imports only from later lines.
var layers = [][]string{
	{"cmd/dicearena", "internal/bench"},
	{"internal/web", "internal/console", "internal/queue"},
	{"internal/report"},
	{"arena"},
	{"internal/compare", "internal/coach", "internal/check", "internal/game", "internal/replay"},
	{"internal/tournament", "internal/scaffold"},
	{"internal/lockstep", "internal/entrant", "results"},
	{"internal/botproc", "internal/record", "internal/elo", "internal/cache", "internal/sdkcopy", "internal/builtin"},
	{"internal/sandbox", ""},
	{"internal/sandbox/launcher"},
	{"sdk/sdktest"},
	{"bots", "referee"},
	{"internal/sdkview"},
	{"sdk", "internal/solver", "internal/match", "internal/position"},
	{"internal/wire"},
	{"internal/hand"},
}

// onlyFor names the packages that may import a library.
var onlyFor = map[string][]string{
	"database/sql":                   {"results", "internal/pgtest"},
	"modernc.org/sqlite":             {"results"},
	"github.com/jackc/pgx":           {"results", "internal/queue", "internal/pgtest", "internal/bench"},
	"github.com/riverqueue":          {"internal/queue"},
	"github.com/hashicorp/go-plugin": {"sdk", "internal/wire", "internal/botproc", "internal/bench"},
	"github.com/spf13/cobra":         {"cmd/dicearena"},
}

func TestImportsRunOneWay(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	short := func(path string) string { return strings.TrimPrefix(strings.TrimPrefix(path, module), "/") }
	layerOf := func(name string) int {
		return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, name) })
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		name := short(paths[0])
		for _, imported := range paths[1:] {
			// A package with no layer, such as an example, imports what it likes and is imported by none.
			if strings.HasPrefix(imported, module) && layerOf(short(imported)) <= layerOf(name) {
				t.Errorf("%s imports %s, which is not below it", name, imported)
			}
			for library, users := range onlyFor {
				if strings.HasPrefix(imported, library) && !slices.Contains(users, name) {
					t.Errorf("%s imports %s, which is only for %v", name, imported, users)
				}
			}
		}
	}
}
