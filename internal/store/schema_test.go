package store

import (
	"io/fs"
	"testing"
)

func TestSchemaVersionIsTheLastMigration(t *testing.T) {
	t.Parallel()
	files, err := fs.Glob(migrations, "migrations/*")
	if err != nil {
		t.Fatal(err)
	}
	// The fourth and the ninth are written in Go.
	if count := len(files) + 2; count != schemaVersion {
		t.Errorf("the schema version is %d, and there are %d migrations", schemaVersion, count)
	}
}
