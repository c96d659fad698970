package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/results"
)

// readOnlyFolder gives a folder that the test can write in, and a function that
// turns that off and on again. Root, who may write anything, becomes nobody meanwhile.
func readOnlyFolder(t *testing.T) (folder string, setReadOnly func(bool)) {
	const nobody = 65534
	folder = must(os.MkdirTemp("", "readonly"))
	root := os.Getuid() == 0
	setReadOnly = func(on bool) {
		user := 0
		mode := os.FileMode(0o755)
		if on {
			user = nobody
			mode = 0o555
		}
		if root {
			check(syscall.Setresuid(0, 0, 0))
		}
		for _, path := range append(must(filepath.Glob(folder+"/*")), folder) {
			check(os.Chmod(path, mode))
		}
		if root {
			check(syscall.Setresuid(user, user, 0))
		}
	}
	t.Cleanup(func() {
		setReadOnly(false)
		check(os.RemoveAll(folder))
	})
	return folder, setReadOnly
}

func TestAReadOnlyFileIsRead(t *testing.T) {
	ctx := t.Context()
	folder, setReadOnly := readOnlyFolder(t)
	path := filepath.Join(folder, "club.db")
	writer := opened(t, path)
	want := finished(t, writer, planOf("standard", "7", 10, "a", "faulty"))
	check(writer.Close())

	setReadOnly(true)
	db := opened(t, path)
	equal(t, "the tournament", must(db.Tournament(ctx, 1)), want)
	wantError(t, db.Delete(ctx, 1), "club.db is read-only")
	wantError(t, store.Of(db).Tournaments.Create(ctx, planOf("standard", "8", 1, "a", "b")), "club.db is read-only")

	setReadOnly(false)
	writer = opened(t, path)
	want = finished(t, writer, planOf("standard", "8", 10, "a", "b"))
	check(writer.Close())
	setReadOnly(true)
	equal(t, "what its owner has added since", must(db.Tournament(ctx, 2)), want)
}

func TestAReadOnlyFileOfAnOldSchemaIsRead(t *testing.T) {
	ctx := t.Context()
	old := must(os.ReadFile("../../e2e/promises/testdata/stored1/sqlite.db"))
	everything := func(path string) (all []results.Tournament) {
		db := opened(t, path)
		for _, s := range must(db.Tournaments(ctx)) {
			all = append(all, must(db.Tournament(ctx, s.ID)))
		}
		check(db.Close())
		return all
	}
	writable := filepath.Join(t.TempDir(), "old.db")
	folder, setReadOnly := readOnlyFolder(t)
	path := filepath.Join(folder, "old.db")
	check(errors.Join(os.WriteFile(writable, old, 0o600), os.WriteFile(path, old, 0o600)))
	want := everything(writable)

	setReadOnly(true)
	temporary := must(os.MkdirTemp("", "copies"))
	defer os.RemoveAll(temporary)
	t.Setenv("TMPDIR", temporary)
	equal(t, "the tournaments", everything(path), want)
	equal(t, "there are some", len(want) > 1, true)
	equal(t, "the file", must(os.ReadFile(path)), old)
	equal(t, "copies left", len(must(os.ReadDir(temporary))), 0)
}
