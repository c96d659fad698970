package store

import (
	"io/fs"
	"testing"
)

func TestSchemaVersionIsTheLastMigration(t *testing.T) {
	if files, err := fs.Glob(migrations, "migrations/*"); err != nil || len(files) != schemaVersion {
		t.Errorf("schema version %d has the migrations %v, %v", schemaVersion, files, err)
	}
}
