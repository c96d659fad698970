package promises

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/clitest"
	"github.com/dicearena/dicearena/internal/dev/pgtest"
	"github.com/dicearena/dicearena/results"
)

const earlierContests = "testdata/stored3-contests"

// A contestState is what these tests read of the output of contest show.
type contestState struct {
	Standings []results.Standing
	Final     *int64
	Log       []map[string]any
	Entrants  []struct {
		Bot, Alias, Status string
		Mark               *float64
	}
}

// testAClosedContest is given a cache that has the answers of the contest's bots, which take seconds to ask for.
func testAClosedContest(t *testing.T, cache string) {
	pgtest.Engines(t, func(t *testing.T, target string) {
		restore(t, earlierContests, target)
		user := clitest.NewUser(t)
		user.Cache = cache
		user.Env = []string{"DICEARENA_DB=" + target}
		before := showWinter(user)
		for _, e := range before.Entrants {
			equal(t, e.Bot+" has an alias", len(strings.Fields(e.Alias)), 2)
		}
		if strings.HasPrefix(target, "postgres") {
			public := pgtest.Value[string](t, target, `SELECT string_agg(what, '; ') FROM contest_changes WHERE NOT private`)
			granted := pgtest.Value[string](t, target, `SELECT string_agg(bot, ' ' ORDER BY bot) FROM standings`)
			equal(t, "what is public", []any{strings.Contains(public, "Ana"), granted}, []any{false, "pairs reference stand"})
			return // the rest is the same in a file
		}

		user.Run("contest", "report", "winter", "marks").Expect(0)
		after := showWinter(user)
		equal(t, "its results", []any{after.Standings, after.Final, after.Log}, []any{before.Standings, before.Final, before.Log})
		for i, e := range after.Entrants {
			isRanked := slices.ContainsFunc(after.Standings, func(s results.Standing) bool { return s.Bot == e.Bot })
			equal(t, e.Bot, []any{e.Status, e.Mark != nil}, []any{before.Entrants[i].Status, isRanked})
		}
		user.Shell("sh marks/repeat-final.sh")
		var repeated results.Tournament
		user.Run("show", "1", "--db", "marks/dicearena.db", "--format", "json").Expect(0).Decode(&repeated)
		equal(t, "the final again", repeated.Standings, before.Standings)
	})
}

func showWinter(user *clitest.User) (state contestState) {
	user.Run("contest", "show", "winter", "--format", "json").Expect(0).Decode(&state)
	return state
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}
