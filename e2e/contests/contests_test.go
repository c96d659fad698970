// Package contests holds contests with the real program, as a teacher would.
package contests

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/contest"
	"github.com/dicearena/dicearena/internal/dev/clitest"
	"github.com/dicearena/dicearena/internal/dev/pgtest"
)

func TestMain(m *testing.M) { clitest.Main(m) }

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func state(user *clitest.User, args ...string) (s contest.State) {
	user.Run(append(append([]string{"contest"}, args...), "--format", "json")...).Expect(0).Decode(&s)
	return s
}

// restore puts the database of a folder at an unused target.
func restore(t *testing.T, folder, target string) {
	t.Helper()
	if strings.HasPrefix(target, "postgres") {
		pgtest.Exec(t, target, read(t, folder, "postgres.sql"))
	} else if err := os.WriteFile(target, []byte(read(t, folder, "sqlite.db")), 0o600); err != nil {
		t.Fatal(err)
	}
}

const fickle = `import json, sys
for line in sys.stdin:
    view = json.loads(line)
    print(json.dumps([face for face in view["dice"] if face > view["seed"] % 7]), flush=True)
`

// The database of the first release keeps its ladder, and alone holds all that a contest needs.
func TestAContestInAnOldDatabase(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		restore(t, "../promises/testdata/stored1", target)
		teacher := clitest.NewUser(t)
		colleague := clitest.NewUser(t)
		teacher.Env = []string{"DICEARENA_DB=" + target}
		colleague.Env = []string{"DICEARENA_DB=" + target}
		others := func() string {
			return teacher.Run("ratings", "--format", "json").Expect(0).Stdout + teacher.Run("tournaments", "--format", "json").Expect(0).Stdout
		}
		before := others()
		teacher.Write("ana.py", fickle)
		state(teacher, "new", "spring", "--matches", "20", "--precision", "20")
		state(teacher, "add", "spring", "ana.py", "guide")
		if err := os.Remove(filepath.Join(teacher.Dir, "ana.py")); err != nil {
			t.Fatal(err)
		}
		args := []string{"run", "spring"}
		if strings.HasPrefix(target, "postgres") {
			args = append(args, "--remote")
			worker := clitest.NewUser(t)
			worker.Start("worker", "--db", target)
		}
		equal(t, "played", state(colleague, args...).Played, int64(40))
		equal(t, "all else", others(), before)
	})
}

func TestBadInput(t *testing.T) {
	t.Parallel()
	user := clitest.NewUser(t)
	user.Run("contest", "show", "spring").Expect(1, `no contest named "spring"`)
	user.Run("contest", "new", "a/b").Expect(2, "cannot name a contest")
	user.Run("contest", "new", "spring", "--seed", "1").Expect(2, "--seed")
	user.Run("contest", "new", "spring", "--deadline", "friday").Expect(2, "2027-05-14 17:00")
	user.Run("contest", "new", "spring", "--remote").Expect(2, "PostgreSQL")
	if _, err := os.Stat(filepath.Join(user.Dir, "dicearena.db")); err == nil {
		t.Error("a refused command made a database")
	}
	equal(t, "the solver is barred", state(user, "new", "spring").NoSolver, true)
	equal(t, "unless it is let in", state(user, "new", "open", "--no-solver=false").NoSolver, false)
	user.Run("contest", "open").Expect(2, "it has add, alias, close")
	user.Run("contest", "rename", "spring", "ana").Expect(2, "rename NAME OLD NEW")
	user.Run("contest", "add", "spring").Expect(2, "--entries")
	user.Run("contest", "add", "spring", "guide", "nowhere.py").Expect(2, "nowhere.py")
	user.Run("contest", "invite", "spring", "--roster", "nowhere.csv").Expect(2, "nowhere.csv")
	user.Run("contest", "invite", "spring", "ana", "--url", "http://localhost:8080/contests/spring").Expect(2, "that of the server, http://localhost:8080")
	user.Run("contest", "deadline", "spring", "2099-01-01", "ana").Expect(2, "no entrants")
	equal(t, "entrants", len(state(user, "show", "spring").Entrants), 0)
}
