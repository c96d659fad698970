package store_test

import (
	"database/sql"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/results"

	"github.com/dicearena/dicearena/internal/dev/pgtest"
)

// execute runs SQL on a target behind the store's back.
func execute(t *testing.T, target, query string) {
	t.Helper()
	if strings.HasPrefix(target, "postgres") {
		pgtest.Exec(t, target, query)
		return
	}
	pool := must(sql.Open("sqlite", target))
	defer pool.Close()
	must(pool.Exec(query))
}

func filesBeside(path string) (files []string) {
	for _, entry := range must(os.ReadDir(filepath.Dir(path))) {
		files = append(files, entry.Name())
	}
	return files
}

// refused checks that a target is refused and, if it is a file, left as it was.
func refused(t *testing.T, target, text string) {
	t.Helper()
	before, _ := os.ReadFile(target)
	_, err := results.Open(t.Context(), target)
	wantError(t, err, text)
	_, err = results.OpenExisting(t.Context(), target)
	wantError(t, err, text)
	after, _ := os.ReadFile(target)
	equal(t, "the file", after, before)
}

func TestOthersDatabasesAreRefused(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		execute(t, target, `CREATE TABLE recipes (name TEXT)`)
		refused(t, target, `not a Dice Arena database (it holds the table "recipes")`)
		execute(t, target, `ALTER TABLE recipes RENAME TO river_job`)
		check(opened(t, target).Close())
		execute(t, target, `CREATE TABLE notes (text TEXT)`)
		check(opened(t, target).Close())
		execute(t, target, `INSERT INTO dicearena_migrations (version_id, is_applied) VALUES (99, TRUE)`)
		refused(t, target, "newer dicearena")
	})
}

func TestOtherFilesAreRefused(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "essay.txt")
	for _, text := range []string{"\n", strings.Repeat("An essay. ", 1000)} {
		check(os.WriteFile(path, []byte(text), 0o644))
		refused(t, path, "essay.txt is not a Dice Arena database")
		equal(t, "files", filesBeside(path), []string{"essay.txt"})
	}
	refused(t, filepath.Dir(path), "it is a folder")
	_, err := results.Open(t.Context(), filepath.Join(filepath.Dir(path), "missing", "x.db"))
	wantError(t, err, "cannot write in the folder")
}

func TestTheFileIsPrivateAndAlone(t *testing.T) {
	for _, name := range []string{"a b#c%41&é.db", "x?mode=ro", ":memory:", "file:x"} {
		if runtime.GOOS == "windows" && strings.ContainsAny(name, "?:") {
			continue
		}
		t.Chdir(t.TempDir())
		db := opened(t, name)
		leave := must(store.Of(db).Tournaments.MarkRunning(t.Context(), 1))
		finished(t, db, planOf("standard", "7", 1, "a", "b"))
		for _, file := range []string{name, name + "-wal"} {
			if mode := must(os.Stat(file)).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
				t.Errorf("%s has the mode %v", file, mode)
			}
		}
		leave()
		check(db.Close())
		equal(t, "files", filesBeside(name), []string{name})
		equal(t, "the location", db.Location(), name)
	}
}

func TestReadingCreatesNothing(t *testing.T) {
	t.Parallel()
	pgtest.Engines(t, func(t *testing.T, target string) {
		ctx := t.Context()
		db := must(results.OpenExisting(ctx, target))
		defer db.Close()
		equal(t, "tournaments", must(db.Tournaments(ctx)), []results.Summary{})
		equal(t, "ladders", must(db.Ladders(ctx)), []results.LadderSummary{})
		equal(t, "the ladder", must(db.Ladder(ctx, "standard", results.LadderOptions{Cross: true})), results.Ladder{Rules: "standard", Standings: []results.Standing{}, Tables: []results.Table{}})
		if _, err := db.Tournament(ctx, 1); !errors.Is(err, results.ErrNotFound) || !errors.Is(db.Delete(ctx, 1), results.ErrNotFound) {
			t.Errorf("tournament 1: %v", err)
		}
		equal(t, "tables", must(store.Of(db).TableNames(ctx)), nil)
		if _, err := os.Stat(target); err == nil {
			t.Error("the file exists")
		}
		want := finished(t, opened(t, target), planOf("standard", "7", 1, "a", "b"))
		equal(t, "once another has written", must(db.Tournament(ctx, 1)), want)
	})
}

func TestPasswordsAreNeverShown(t *testing.T) {
	t.Parallel()
	// This listener hangs up on everyone.
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	for pattern, text := range map[string]string{
		"postgres://me:hunter2@%s/club":               "postgres://me@" + listener.Addr().String() + "/club: cannot connect",
		"PostgreSQL://me@%s/club?password=hunter2":    "cannot connect",
		"postgres://me:hunter2@%s/club?sslmode=maybe": "not valid",
		"postgres://me:hunter2%%zz@%s/club":           "not valid",
		"postgres://me:hunter2@x@%s/club":             "",
		"postgres://%[1]s/hunter2@%[1]s/club":         "not valid",
		"postgres://%[1]s#hunter2@%[1]s/club":         "",
		"postgres:/me:hunter2@%s/club":                "a URL like",
		"mysql://me:hunter2@%s/club":                  "a URL like",
		"host=%s password=hunter2":                    "a URL like",
	} {
		s, err := store.Connect(fmt.Sprintf(pattern, listener.Addr()))
		if err == nil && text == "" { // there is no telling which host it names
			err = errors.New(s.Location())
		} else if err == nil {
			_, err = results.Open(t.Context(), fmt.Sprintf(pattern, listener.Addr()))
		}
		wantError(t, err, text)
		if message := fmt.Sprint(err); strings.Contains(message, "hunter2") || strings.Contains(message, "\n") {
			t.Errorf("%s: %s", pattern, message)
		}
	}
}
