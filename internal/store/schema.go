package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

const (
	schemaVersion = 9 // the number of the last migration
	versionTable  = "dicearena_migrations"
)

// errBlank says that a database has no tables yet.
var errBlank = userError{message: "the database is blank"}

// prepare brings the tables up to date. If there are none, and create is false,
// it returns errBlank.
func (s *Store) prepare(ctx context.Context, create bool) error {
	if s.prepared.Load() {
		return nil
	}
	version, err := s.version(ctx)
	if err != nil {
		return err
	}
	if version == 0 && !create {
		return errBlank
	}
	if version < schemaVersion {
		if err := s.engine.migrating(ctx, func() error { return s.migrate(ctx) }); err != nil {
			return err
		}
	}
	s.prepared.Store(true)
	return nil
}

// version reads the version of the tables, 0 if there are none, and refuses a
// database that this release must not touch.
func (s *Store) version(ctx context.Context) (int64, error) {
	names, err := s.engine.tableNames(ctx)
	if err != nil {
		return 0, err
	}
	if !slices.Contains(names, versionTable) {
		for _, name := range names {
			if !strings.HasPrefix(name, "river_") {
				return 0, s.engine.notOursError(name)
			}
		}
		return 0, nil
	}
	var version int64
	if err := s.pool.QueryRowContext(ctx, `SELECT coalesce(max(version_id), 0) FROM `+versionTable).Scan(&version); err != nil {
		return 0, err
	}
	if version > schemaVersion {
		return 0, userError{message: fmt.Sprintf("%s was written by a newer dicearena (its schema is version %d, and this program knows %d); upgrade dicearena",
			s.location, version, schemaVersion)}
	}
	return version, nil
}

func (s *Store) migrate(ctx context.Context) error {
	// Another process may have done it while this one waited.
	version, err := s.version(ctx)
	if err != nil || version == schemaVersion {
		return err
	}
	if version == 0 {
		if err := s.engine.initialise(ctx); err != nil {
			return err
		}
	}
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	fourth := goose.NewGoMigration(4, &goose.GoFunc{RunTx: s.completeSchema1}, nil)
	ninth := goose.NewGoMigration(9, &goose.GoFunc{RunTx: s.giveAliases}, nil)
	provider, err := goose.NewProvider(s.dialect, s.pool, files,
		goose.WithGoMigrations(fourth, ninth), goose.WithTableName(versionTable), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}
