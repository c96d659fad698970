package promises

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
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

// restore puts the database of a folder at an unused target.
func restore(t *testing.T, folder, target string) {
	t.Helper()
	if strings.HasPrefix(target, "postgres") {
		pgtest.Exec(t, target, string(read(t, folder, "postgres.sql")))
		return
	}
	if err := os.WriteFile(target, read(t, folder, "sqlite.db"), 0o600); err != nil {
		t.Fatal(err)
	}
}

// Each folder has one database in both engines, and what its release printed from it, in order.
//   - stored1 and stored3 have finished tournaments and an interrupted one.
//   - stored3-contests has the contests winter, which is tabulated and closed, and summer, which is
//     neither and has entries that wait. Their Python entries are lone files and folders, added and
//     uploaded, in several versions. Some are no bot, and some do not start. Entrants have been
//     renamed, removed and given more time.
//   - stored9 has exact tables, and the contests spring, which has students, marks and two closes, and summer, which is open.
func TestStoredDatabasesOpenWhole(t *testing.T) {
	t.Parallel()
	folders, _ := filepath.Glob("testdata/stored*")
	if len(folders) == 0 {
		t.Fatal("no stored databases")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			var printed []struct {
				Command string
				Output  any
			}
			if err := json.Unmarshal(read(t, folder, "printed.json"), &printed); err != nil {
				t.Fatal(err)
			}
			// With one cache, the second engine asks no bot for its answers again.
			cache := t.TempDir()
			pgtest.Engines(t, func(t *testing.T, target string) {
				restore(t, folder, target)
				user := clitest.NewUser(t)
				user.Cache = cache
				played := map[any]bool{}
				for _, want := range printed {
					args := append(strings.Fields(want.Command), "--db", target, "--format", "json")
					var got any
					user.Run(args...).Expect(0).Decode(&got)
					forgetNewPlaces(want.Command, want.Output, played)
					contains(t, want.Command, got, want.Output)
				}
			})
			if filepath.ToSlash(folder) == earlierContests {
				t.Run("a closed contest", func(t *testing.T) { testAClosedContest(t, cache) })
			}
		})
	}
}

// forgetNewPlaces takes out of the output of contest run where the tables that it played are stored. How
// it shares them out among tournaments depends on how slow it finds their bots on this machine.
// Earlier commands note in played the tournaments that were there before, whose tables keep their places.
func forgetNewPlaces(command string, output any, played map[any]bool) {
	fields, _ := output.(map[string]any)
	tables, _ := fields["tables"].([]any)
	for _, item := range tables {
		table := item.(map[string]any)
		switch {
		case strings.HasPrefix(command, "contest show"):
			played[table["tournament"]] = true
		case strings.HasPrefix(command, "contest run") && !played[table["tournament"]]:
			delete(table, "tournament")
			delete(table, "first_match")
		}
	}
}

// A link is stored as a hash, so links.csv has those that the entrants were given.
func TestStoredLinksStillOpen(t *testing.T) {
	t.Parallel()
	links, err := csv.NewReader(bytes.NewReader(read(t, earlierContests, "links.csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	pgtest.Engines(t, func(t *testing.T, target string) {
		restore(t, earlierContests, target)
		server := clitest.NewUser(t).Start("serve", "--contest", "winter", "--db", target, "--addr", "0", "--sandbox", "auto")
		server.Until("it serves", func() bool { return strings.Contains(server.Stdout(), "\n") })
		address := strings.TrimSuffix(strings.TrimSpace(server.Stdout()), "/")
		// These two have no entry that plays, so that their pages start no bot.
		for _, name := range []string{"Dee Okafor", "Gus Berg"} {
			row := slices.IndexFunc(links, func(row []string) bool { return row[0] == "winter" && row[1] == name })
			if !strings.Contains(get(t, address+links[row][2]), name) {
				t.Errorf("the link of %s does not lead to their page", name)
			}
		}
	})
}

func get(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

// Schema 1 sent UTF-8 to a database of any encoding, which stored the bytes as its own characters.
func TestTextOfSchema1OpensWholeInAnotherEncoding(t *testing.T) {
	t.Parallel()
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

func TestAGauntletOfSchema1IsKept(t *testing.T) {
	t.Parallel()
	target := pgtest.Schema(t)
	restore(t, "testdata/stored1", target)
	// The first three tables of a round-robin of four are the gauntlet of its first bot.
	bot := pgtest.Value[string](t, target, `UPDATE tournaments SET gauntlet = bot FROM entrants
		WHERE id = 1 AND tournament = id AND entrant = 0 RETURNING bot`)
	for _, table := range []string{"tables", "chunks", "faults"} {
		pgtest.Exec(t, target, `DELETE FROM `+table+` WHERE tournament = 1 AND table_number >= 3`)
	}
	var got struct{ Gauntlets []string }
	clitest.NewUser(t).Run("show", "1", "--db", target, "--format", "json").Expect(0).Decode(&got)
	if !slices.Equal(got.Gauntlets, []string{bot}) {
		t.Errorf("the gauntlets are %q", got.Gauntlets)
	}
}

// contains allows JSON to have gained fields, and to have lost those that the changelog
// quotes with their quotation marks, and nothing else to have changed.
func contains(t *testing.T, where string, got, want any) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for key, value := range want {
			field, ok := fields[key]
			switch {
			case !ok && !hasUpgradeStep(t, `"`+key+`"`):
				t.Errorf("%s has lost %q", where, key)
			case ok && key != "seconds":
				contains(t, where+" "+key, field, value)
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
