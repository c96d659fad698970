package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/dicearena/dicearena/internal/live"
)

// sqliteEngine is the engine of an SQLite file.
type sqliteEngine struct {
	*Store
	path string // absolute
	// unlist takes the file off the list of open databases.
	unlist func()
	// migratedCopy is the path of the copy that is read in place of a read-only
	// file with old tables.
	migratedCopy atomic.Pointer[string]
}

func connectSQLite(target string) (*Store, error) {
	path, err := filepath.Abs(target)
	if err != nil {
		return nil, fmt.Errorf("database %s: %w", target, err)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	e := &sqliteEngine{path: path, unlist: live.Add(path)}
	e.Store = &Store{
		engine: e, pool: sql.OpenDB(e), location: target, dialect: goose.DialectSQLite3,
		batch: 1, writers: make(chan struct{}, 1), retryTime: playRetryTime,
	}
	e.pool.SetMaxOpenConns(8)
	// A connection to a read-only file may not see later changes, so none is kept.
	e.readOnly = isReadOnly(path)
	if e.readOnly {
		e.pool.SetMaxIdleConns(0)
	} else {
		e.pool.SetMaxIdleConns(8)
	}
	return e.Store, nil
}

// Driver is part of [driver.Connector].
func (e *sqliteEngine) Driver() driver.Driver { return &sqlite.Driver{} }

// Connect is part of [driver.Connector].
func (e *sqliteEngine) Connect(context.Context) (driver.Conn, error) {
	path := e.path
	mode := "mode=rw"
	if copied := e.migratedCopy.Load(); copied != nil {
		path = *copied
	} else if e.readOnly {
		mode = readOnlyMode(path)
	}
	// The busy timeout is short because it cannot be interrupted: retry waits on.
	name := url.URL{
		Scheme: "file",
		Path:   "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: mode + "&_txlock=immediate&_time_format=sqlite&_error_rc=1" +
			"&_pragma=busy_timeout(250)&_pragma=foreign_keys(1)&_pragma=synchronous(NORMAL)",
	}
	return e.Driver().Open(name.String())
}

func (e *sqliteEngine) close() error {
	err := e.pool.Close()
	e.unlist()
	if copied := e.migratedCopy.Load(); copied != nil {
		err = errors.Join(err, os.RemoveAll(filepath.Dir(*copied)))
	}
	return err
}

// flush syncs the write-ahead log, which with synchronous(NORMAL) a commit does not.
// SQLite has no lock on that file for the closing to drop.
func (e *sqliteEngine) flush() error {
	log, err := os.OpenFile(e.path+"-wal", os.O_RDWR, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // SQLite syncs the database before it removes the log
	}
	if err != nil {
		return err
	}
	defer log.Close()
	return log.Sync()
}

func sqliteCode(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

func (e *sqliteEngine) transient(err error) bool {
	code := sqliteCode(err)
	return code == sqlite3.SQLITE_BUSY || code == sqlite3.SQLITE_LOCKED || code == sqlite3.SQLITE_PROTOCOL
}

func (e *sqliteEngine) explain(err error) error {
	if code := sqliteCode(err); code == sqlite3.SQLITE_CANTOPEN || code == sqlite3.SQLITE_READONLY {
		return fmt.Errorf("%w; check your permissions on the file, its folder, and any -wal and -shm files beside it", err)
	}
	return err
}

func (e *sqliteEngine) openRetryTime() time.Duration { return readRetryTime }

func (e *sqliteEngine) notOurs(why string) error {
	return userError{message: fmt.Sprintf("%s is not a Dice Arena database (%s); name another file with --db", e.location, why)}
}

func (e *sqliteEngine) notOursError(table string) error {
	return e.notOurs(fmt.Sprintf("it holds the table %q", table))
}

func (e *sqliteEngine) tableNames(ctx context.Context) ([]string, error) {
	const pageSize = 512 // the least; SQLite would write over a file of one byte
	info, err := os.Stat(e.path)
	switch {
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
	names, err := column[string](e.alone(ctx), `SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite_%' ORDER BY name`)
	if sqliteCode(err) == sqlite3.SQLITE_NOTADB {
		return nil, e.notOurs("it is not an SQLite file")
	}
	return names, err
}

func (e *sqliteEngine) migrating(ctx context.Context, migrate func() error) error {
	if e.readOnly {
		return e.migrateCopy(ctx, migrate)
	}
	release, err := lockFile(ctx, e.beside("migrating"))
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write in the folder %s: %w", filepath.Dir(e.path), cause.Err)
	} else if err != nil {
		return err
	}
	defer release()
	return migrate()
}

func (e *sqliteEngine) initialise(ctx context.Context) error {
	if err := e.checkWritable(); err != nil {
		return err
	}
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
