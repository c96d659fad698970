package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// sqliteEngine is the engine of an SQLite file.
type sqliteEngine struct {
	*Store
	path string // absolute
}

func connectSQLite(target string) (*Store, error) {
	path, err := filepath.Abs(target)
	if err != nil {
		return nil, fmt.Errorf("database %s: %w", target, err)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	// The busy timeout is short because it cannot be interrupted: retry waits on.
	name := url.URL{
		Scheme: "file",
		Path:   "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "mode=rw&_txlock=immediate&_time_format=sqlite&_error_rc=1" +
			"&_pragma=busy_timeout(250)&_pragma=foreign_keys(1)&_pragma=synchronous(NORMAL)",
	}
	pool, err := sql.Open("sqlite", name.String())
	if err != nil {
		return nil, fmt.Errorf("database %s: %w", target, err)
	}
	pool.SetMaxOpenConns(8)
	pool.SetMaxIdleConns(8)
	s := &Store{
		pool: pool, location: target, dialect: goose.DialectSQLite3,
		batch: 1, writers: make(chan struct{}, 1), retryTime: playRetryTime,
	}
	s.engine = sqliteEngine{s, path}
	return s, nil
}

func sqliteCode(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

func (e sqliteEngine) transient(err error) bool {
	code := sqliteCode(err)
	return code == sqlite3.SQLITE_BUSY || code == sqlite3.SQLITE_LOCKED || code == sqlite3.SQLITE_PROTOCOL
}

func (e sqliteEngine) openRetryTime() time.Duration { return readRetryTime }

func (e sqliteEngine) notOurs(why string) error {
	return userError{message: fmt.Sprintf("%s is not a Dice Arena database (%s); name another file with --db", e.location, why)}
}

func (e sqliteEngine) notOursError(table string) error {
	return e.notOurs(fmt.Sprintf("it holds the table %q", table))
}

func (e sqliteEngine) tableNames(ctx context.Context) ([]string, error) {
	const pageSize = 512 // the least; SQLite would write over a file of one byte
	switch info, err := os.Stat(e.path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, e.notOurs("it is a folder")
	case !info.Mode().IsRegular():
		return nil, e.notOurs("it is not an ordinary file")
	case info.Size() == 0:
		return nil, nil
	case info.Size() < pageSize:
		return nil, e.notOurs("it is not an SQLite file")
	}
	names, err := e.names(ctx, `SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite_%' ORDER BY name`)
	switch sqliteCode(err) {
	case sqlite3.SQLITE_NOTADB:
		return nil, e.notOurs("it is not an SQLite file")
	case sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY:
		return nil, fmt.Errorf("%w; you need leave to write both the file and its folder", err)
	}
	return names, err
}

// beside names a hidden file next to the database. Locks are taken on such
// files, since closing the database's own would drop SQLite's locks on it.
func (e sqliteEngine) beside(suffix string) string {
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

func (e sqliteEngine) migrating(ctx context.Context, migrate func() error) error {
	release, err := lockFile(ctx, e.beside("migrating"))
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write in the folder %s: %w", filepath.Dir(e.path), cause.Err)
	} else if err != nil {
		return err
	}
	defer release()
	return migrate()
}

func (e sqliteEngine) initialise(ctx context.Context) error {
	const private = 0o600 // the file holds the seeds of running tournaments
	if _, err := os.Stat(e.path); errors.Is(err, fs.ErrNotExist) {
		if err := os.WriteFile(e.path, nil, private); err != nil {
			return err
		}
	}
	_ = os.Chmod(e.path, private) // some file systems have no modes
	_, err := e.pool.ExecContext(ctx, `PRAGMA journal_mode = WAL`)
	return err
}

// Each process that plays a tournament locks a file of its own, whose name begins
// so. Readers try a shared lock on it, and so never take each other for a player.
const runningPrefix = "running-"

func (e sqliteEngine) markRunning(ctx context.Context, id int64) (func(), error) {
	e.removeStaleLocks()
	return lockFile(ctx, e.beside(fmt.Sprintf("%s%d-%s", runningPrefix, id, rand.Text()[:8])))
}

func (e sqliteEngine) running(*Tx) (map[int64]bool, error) {
	return e.scanLockFiles(func(stale *flock.Flock) { _ = stale.Close() })
}

func (e sqliteEngine) removeStaleLocks() { _, _ = e.scanLockFiles(discard) }

// scanLockFiles finds the tournaments whose files are locked, and hands each file
// that is not to onStale.
func (e sqliteEngine) scanLockFiles(onStale func(*flock.Flock)) (map[int64]bool, error) {
	folder, prefix := filepath.Split(e.beside(runningPrefix))
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	live := map[int64]bool{}
	for _, entry := range entries {
		rest, ours := strings.CutPrefix(entry.Name(), prefix)
		number, _, _ := strings.Cut(rest, "-")
		id, err := strconv.ParseInt(number, 10, 64)
		if !ours || err != nil {
			continue
		}
		lock := flock.New(filepath.Join(folder, entry.Name()), flock.SetFlag(os.O_RDONLY))
		switch free, err := lock.TryRLock(); {
		case free:
			onStale(lock)
		case err == nil:
			live[id] = true
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		}
	}
	return live, nil
}
