package promises

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/clitest"
	"github.com/dicearena/dicearena/internal/dev/pgtest"
)

func TestStoredEntrantsGainIDsFromARoster(t *testing.T) {
	t.Parallel()
	const roster = "ID,Name\n1,Ana Ruiz\n2,Ana Ruiz\n3,\"Chen, Bo\"\n4,Zoe Muller\n"
	pgtest.Engines(t, func(t *testing.T, target string) {
		restore(t, "testdata/stored3-contests", target)
		user := clitest.NewUser(t)
		if err := os.WriteFile(filepath.Join(user.Dir, "class.csv"), []byte(roster), 0o600); err != nil {
			t.Fatal(err)
		}
		run := func(into any, args ...string) {
			user.Run(append(args, "--db", target, "--format", "json")...).Expect(0).Decode(into)
		}
		show := func() (ids, versions map[string]string) {
			var state struct {
				Entrants []struct {
					Bot, Version string
					Students     []struct{ ID string }
				}
			}
			run(&state, "contest", "show", "summer")
			ids = map[string]string{}
			versions = map[string]string{}
			for _, e := range state.Entrants {
				if e.Students[0].ID != "" {
					ids[e.Bot] = e.Students[0].ID
				}
				if e.Version != "" {
					versions[e.Bot] = e.Version
				}
			}
			return ids, versions
		}
		ids, before := show()
		if len(ids) > 0 {
			t.Errorf("before any roster, the IDs are %q", ids)
		}

		var made struct{ Invitations []struct{ Bot string } }
		run(&made, "contest", "invite", "summer", "--roster", "class.csv")
		ids, after := show()
		want := map[string]string{"Ana Ruiz-1": "1", "Ana Ruiz-2": "2", "Bo Chen": "3", "Zoë Müller": "4"}
		if !reflect.DeepEqual(ids, want) || !reflect.DeepEqual(after, before) || len(made.Invitations) != 2 {
			t.Errorf("the IDs are %q, the new links %q, and the versions %q; want %q, two and %q", ids, made.Invitations, after, want, before)
		}
	})
}
