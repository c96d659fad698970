package store

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
)

func TestSchemaVersionIsTheLastMigration(t *testing.T) {
	t.Parallel()
	files, err := fs.Glob(migrations, "migrations/*")
	if err != nil {
		t.Fatal(err)
	}
	last := files[len(files)-1]
	if !strings.HasPrefix(last, fmt.Sprintf("migrations/%05d_", schemaVersion)) {
		t.Errorf("the schema version is %d, and the last migration %s", schemaVersion, last)
	}
}
