package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/dicearena/dicearena/internal/store/record"
)

// beside names a hidden file next to the database. Locks are taken on such
// files, since closing the database's own would drop SQLite's locks on it.
func (e *sqliteEngine) beside(suffix string) string {
	return filepath.Join(filepath.Dir(e.path), "."+filepath.Base(e.path)+"-"+suffix)
}

// lockFile creates and locks a file, which release removes.
func lockFile(ctx context.Context, path string) (release func(), err error) {
	for {
		lock := flock.New(path, flock.SetPermissions(0o644))
		if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
			return nil, err
		}
		// Another process may have removed the file before the lock took hold.
		held, err := lock.Stat()
		if err != nil {
			return nil, errors.Join(err, lock.Close())
		}
		if named, err := os.Stat(path); err == nil && os.SameFile(held, named) {
			return func() { discard(lock) }, nil
		}
		_ = lock.Close()
	}
}

// discard removes a locked file: before unlocking it, where the system allows.
func discard(lock *flock.Flock) {
	err := os.Remove(lock.Path())
	_ = lock.Close()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		_ = os.Remove(lock.Path())
	}
}

// Each process that plays a tournament locks a file of its own, whose name begins
// so. Readers try a shared lock on it, and so never take each other for a player.
const runningPrefix = "running-"

func (e *sqliteEngine) markRunning(ctx context.Context, id record.TournamentID) (func(), error) {
	e.removeStaleLocks()
	return lockFile(ctx, e.beside(fmt.Sprintf("%s%d-%s", runningPrefix, id, rand.Text()[:8])))
}

func (e *sqliteEngine) running(*Tx) (map[record.TournamentID]bool, error) {
	return e.scanLockFiles(func(stale *flock.Flock) { _ = stale.Close() })
}

func (e *sqliteEngine) removeStaleLocks() { _, _ = e.scanLockFiles(discard) }

// scanLockFiles finds the tournaments whose files are locked, and hands each file
// that is not to onStale.
func (e *sqliteEngine) scanLockFiles(onStale func(*flock.Flock)) (map[record.TournamentID]bool, error) {
	folder, prefix := filepath.Split(e.beside(runningPrefix))
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	live := map[record.TournamentID]bool{}
	for _, entry := range entries {
		rest, ours := strings.CutPrefix(entry.Name(), prefix)
		number, _, _ := strings.Cut(rest, "-")
		id, err := strconv.ParseInt(number, 10, 64)
		if !ours || err != nil {
			continue
		}
		lock := flock.New(filepath.Join(folder, entry.Name()), flock.SetFlag(os.O_RDONLY))
		free, err := lock.TryRLock()
		switch {
		case free:
			onStale(lock)
		case err == nil:
			live[record.TournamentID(id)] = true
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		}
	}
	return live, nil
}
