package contest

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/results"
)

// Most entries here are built-ins under other names, which start no process.

// emptyDatabase is an SQLite file with every table, so that the migrations run once for most tests.
var emptyDatabase []byte

func migrated(path string) []byte {
	check(must(results.Open(context.Background(), path)).Close())
	return must(os.ReadFile(path))
}

func TestMain(m *testing.M) {
	dir := must(os.MkdirTemp("", "contest"))
	defer os.RemoveAll(dir)
	check(os.Setenv("DICEARENA_CACHE", dir))
	emptyDatabase = migrated(filepath.Join(dir, "empty.db"))
	m.Run()
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %s\nwant %s", what, must(json.Marshal(got)), must(json.Marshal(want)))
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

// A trial is a contest whose failures end the test.
type trial struct {
	*Contest
	t *testing.T
}

func opened(t *testing.T, target string) *results.DB {
	t.Helper()
	if target == "" {
		target = filepath.Join(t.TempDir(), "dicearena.db")
		check(os.WriteFile(target, emptyDatabase, 0o600))
	}
	db := must(results.Open(t.Context(), target))
	t.Cleanup(func() { _ = db.Close() })
	return db
}

const (
	matches = 20 // at each table
	rough   = 20 // a precision that takes few matches
)

// oneRound is the game for two in which a built-in is judged soonest.
const oneRound = "wins=1"

func start(t *testing.T, db *results.DB, name string, s Settings) trial {
	t.Helper()
	if s.Rules == "" {
		s.Rules = oneRound
	}
	if s.Matches == 0 {
		s.Matches = matches
	}
	if s.Scale == (Scale{}) {
		s.Scale.Precision = rough
	}
	return trial{must(New(t.Context(), db, name, s, Deadline{})), t}
}

func (c trial) add(args ...string) { check(c.Add(c.t.Context(), args, nil, "", func(string) {})) }
func (c trial) public() State      { return must(c.Public(c.t.Context())) }

func (c trial) state() State { return must(c.State(c.t.Context())) }
func (c trial) close() int64 { return must(c.Close(c.t.Context(), Options{})) }

// apart gives each entrant tables of its own, as contests had before they shared them. A few built-ins then make a large field.
func (c trial) apart() trial {
	check(c.store.Contests.Change(c.t.Context(), c.id, func(r *record.Contest) error {
		r.Settings.SharedRanks = false
		c.log(r, "entrants play apart")
		return nil
	}))
	return c
}

// fixDice replaces the contest's secret, so that its final has the same matches in every run.
func (c trial) fixDice() {
	check(c.store.Contests.Change(c.t.Context(), c.id, func(r *record.Contest) error {
		r.Secret = strings.Repeat("5eed", 16)
		c.log(r, "its dice are fixed")
		return nil
	}))
}

// serve runs the contest's scheduler until the test ends.
func (c trial) serve(workers int) {
	var serving sync.WaitGroup
	c.t.Cleanup(serving.Wait)
	serving.Go(func() { check(c.Serve(c.t.Context(), Options{Limits: process.Limits{Workers: workers}})) })
}

func (c trial) await(what string, holds func() bool) {
	c.t.Helper()
	for began := time.Now(); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Since(began) > 2*time.Minute {
			c.t.Fatalf("never %s: %s", what, must(json.Marshal(c.state())))
		}
	}
}

// run gives the number of tables that it played.
func (c trial) run() int64 {
	return must(c.Run(c.t.Context(), Options{})) / c.state().MatchesPerTable
}

func (c trial) entrant(name string) Entrant {
	c.t.Helper()
	for _, e := range c.state().Entrants {
		if e.Bot == name {
			return e
		}
	}
	c.t.Fatalf("no entrant is named %s", name)
	return Entrant{}
}

// invite gives a new token.
func (c trial) invite(name string) string {
	return filepath.Base(must(c.Invite(c.t.Context(), []string{name}))[0].Path)
}

func (c trial) upload(token, file, content string) (Version, error) {
	return c.uploadFrom(token, file, strings.NewReader(content))
}

func (c trial) uploadFrom(token, file string, content io.Reader) (Version, error) {
	upload, err := c.BeginUpload(c.t.Context(), token)
	if err != nil {
		return Version{}, err
	}
	defer upload.End()
	return upload.Enter(c.t.Context(), file, content)
}

// saved writes a bot, and gives its argument.
func saved(t *testing.T, name, file, content string) string {
	path := filepath.Join(t.TempDir(), file)
	check(os.WriteFile(path, []byte(content), 0o755))
	return name + "=" + path
}

const (
	// fickle is soon seen to read its seed, so nothing asks it about every position.
	fickle = `import json, sys
for line in sys.stdin:
    view = json.loads(line)
    print(json.dumps([face for face in view["dice"] if face > view["seed"] % 7]), flush=True)
`
	broken = "#!/bin/sh\necho 'my own words' >&2\nexit 1\n"
	silent = "#!/bin/sh\nexec sleep 3600\n"
)
