//go:build linux

package manual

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

	"github.com/dicearena/dicearena/internal/dev/pgtest"
)

// The password is as a URL needs it, and then as it is.
const escaped, password = "p%40%2F%3F%23%25", "p@/?#%"

// An operator reads the page on storage, with ports and a password of the test's own. Its
// blocks go to several programs, some of them as another user, so the test takes them one by one.
type operator struct {
	*reader
	home *pgtest.Home // of the servers
	ours *strings.Replacer
}

func newOperator(t *testing.T) *operator {
	r := &operator{reader: newReader(t, "pgbouncer", "sqlite3"), home: pgtest.NewHome(t)}
	r.path = append(r.path, r.home.Bin)
	pairs := []string{
		"5433", strconv.Itoa(pgtest.ReservePort(t)),
		"6432", strconv.Itoa(pgtest.ReservePort(t)),
		"-k /tmp", "-F -k " + r.home.Dir, // no waiting for the disk
		"initdb -D", "initdb --no-sync -D",
		":PASSWORD@", ":" + escaped + "@",
	}
	r.ours = strings.NewReplacer(pairs...)
	r.open("docs/operations/storage.md", pairs...)
	return r
}

// expect gives a script some input, and wants these texts in its output.
func (r *operator) expect(script, input string, wanted ...string) {
	r.t.Helper()
	r.run(r.command(script), input, wanted...)
}

func (r *operator) run(cmd *exec.Cmd, input string, wanted ...string) {
	r.t.Helper()
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	if err != nil || slices.ContainsFunc(wanted, func(text string) bool { return !strings.Contains(string(output), text) }) {
		r.t.Fatalf("%s: %v; want %q in:\n%s", cmd, err, wanted, output)
	}
}

// pgBouncer starts one, and returns once it listens.
func (r *operator) pgBouncer(config string) (stop func()) {
	r.t.Helper()
	must(r.t, os.WriteFile(filepath.Join(r.home.Dir, "users.txt"), []byte(`"arena" "`+password+`"`+"\n"), 0o644))
	must(r.t, os.WriteFile(filepath.Join(r.home.Dir, "pgbouncer.ini"), []byte(config+"unix_socket_dir =\nlog_connections = 0\nlog_disconnections = 0\n"), 0o644))
	cmd := r.home.Command("pgbouncer", "pgbouncer.ini")
	log, err := cmd.StderrPipe()
	must(r.t, err)
	must(r.t, cmd.Start())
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

func TestStoragePage(t *testing.T) {
	t.Parallel()
	r := newOperator(t)
	const psql, starting = `psql -X -v ON_ERROR_STOP=1 "$DICEARENA_DB"`, "Starting a PostgreSQL"
	r.expect("dicearena run guide stand --title 'In a file'", "")
	r.expect(r.take("The embedded file").code+"dicearena tournaments --db backup.db", "", "In a file")

	start := r.take(starting).code
	firstRun := r.take(starting).code
	stop := r.take(starting).code
	t.Cleanup(func() { r.run(r.home.Command("sh", "-ec", stop), "", "server stopped") })
	// Each program that asks for the password gets it on an input of its own.
	typed := regexp.MustCompile(`(?m)^(initdb|createdb)`).ReplaceAllString(start, "yes '"+password+"' | $1")
	r.run(r.home.Command("sh", "-ec", typed), "", "server started")
	r.expect(firstRun, "", "Saved as tournament 1 in postgres://arena@localhost")
	export, _, _ := strings.Cut(firstRun, "\n")
	r.Env = []string{strings.TrimPrefix(export, "export ")}

	bare := r.ours.Replace("dicearena ratings --db postgres://arena@localhost:5433/arena")
	r.expect("PGPASSWORD='"+password+"' "+bare, "", "guide")
	r.expect(`umask 077; echo '*:*:*:arena:`+password+`' >.pgpass; HOME=$PWD `+bare, "", "guide")

	r.expect(r.take("Sharing a database").code, "", "Saved as tournament 1 in", "(3 rows)")
	r.expect(psql+"; dicearena ratings", "CREATE SCHEMA arena", "guide")

	config := r.take("Through PgBouncer").code
	throughPool := r.take("Through PgBouncer").code
	stopPool := r.pgBouncer(config)
	r.expect(throughPool, "", "Saved as tournament 2 in")
	pooled := r.ours.Replace("postgres://arena:PASSWORD@localhost:6432/arena?search_path=club")
	r.Start("worker", "--db", pooled, "--workers", "1")
	r.Run("run", "guide", "stand", "--remote", "--db", pooled).Expect(0, "Saved as tournament 3 in")
	stopPool()
	pooled = strings.Replace(pooled, "/arena?", "/shared?", 1) // which the worker does not use
	r.pgBouncer(strings.NewReplacer("= session", "= transaction", "arena =", "shared = dbname=arena").Replace(config))
	r.Run("ratings", "--db", pooled).Expect(1, "set its pool_mode to session")
	r.Run("ratings", "--db", strings.TrimSuffix(pooled, "?search_path=club")).Expect(1, "set its pool_mode to session")

	queries := r.take("Querying").code
	r.expect("sqlite3 -bail dicearena.db", queries, "reference|1500.0|0.0|", "1|In a file|standard|guide")
	r.expect(psql, queries, "(3 rows)", "(1 row)")

	grants := r.take("A role for contestants").code
	ratings := r.take("A role for contestants").code
	r.expect(psql+"; "+ratings, grants, "guide")
	_, grants, _ = strings.Cut(grants, "\n") // the role is there already
	r.expect(psql+"; "+strings.TrimSpace(ratings)+"?search_path=club", "SET search_path = club; GRANT USAGE ON SCHEMA club TO contestant;"+grants, "guide")
	r.expect(r.take("Copying").code+"dicearena show 2", "", "In a file")
	r.Env = []string{r.ours.Replace("DICEARENA_DB=postgres://contestant:SECRET@localhost:5433/arena")}
	r.expect(psql, queries, "(3 rows)", "In a file")
	r.expect("! "+psql, "SELECT seed FROM tournaments", "permission denied")
	r.Run("ratings", "--cross").Expect(1, "permission denied", "GRANT")

	for _, b := range r.blocks {
		t.Errorf("no test runs this recipe:\n%s", b.code)
	}
}
