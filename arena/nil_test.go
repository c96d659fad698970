package arena_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/arena"
	"github.com/dicearena/dicearena/results"
)

func TestANilDatabaseIsAnError(t *testing.T) {
	ctx := t.Context()
	t.Setenv("DICEARENA_CACHE", t.TempDir())
	tournament, err := arena.New(arena.Setup{Bots: []string{"stand", "reference"}, Matches: 2}, arena.Options{})
	if err != nil {
		t.Fatal(err)
	}
	db, err := results.Open(ctx, filepath.Join(t.TempDir(), "a.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	_, run := tournament.Run(ctx, nil)
	_, resume := arena.Resume(ctx, nil, 0, nil, arena.Options{})
	_, from := results.Copy(ctx, nil, db)
	_, to := results.Copy(ctx, db, nil)
	for i, err := range []error{run, resume, from, to} {
		if err == nil || !strings.Contains(err.Error(), "results.Open") {
			t.Errorf("call %d: %v", i+1, err)
		}
	}
	if _, err := tournament.Run(ctx, db); err != nil {
		t.Errorf("with a database after all: %v", err)
	}
}
