// Package pgtest gives tests a real PostgreSQL: a schema of their own on a
// shared server, or a private server that they may stop and start.
package pgtest

import (
	"context"
	"crypto/rand"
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
	shared := os.Getenv("DICEARENA_TEST_DB")
	if shared == "" {
		t.Skip("DICEARENA_TEST_DB names no PostgreSQL; scripts/test starts one")
	}
	u, err := url.Parse(shared)
	if err != nil {
		t.Fatal("DICEARENA_TEST_DB is not a URL")
	}
	name := "test_" + strings.ToLower(rand.Text())
	Exec(t, shared, "CREATE SCHEMA "+name)
	t.Cleanup(func() { Exec(t, shared, "DROP SCHEMA "+name+" CASCADE") })
	query := u.Query()
	query.Set("search_path", name)
	u.RawQuery = query.Encode()
	return u.String()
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
