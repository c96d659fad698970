package live

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func create(t *testing.T, path string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte("x"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTheFilesOfAnOpenDatabaseAreRefusedByAnyName(t *testing.T) {
	dir := t.TempDir()
	db := create(t, filepath.Join(dir, "a.db"))
	link := filepath.Join(dir, "link")
	if err := os.Link(db, link); err != nil {
		t.Fatal(err)
	}
	paths := []string{db, link, create(t, db+"-wal"), create(t, db+"-shm")}

	remove := Add(db)
	if !slices.Equal(Paths(), []string{db}) {
		t.Errorf("the open databases are %q", Paths())
	}
	for _, path := range paths {
		if _, err := Open(path); !errors.Is(err, ErrDatabase) {
			t.Errorf("opening %s gave the error %v", path, err)
		}
	}

	remove()
	for _, path := range paths {
		f, err := Open(path)
		if err != nil {
			t.Fatal(err)
		}
		f.Close()
	}
}

func TestAFileThatBecomesADatabaseStaysOpenForAsLongAsThat(t *testing.T) {
	db := create(t, filepath.Join(t.TempDir(), "a.db"))
	f, err := Open(db)
	if err != nil {
		t.Fatal(err)
	}
	removeFirst := Add(db)
	if err := f.Close(); err != nil {
		t.Fatal(err)
	}
	removeSecond := Add(db)
	removeFirst()
	if _, err := f.Stat(); err != nil {
		t.Errorf("it was closed under an open database: %v", err)
	}
	removeSecond()
	if _, err := f.Stat(); err == nil {
		t.Error("it was never closed")
	}
}
