//go:build linux

// Package remote tests run --remote with a real PostgreSQL and real workers.
package remote

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/dicearena/dicearena/internal/dev/clitest"
	"github.com/dicearena/dicearena/internal/dev/pgtest"
	"github.com/dicearena/dicearena/results"
)

func TestMain(m *testing.M) {
	// These tests mostly wait. A flag still overrides this.
	if err := flag.Set("test.parallel", "8"); err != nil {
		panic(err)
	}
	for folder := range cap(freeHabits) {
		freeHabits <- folder
	}
	clitest.Main(m)
}

//go:embed testdata/bot.py
var botSource string

// A contest is a database, and a user who has a Python bot to enter.
type contest struct {
	*clitest.User
	t      *testing.T
	url    string
	habits string // a folder that only some workers let the bot read
	args   []string
	conn   *pgx.Conn // nil until it is needed
}

func newContest(t *testing.T) *contest {
	t.Parallel()
	return contestAt(t, pgtest.Schema(t))
}

func contestAt(t *testing.T, url string) *contest {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip(err)
	}
	c := &contest{User: clitest.NewUser(t), t: t, url: url, habits: borrowHabits(t)}
	c.Env = []string{"DICEARENA_DB=" + url}
	c.Write("bot.py", strings.Replace(botSource, "@HABITS@", filepath.Dir(c.habits), 1))
	c.args = []string{"run", "pairs=bot.py", "stand", "--seed", "remote", "--matches", "40", "--move-time", "5m", "--start-time", "5m", "--format", "json"}
	return c
}

// freeHabits numbers the unused folders among those in which the bot looks for a habit. The bot tries
// them all, so that its text, and with it its version and its results, is the same in every test.
var freeHabits = make(chan int, 32)

func borrowHabits(t *testing.T) string {
	folder := <-freeHabits
	dir := filepath.Join(filepath.Dir(clitest.SharedCache()), "habits", strconv.Itoa(folder))
	t.Cleanup(func() {
		if err := os.RemoveAll(dir); err != nil {
			t.Error(err)
		}
		freeHabits <- folder
	})
	if err := os.MkdirAll(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	return dir
}

// with gives the arguments of the tournament, with some flags added or changed.
func (c *contest) with(flags ...string) []string { return clitest.Override(c.args, flags...) }

// setHabit changes what the bot does on the workers that infect it.
func (c *contest) setHabit(habit string) {
	c.must(os.WriteFile(filepath.Join(c.habits, "next"), []byte(habit), 0o644))
	c.must(os.Rename(filepath.Join(c.habits, "next"), filepath.Join(c.habits, "habit")))
}

// worker starts one with a folder and a cache of its own.
func (c *contest) worker(flags ...string) *clitest.Command {
	return c.workerWith(nil, flags...)
}

func (c *contest) workerWith(env []string, flags ...string) *clitest.Command {
	u := clitest.NewUser(c.t)
	u.Env = env
	return u.Start(clitest.Override([]string{"worker", "--db", c.url, "--workers", "1"}, flags...)...)
}

// infected starts a worker on which the bot has a habit.
func (c *contest) infected(habit string, flags ...string) *clitest.Command {
	c.setHabit(habit)
	return c.worker(append(flags, "--allow-read", c.habits)...)
}

// stalled starts a worker, and returns once the bot is stuck in one of its jobs.
func (c *contest) stalled(flags ...string) *clitest.Command {
	w := c.infected("stall", flags...)
	awaitStall(w)
	return w
}

// awaitStall waits for the file that a stuck bot makes in its working directory.
func awaitStall(w *clitest.Command) {
	w.Until("a job stalls", func() bool {
		return slices.ContainsFunc(children(w.Pid()), func(pid string) bool {
			_, err := os.Stat("/proc/" + pid + "/cwd/stalled")
			return err == nil
		})
	})
}

// children gives the ids of a process's children.
func children(pid int) (ids []string) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		ids = append(ids, strings.Fields(string(text))...)
	}
	return ids
}

// start runs the tournament remotely, and returns once it is queued.
func (c *contest) start(flags ...string) *clitest.Command {
	run := c.Start(append(c.with(flags...), "--remote")...)
	run.Until("the tournament is queued", func() bool {
		return c.number(`SELECT count(to_regclass('queues'))`) > 0 &&
			c.number(`SELECT count(*) FROM tournaments WHERE finished OR id IN (SELECT tournament FROM queues)`) > 0
	})
	return run
}

// submit queues the tournament, and leaves it with nobody watching.
func (c *contest) submit(flags ...string) {
	run := c.start(flags...)
	hear(run, "no worker is alive")
	run.Signal(os.Interrupt)
	run.Wait().Expect(130, "dicearena resume 1")
}

// outcome waits, without attaching, until the worker has seen the tournament finished.
func (c *contest) outcome(w *clitest.Command) clitest.Result {
	w.Until("the end", func() bool { return c.number(`SELECT count(*) FROM tournaments WHERE finished`) > 0 })
	return c.Run("show", "1", "--format", "json")
}

// playLocally plays the tournament on this machine alone, into local.db.
func (c *contest) playLocally(flags ...string) results.Tournament {
	c.t.Helper()
	return decode(c.Run(append(c.with(flags...), "--db", "local.db", "--workers", "1")...).Expect(0))
}

// localResults holds a *localResult for each command line, so that tests play it once between them.
var localResults sync.Map

type localResult struct {
	once       sync.Once
	tournament results.Tournament
}

// equalsLocal checks a result against the same tournament on this machine alone.
func (c *contest) equalsLocal(remote clitest.Result, flags ...string) {
	c.t.Helper()
	remote.Expect(0)
	stored, _ := localResults.LoadOrStore(strings.Join(c.with(flags...), " "), new(localResult))
	local := stored.(*localResult)
	local.once.Do(func() { local.tournament = c.playLocally(flags...) })
	c.sameResults(decode(remote), local.tournament)
}

func (c *contest) sameResults(got, want results.Tournament) {
	c.t.Helper()
	got.ID = want.ID
	got.Started = want.Started
	got.Seconds = want.Seconds
	got.Remote = false
	if got.Matches == 0 || !reflect.DeepEqual(got, want) {
		c.t.Errorf("the remote result differs from the local one:\n got %+v\nwant %+v", got, want)
	}
}

// session gives the test's own connection to the database.
func (c *contest) session() *pgx.Conn {
	c.t.Helper()
	ctx := context.Background()
	if c.conn == nil || c.conn.Ping(ctx) != nil { // the server may have restarted
		conn, err := pgx.Connect(ctx, c.url)
		c.must(err)
		c.t.Cleanup(func() { _ = conn.Close(ctx) })
		c.conn = conn
	}
	return c.conn
}

func (c *contest) number(query string) (n int) {
	c.t.Helper()
	c.must(c.session().QueryRow(context.Background(), query).Scan(&n))
	return n
}

func (c *contest) execute(statements string) {
	c.t.Helper()
	_, err := c.session().Exec(context.Background(), statements)
	c.must(err)
}

func (c *contest) expect(query string, want int) {
	c.t.Helper()
	if got := c.number(query); got != want {
		c.t.Errorf("%s gives %d, want %d", query, got, want)
	}
}

func (c *contest) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func decode(r clitest.Result) (t results.Tournament) {
	r.Decode(&t)
	return t
}

// hear waits until a command has written each text to standard error.
func hear(command *clitest.Command, texts ...string) {
	for _, text := range texts {
		command.Until("it says "+text, func() bool { return strings.Contains(command.Stderr(), text) })
	}
}

func stop(w *clitest.Command) clitest.Result {
	w.Signal(syscall.SIGTERM)
	return w.Wait().Expect(0, "stopped")
}
