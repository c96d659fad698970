// Package pgtest gives tests a real PostgreSQL: a schema of their own on a
// shared server, or a private server that they may stop and start.
package pgtest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Schema gives the URL of a new, empty schema on the server that
// DICEARENA_TEST_DB names, and drops it after the test. Without that variable
// it skips the test.
func Schema(t testing.TB) string {
	t.Helper()
	shared, name := create(t, "CREATE SCHEMA %s", "DROP SCHEMA %s CASCADE")
	return With(shared, "search_path", name)
}

// Database is like [Schema] for a whole database, with options of CREATE DATABASE.
func Database(t testing.TB, options string) string {
	t.Helper()
	shared, name := create(t, "CREATE DATABASE %s TEMPLATE template0 "+options, "DROP DATABASE %s (FORCE)")
	return With(shared, "dbname", name)
}

func create(t testing.TB, create, drop string) (shared, name string) {
	t.Helper()
	shared = os.Getenv("DICEARENA_TEST_DB")
	if shared == "" {
		t.Skip("DICEARENA_TEST_DB names no PostgreSQL; scripts/test starts one")
	}
	name = "test_" + strings.ToLower(rand.Text())
	Exec(t, shared, fmt.Sprintf(create, name))
	t.Cleanup(func() { Exec(t, shared, fmt.Sprintf(drop, name)) })
	return shared, name
}

// With adds a setting to a URL. It overrides any earlier value.
func With(target, setting, value string) string {
	separator := "?"
	if strings.Contains(target, "?") {
		separator = "&"
	}
	return target + separator + setting + "=" + strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
}

// Value gives the one value that a query yields.
func Value[T any](t testing.TB, url, query string) (value T) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	if err := conn.QueryRow(t.Context(), query).Scan(&value); err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	return value
}

// Exec runs SQL on the database at a URL, and fails the test on any error.
func Exec(t testing.TB, url, sql string) {
	t.Helper()
	ctx := context.Background() // the test's own has ended by the time of cleanups
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, sql); err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
}

// Engines runs a test twice, with the target of an unused database: an SQLite
// file, and a [Schema].
func Engines(t *testing.T, test func(t *testing.T, target string)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, filepath.Join(t.TempDir(), "dicearena.db")) })
	t.Run("postgres", func(t *testing.T) { test(t, Schema(t)) })
}
