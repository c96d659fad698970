package snapshot

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/dev/bottest"
)

// hashed gives a bot of two files, of which one is on disk, and an empty cache.
func hashed(t *testing.T) (*cache.Cache, []File) {
	t.Helper()
	t.Setenv("DICEARENA_CACHE", t.TempDir())
	bottest.Tree{"word": "old"}.Enter(t)
	c, err := cache.Open()
	bottest.Check(t, err)
	files := []File{{Name: "run", Size: 2, Exec: true, Data: []byte("#!")}, {Name: "data/word", Size: 3, Path: "word"}}
	bottest.Check(t, Hash(files))
	return c, files
}

func store(t *testing.T, c *cache.Cache, files []File) *Snapshot {
	t.Helper()
	s, err := Store(c, files, "")
	bottest.Check(t, err)
	t.Cleanup(s.Release)
	return s
}

func wordIn(s *Snapshot) string { return string(disk.Head(filepath.Join(s.Dir, "data", "word"), 9)) }

func TestASnapshotOutlastsAnEdit(t *testing.T) {
	c, files := hashed(t)
	id := store(t, c, files).ID
	bottest.Tree{"word": "new"}.Write(t)
	opened, err := Open(c, id)
	bottest.Check(t, err)
	defer opened.Release()
	if wordIn(opened) != "old" || opened.Files[0].Sum != files[0].Sum || !Named(opened.Files, "run").Exec {
		t.Errorf("it holds %q, in %+v", wordIn(opened), opened.Files)
	}
	bottest.Check(t, Hash(files))
	if edited := store(t, c, files); edited.ID == id || wordIn(edited) != "new" {
		t.Errorf("the edit is %s, and holds %q", edited.ID, wordIn(edited))
	}
}

func TestAFileThatChangesWhileItIsCopiedIsRefused(t *testing.T) {
	c, files := hashed(t)
	bottest.Tree{"word": "new"}.Write(t)
	s, err := Store(c, files, "")
	bottest.WantError[error](t, err, "changed while it was being read")
	if s != nil {
		t.Errorf("got the snapshot %s", s.ID)
	}
}

func TestADamagedSnapshotIsMadeAgain(t *testing.T) {
	c, files := hashed(t)
	first := store(t, c, files)
	bottest.Check(t, os.Remove(filepath.Join(first.Dir, "data", "word")))
	if _, err := Open(c, first.ID); err == nil {
		t.Error("it opens without one of its files")
	}
	if got := wordIn(store(t, c, files)); got != "old" {
		t.Errorf("it holds %q", got)
	}
}

func TestCount(t *testing.T) {
	for names, want := range map[string]int{
		"a":                      1,
		"a/b/c":                  3,
		"a/b/ a/ a/b/c a/b/":     3,
		"a/x a.b/x a-b a/y ab/x": 8,
	} {
		if got, err := Count(strings.Fields(names)); got != want || err != nil {
			t.Errorf("%s: got %d, %v; want %d", names, got, err, want)
		}
	}
}

func TestTheLimitsThemselvesAreAllowed(t *testing.T) {
	var most []string
	for i := range MaxFiles / 2 {
		most = append(most, fmt.Sprint(i, "/x"))
	}
	deepest := strings.Repeat("a/", MaxDepth) + "x"
	for i, c := range []struct {
		names []string
		want  error
	}{
		{most, nil},
		{append(most, "x"), ErrTooLarge},
		{[]string{deepest}, nil},
		{[]string{"a/" + deepest}, ErrTooLarge},
	} {
		if _, err := Count(c.names); !errors.Is(err, c.want) {
			t.Errorf("case %d: got %v, want %v", i, err, c.want)
		}
	}
}
