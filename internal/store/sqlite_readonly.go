package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// isReadOnly reports whether a file exists and SQLite cannot write it, for which
// it needs to create files beside it too.
func isReadOnly(path string) bool {
	_, err := os.Stat(path)
	return err == nil && !canWrite(path)
}

// readOnlyMode says how to open a read-only file. SQLite reads through a -wal file,
// which it would try to create. Without one, nobody is writing, and it is told so.
func readOnlyMode(path string) string {
	if _, err := os.Stat(path + "-wal"); errors.Is(err, fs.ErrNotExist) {
		return "mode=ro&immutable=1"
	}
	return "mode=ro"
}

// migrateCopy turns all later connections to a temporary copy, and migrates that.
func (e *sqliteEngine) migrateCopy(ctx context.Context, migrate func() error) error {
	if e.migratedCopy.Load() == nil {
		folder, err := os.MkdirTemp("", "dicearena-db-")
		if err != nil {
			return fmt.Errorf("it is read-only, and its tables are old, so reading it takes a temporary copy: %w", err)
		}
		path := filepath.Join(folder, "copy.db")
		if err := e.alone(ctx).exec(`VACUUM INTO $1`, path); err != nil {
			return errors.Join(err, os.RemoveAll(folder))
		}
		e.migratedCopy.Store(&path)
	}
	return migrate()
}

func (s *Store) checkWritable() error {
	if s.readOnly {
		return userError{message: s.location + " is read-only; make the file and its folder writable, or copy it with dicearena db copy"}
	}
	return nil
}
