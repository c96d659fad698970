package store_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/dev/pgtest"
	"github.com/dicearena/dicearena/internal/store"
)

func TestAMissingSchemaIsNamed(t *testing.T) {
	t.Parallel()
	refused(t, pgtest.With(pgtest.Schema(t), "search_path", "clubb"), "has no schema clubb that this role may use")
}

func TestBadTLSFilesAreNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	check(os.WriteFile("empty.pem", nil, 0o600))
	for settings, text := range map[string]string{
		"sslrootcert=gone.pem":              "unable to read sslrootcert: open gone.pem",
		"sslrootcert=empty.pem":             "sslrootcert holds no certificate",
		"sslcert=empty.pem&sslkey=gone.key": "gone.key",
	} {
		_, err := store.Connect("postgres://me:hunter2@localhost/club?sslmode=verify-full&" + settings)
		wantError(t, err, text)
		if strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("%v shows the password", err)
		}
	}
}

func TestWhichSchemaIsTaken(t *testing.T) {
	t.Parallel()
	plain := pgtest.Database(t, "")
	role := pgtest.Value[string](t, plain, `SELECT quote_ident(current_user)`)
	seeds := func(target string) (all []string) {
		for _, s := range must(opened(t, target).Tournaments(t.Context())) {
			all = append(all, *s.Seed)
		}
		return all
	}
	finished(t, opened(t, plain), planOf("standard", "public", 1, "a", "b"))
	pgtest.Exec(t, plain, `CREATE SCHEMA "Our club"; CREATE SCHEMA `+role)
	equal(t, "beside an empty schema named as the role", seeds(plain), []string{"public"})
	for _, path := range []string{role, role + ",public", `"Our club", public`} {
		db := opened(t, pgtest.With(plain, "search_path", path))
		finished(t, db, planOf("standard", path, 1, "a", "b"))
	}
	refused(t, plain, "results in the schemas "+role+" and public; choose one")
	equal(t, "the first", seeds(pgtest.With(plain, "search_path", "public")), []string{"public"})
	equal(t, "that one", seeds(pgtest.With(plain, "search_path", role)), []string{role + ",public", role})
	equal(t, "by options", seeds(pgtest.With(plain, "options", `--search_path="Our\ club"`)), []string{`"Our club", public`})

	pgtest.Exec(t, plain, `ALTER TABLE public.dicearena_migrations OWNER TO pg_monitor`)
	equal(t, "when the older results are another role's", seeds(plain), []string{role + ",public", role})
}

func TestAFailoverIsWaitedOut(t *testing.T) {
	t.Parallel()
	target := pgtest.Database(t, "")
	name := pgtest.Value[string](t, target, `SELECT current_database()`)
	ctx := t.Context()
	plan := planOf("standard", "7", 1, "a", "b")
	check(store.Of(opened(t, target)).Tournaments.Create(ctx, plan))

	// A session keeps the setting that it began with, as if it stayed with the old primary.
	setReadOnly := func(on bool) {
		pgtest.Exec(t, os.Getenv("DICEARENA_TEST_DB"), fmt.Sprintf(`ALTER DATABASE %s SET default_transaction_read_only = %v`, name, on))
	}
	setReadOnly(true)
	impatient := store.Of(opened(t, target))
	db := opened(t, target)
	impatient.SetRetryTime(time.Millisecond)
	err := impatient.Chunks.Save(ctx, plan, nil, 0)
	wantError(t, err, "has been unavailable")
	wantError(t, err, "25006")
	setReadOnly(false)
	equal(t, "matches", completed(t, db, plan).Matches, 2)
}

func TestTextIsUTF8WhateverTheDatabaseSays(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	target := pgtest.Database(t, "ENCODING LATIN1 LOCALE 'C'")
	db := opened(t, pgtest.With(target, "client_encoding", "LATIN1"))
	plan := planOf("standard", "7", 20, "faulty", "zoë")
	got := finished(t, db, plan)
	equal(t, "the leader", got.Leader, "zoë")
	equal(t, "characters", pgtest.Value[int](t, target, `SELECT length(bot) FROM standings WHERE rank = 1`), 3)
	equal(t, "output that LATIN1 lacks", got.Faults[0].Detail, fmt.Sprintf("in %d??", got.Faults[0].Match))
	wantError(t, store.Of(db).Tournaments.Create(ctx, planOf("standard", "7", 1, "a", "骰子")), "--encoding=UTF8")
}

func TestASilentDatabaseIsLeft(t *testing.T) {
	t.Parallel()
	proxy := pgtest.NewProxy(t, pgtest.Schema(t))
	ctx := t.Context()
	s := store.Of(opened(t, proxy.URL))
	pool, _ := s.Queues.Pool()
	s.DisconnectIfSilent(time.Hour)
	check(pool.Ping(ctx))

	proxy.Silence()
	failures := make(chan error)
	go func() { failures <- pool.Ping(ctx) }()
	go func() { failures <- s.Tournaments.Create(ctx, planOf("standard", "7", 1, "a", "b")) }()
	s.DisconnectIfSilent(50 * time.Millisecond)
	<-s.Disconnected()
	for range 2 {
		if err := <-failures; err == nil {
			t.Error("a silent database has answered")
		}
	}
}

func TestTheFlagKeepsAllButPasswords(t *testing.T) {
	for target, want := range map[string]string{
		"my club.db":                         "'my club.db'",
		"postgres://me:hunter2@h:1/db":       "postgres://me@h:1/db",
		"postgres://me:hun?ter#2@h1,h2:1/db": "postgres://me@h1,h2:1/db",
		"postgres://h/db?password=hunter2":   "postgres://h/db",
		"postgresql://:hunter2@/db?host=/tmp&pass%77ord=hunter2&sslpassword=hunter2&search_path=a,b&options=-c%20x%3D1": "'postgresql://@/db?host=/tmp&search_path=a,b&options=-c%20x%3D1'",
	} {
		equal(t, target, store.DBFlag(target), " --db "+want)
	}
	for _, invalid := range []string{"", "postgres://me:hun/ter2@h/db", "postgres://me:hun@ter2@h/db", "host=h password=hunter2", "mysql://me:hun/ter2@h"} {
		equal(t, invalid, store.DBFlag(invalid), "")
	}

	t.Chdir(t.TempDir())
	for _, c := range []struct{ variable, target, flag string }{
		{"", "dicearena.db", ""}, {"", "a.db", " --db a.db"}, {"a.db", "a.db", ""}, {"a.db", "dicearena.db", " --db dicearena.db"},
	} {
		t.Setenv("DICEARENA_DB", c.variable)
		_, err := opened(t, c.target).Summary(t.Context(), 9)
		equal(t, "the hint", err.Error(), c.target+" has no tournament 9; list them with: dicearena tournaments"+c.flag)
	}
}
