package intake

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/dev/bottest"
	"github.com/dicearena/dicearena/internal/live"
	"github.com/dicearena/dicearena/internal/store"
)

// openDatabase opens a database until the test ends. Its result fails the test if
// SQLite's locks on the file or on its index are gone.
func openDatabase(t *testing.T, path string) (wantLocks func(after string)) {
	t.Helper()
	s, err := store.Open(t.Context(), path, true)
	bottest.Check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	var files []*os.File
	for _, name := range []string{path, path + "-shm"} {
		f, err := os.Open(name)
		bottest.Check(t, err)
		t.Cleanup(func() { _ = f.Close() })
		files = append(files, f)
	}
	return func(after string) {
		t.Helper()
		for _, f := range files {
			// A lock of this kind meets the process's own POSIX locks as another program would.
			lock := unix.Flock_t{Type: unix.F_WRLCK}
			bottest.Check(t, unix.FcntlFlock(f.Fd(), unix.F_OFD_GETLK, &lock))
			if lock.Type == unix.F_UNLCK {
				t.Fatalf("%s is not locked after %s", f.Name(), after)
			}
		}
	}
}

func TestASnapshotKeepsTheLocksOfAnOpenDatabase(t *testing.T) {
	tree{"b/bot.py": "", "b/sub/.keep": "", "g/main.go": "package main", "other/.keep": ""}.Enter(t)
	before := resolve(t, "b").Version
	wantLocks := openDatabase(t, "b/club.db")
	wantLocks("it is opened")

	tree{"b/soft": "->club.db", "b/sub/soft.py": "->../club.db-shm", "lone.py": "->b/club.db"}.Write(t)
	for link, file := range map[string]string{
		"b/hard": "", "b/sub/log": "-wal", "b/sub/index.py": "-shm", "b/sub/go.mod": "", "go.mod": "-shm", "other/run": "",
	} {
		bottest.Check(t, os.Link("b/club.db"+file, link))
	}
	if got := resolve(t, "b").Version; got != before {
		t.Error("the database is part of the bot's version")
	}
	for _, arg := range []string{"b", "g", "other", "lone.py", "b/club.db", "b/club.db-shm", "b/hard", "b/sub/index.py"} {
		resolve(t, arg)
		wantLocks("resolving " + arg)
	}
	bottest.WantError[*lang.Failure](t, prepareError(t, resolve(t, "lone.py")), "open database")
}

func TestAFileThatBecomesADatabaseWhileItIsRead(t *testing.T) {
	tree{"club.db": ""}.Enter(t)
	f, err := live.Open("club.db")
	bottest.Check(t, err)
	wantLocks := openDatabase(t, "club.db")
	bottest.Check(t, f.Close())
	wantLocks("closing a reader")
}
