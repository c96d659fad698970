//go:build linux

// Package storage follows the recipes of docs/storage.md, with the real programs.
package storage

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/clitest"
	"github.com/dicearena/dicearena/internal/dev/pgtest"
)

func TestMain(m *testing.M) { clitest.Main(m) }

// The password is as a URL needs it, and then as it is.
const escaped, password = "p%40%2F%3F%23%25", "p@/?#%"

// A reader types the manual's blocks, with ports and a password of the test's own.
type reader struct {
	*clitest.User
	t      *testing.T
	home   *pgtest.Home        // of the servers
	blocks map[string][]string // by heading; those not yet taken
	ours   *strings.Replacer
}

func newReader(t *testing.T) *reader {
	for _, program := range []string{"pgbouncer", "sqlite3"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	r := &reader{User: clitest.NewUser(t), t: t, home: pgtest.NewHome(t), blocks: map[string][]string{}}
	r.ours = strings.NewReplacer("5433", strconv.Itoa(pgtest.FreePort(t)), "6432", strconv.Itoa(pgtest.FreePort(t)),
		"-k /tmp", "-F -k "+r.home.Dir, "initdb -D", "initdb --no-sync -D", // no waiting for the disk
		":PASSWORD@", ":"+escaped+"@")
	manual, err := os.ReadFile("../../docs/storage.md")
	r.must(err)
	for section := range strings.SplitSeq(r.ours.Replace(string(manual)), "\n## ") {
		heading, _, _ := strings.Cut(section, "\n")
		for _, block := range regexp.MustCompile("(?s)```\\w*\n(.*?)```").FindAllStringSubmatch(section, -1) {
			r.blocks[heading] = append(r.blocks[heading], block[1])
		}
	}
	return r
}

func (r *reader) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// next takes the next block under a heading.
func (r *reader) next(heading string) string {
	r.t.Helper()
	blocks := r.blocks[heading]
	if len(blocks) == 0 {
		r.t.Fatalf("the manual has no more blocks under %q", heading)
	}
	r.blocks[heading] = blocks[1:]
	if len(blocks) == 1 {
		delete(r.blocks, heading)
	}
	return blocks[0]
}

// sh runs a script in the user's folder, and wants these texts in its output.
func (r *reader) sh(script, input string, wanted ...string) {
	r.t.Helper()
	program := clitest.Build(r.t, "github.com/dicearena/dicearena/cmd/dicearena")
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = r.Dir
	cmd.Env = append(cmd.Environ(), "DICEARENA_DB=", "DICEARENA_CACHE="+r.Cache, "PATH="+filepath.Dir(program)+":"+r.home.Bin+":"+os.Getenv("PATH"))
	cmd.Env = append(cmd.Env, r.Env...)
	r.run(cmd, input, wanted...)
}

func (r *reader) run(cmd *exec.Cmd, input string, wanted ...string) {
	r.t.Helper()
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	if err != nil || slices.ContainsFunc(wanted, func(text string) bool { return !strings.Contains(string(output), text) }) {
		r.t.Fatalf("%s: %v; want %q in:\n%s", cmd, err, wanted, output)
	}
}

// pgBouncer starts one, and returns once it listens.
func (r *reader) pgBouncer(config string) (stop func()) {
	r.t.Helper()
	r.must(os.WriteFile(filepath.Join(r.home.Dir, "users.txt"), []byte(`"arena" "`+password+`"`+"\n"), 0o644))
	r.must(os.WriteFile(filepath.Join(r.home.Dir, "pgbouncer.ini"), []byte(config+"unix_socket_dir =\nlog_connections = 0\nlog_disconnections = 0\n"), 0o644))
	cmd := r.home.Command("pgbouncer", "pgbouncer.ini")
	log, err := cmd.StderrPipe()
	r.must(err)
	r.must(cmd.Start())
	stop = sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	r.t.Cleanup(stop)
	var said []string
	for lines := bufio.NewScanner(log); lines.Scan(); said = append(said, lines.Text()) {
		if strings.Contains(lines.Text(), "process up") {
			return stop
		}
	}
	r.t.Fatalf("PgBouncer has not started: %q", said)
	return nil
}

func TestTheManualsRecipes(t *testing.T) {
	r := newReader(t)
	const psql, starting = `psql -X -v ON_ERROR_STOP=1 "$DICEARENA_DB"`, "Starting a PostgreSQL"
	r.sh("dicearena run guide stand --title 'In a file'", "")
	r.sh(r.next("The embedded file")+"dicearena tournaments --db backup.db", "", "In a file")

	start := r.next(starting)
	firstRun := r.next(starting)
	stop := r.next(starting)
	t.Cleanup(func() { r.run(r.home.Command("sh", "-ec", stop), "", "server stopped") })
	// Each program that asks for the password gets it on an input of its own.
	typed := regexp.MustCompile(`(?m)^(initdb|createdb)`).ReplaceAllString(start, "yes '"+password+"' | $1")
	r.run(r.home.Command("sh", "-ec", typed), "", "server started")
	r.sh(firstRun, "", "Saved as tournament 1 in postgres://arena@localhost")
	export, _, _ := strings.Cut(firstRun, "\n")
	r.Env = []string{strings.TrimPrefix(export, "export ")}

	bare := r.ours.Replace("dicearena ratings --db postgres://arena@localhost:5433/arena")
	r.sh("PGPASSWORD='"+password+"' "+bare, "", "guide")
	r.sh(`umask 077; echo '*:*:*:arena:`+password+`' >.pgpass; HOME=$PWD `+bare, "", "guide")

	r.sh(r.next("Sharing a database"), "", "Saved as tournament 1 in", "(3 rows)")
	r.sh(psql+"; dicearena ratings", "CREATE SCHEMA arena", "guide")

	config := r.next("Through PgBouncer")
	throughPool := r.next("Through PgBouncer")
	stopPool := r.pgBouncer(config)
	r.sh(throughPool, "", "Saved as tournament 2 in")
	pooled := r.ours.Replace("postgres://arena:PASSWORD@localhost:6432/arena?search_path=club")
	r.Start("worker", "--db", pooled, "--workers", "1")
	r.Run("run", "guide", "stand", "--remote", "--db", pooled).Expect(0, "Saved as tournament 3 in")
	stopPool()
	pooled = strings.Replace(pooled, "/arena?", "/shared?", 1) // which the worker does not use
	r.pgBouncer(strings.NewReplacer("= session", "= transaction", "arena =", "shared = dbname=arena").Replace(config))
	r.Run("ratings", "--db", pooled).Expect(1, "set its pool_mode to session")
	r.Run("ratings", "--db", strings.TrimSuffix(pooled, "?search_path=club")).Expect(1, "set its pool_mode to session")

	queries := r.next("Querying")
	r.sh("sqlite3 -bail dicearena.db", queries, "reference|1500.0|0.0|", "1|In a file|standard|guide")
	r.sh(psql, queries, "(3 rows)", "(1 row)")

	grants := r.next("A role for contestants")
	ratings := r.next("A role for contestants")
	r.sh(psql+"; "+ratings, grants, "guide")
	_, grants, _ = strings.Cut(grants, "\n") // the role is there already
	r.sh(psql+"; "+strings.TrimSpace(ratings)+"?search_path=club", "SET search_path = club; GRANT USAGE ON SCHEMA club TO contestant;"+grants, "guide")
	r.sh(r.next("Copying")+"dicearena show 2", "", "In a file")
	r.Env = []string{r.ours.Replace("DICEARENA_DB=postgres://contestant:SECRET@localhost:5433/arena")}
	r.sh(psql, queries, "(3 rows)", "In a file")
	r.sh("! "+psql, "SELECT seed FROM tournaments", "permission denied")
	r.Run("ratings", "--cross").Expect(1, "permission denied", "GRANT")

	if len(r.blocks) > 0 {
		t.Errorf("no test runs these recipes: %q", r.blocks)
	}
}
