package promises

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/clitest"
	"github.com/dicearena/dicearena/internal/dev/pgtest"
)

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Each testdata/storedN has a database of schema N in both engines, with
// finished tournaments and an interrupted one, and what commands printed from it.
func TestStoredDatabasesOpenWhole(t *testing.T) {
	folders, _ := filepath.Glob("testdata/stored*")
	if len(folders) == 0 {
		t.Fatal("no stored databases")
	}
	for _, folder := range folders {
		var printed []struct {
			Command string
			Output  any
		}
		if err := json.Unmarshal(read(t, folder, "printed.json"), &printed); err != nil {
			t.Fatal(err)
		}
		pgtest.Engines(t, func(t *testing.T, target string) {
			if strings.HasPrefix(target, "postgres") {
				pgtest.Exec(t, target, string(read(t, folder, "postgres.sql")))
			} else if err := os.WriteFile(target, read(t, folder, "sqlite.db"), 0o600); err != nil {
				t.Fatal(err)
			}
			user := clitest.NewUser(t)
			for _, want := range printed {
				var got any
				user.Run(append(strings.Fields(want.Command), "--db", target, "--format", "json")...).Expect(0).Decode(&got)
				contains(t, want.Command, got, want.Output)
			}
		})
	}
}

// Schema 1 sent UTF-8 to a database of any encoding, which stored the bytes as its own characters.
func TestTextOfSchema1OpensWholeInAnotherEncoding(t *testing.T) {
	const title = "骰子 für Zoë"
	target := pgtest.Database(t, "ENCODING LATIN1 LOCALE 'C'")
	pgtest.Exec(t, pgtest.With(target, "client_encoding", "LATIN1"), string(read(t, "testdata/stored1/postgres.sql"))+"; UPDATE tournaments SET title = '"+title+"'")
	user := clitest.NewUser(t)
	for _, command := range [][]string{{"show", "1"}, {"run", "stand", "guide", "--matches", "2", "--title", title}, {"show", "1"}} {
		var got struct{ Title string }
		user.Run(append(command, "--db", target, "--format", "json")...).Expect(0).Decode(&got)
		if got.Title != title {
			t.Errorf("%s gives the title %q", command[0], got.Title)
		}
	}
}

// contains allows JSON to have gained fields, and nothing else to have changed.
func contains(t *testing.T, where string, got, want any) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for key, value := range want {
			if _, ok := fields[key]; !ok {
				t.Errorf("%s has lost %q", where, key)
			} else if key != "seconds" {
				contains(t, where+" "+key, fields[key], value)
			}
		}
	case []any:
		list, _ := got.([]any)
		if len(list) != len(want) {
			t.Fatalf("%s has %d items, want %d", where, len(list), len(want))
		}
		for i := range want {
			contains(t, fmt.Sprint(where, " ", i), list[i], want[i])
		}
	case float64:
		if number, ok := got.(float64); !ok || math.Abs(number-want) > 1e-6 {
			t.Errorf("%s is %v, want %v", where, got, want)
		}
	default:
		if got != want {
			t.Errorf("%s is %v, want %v", where, got, want)
		}
	}
}
