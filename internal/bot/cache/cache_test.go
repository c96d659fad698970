package cache

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// process opens a folder as another process would: with a lease of its own.
func process(t *testing.T, dir string, limit int64) *Cache {
	t.Helper()
	dir, err := prepare(dir)
	if err != nil {
		t.Fatal(err)
	}
	return &Cache{Dir: dir, limit: limit}
}

func exit(c *Cache) { _ = c.lease.lock.Close() }

func add(t *testing.T, c *Cache, name string, size int, age time.Duration) {
	t.Helper()
	dir, _, err := c.Find(name)
	if err == nil {
		err = c.Add(name, func(dir string) error { return os.WriteFile(filepath.Join(dir, "f"), make([]byte, size), 0o600) })
	}
	if err == nil {
		err = os.Chtimes(dir, time.Time{}, time.Now().Add(-age))
	}
	if err != nil {
		t.Fatal(err)
	}
}

func wantEntries(t *testing.T, c *Cache, want ...string) {
	t.Helper()
	got, _ := filepath.Glob(c.entry("*"))
	for i := range got {
		got[i] = filepath.Base(got[i])
	}
	if !slices.Equal(got, want) {
		t.Errorf("the cache holds %q, want %q", got, want)
	}
}

func TestEviction(t *testing.T) {
	const limit, large = 5 << 20, 2 << 20
	dir := t.TempDir()
	first := process(t, dir, limit)
	add(t, first, "source", 10, 4*time.Hour)
	add(t, first, "old", large, 3*time.Hour)
	add(t, first, "middle", large, 2*time.Hour)

	second := process(t, dir, limit)
	add(t, second, "new", large, time.Hour)
	wantEntries(t, second, "middle", "new", "old", "source") // over the limit, but all in use

	if _, found, err := second.Find("old"); !found || err != nil {
		t.Fatal(found, err)
	}
	exit(first)
	add(t, second, "newer", large, 0)
	wantEntries(t, second, "new", "newer", "old")

	second.Release("new")
	add(t, second, "newest", large, 0)
	wantEntries(t, second, "newer", "newest", "old")
}

func TestSourceOutlastsBuilds(t *testing.T) {
	dir := t.TempDir()
	first := process(t, dir, 3<<20)
	add(t, first, "source", 10, 4*time.Hour)
	add(t, first, "build", 2<<20, time.Hour)
	exit(first)
	second := process(t, dir, 3<<20)
	add(t, second, "rebuild", 2<<20, 0)
	wantEntries(t, second, "rebuild", "source")
}

func TestLeftoversOfADeadProcessAreRemoved(t *testing.T) {
	dir := t.TempDir()
	first := process(t, dir, defaultLimit)
	temp, err := first.TempDir()
	if err != nil {
		t.Fatal(err)
	}
	exit(first)
	add(t, process(t, dir, defaultLimit), "a", 1, 0)
	if _, err := os.Stat(temp); err == nil {
		t.Errorf("%s is still there", temp)
	}
}

func TestFallbackMustBePrivate(t *testing.T) {
	for _, name := range []string{"DICEARENA_CACHE", "HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, "")
	}
	t.Setenv("TMPDIR", t.TempDir())
	c, err := Open()
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Chmod(c.Dir, 0o777); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(); err == nil {
		t.Error("opened a cache that others can write")
	}
}
