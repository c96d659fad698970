package contests

import (
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/dev/clitest"
)

func TestAnAppealGetsTheSameMark(t *testing.T) {
	t.Parallel()
	user := clitest.NewUser(t)
	user.Env = []string{"TZ=Asia/Tokyo"}
	user.Write("bot.py", fickle)
	user.Write("handout.md", "\ufeff# Welcome\r\n")
	state(user, "new", "c", "--rules", "pointy,players=1,rounds=2", "--matches", "20", "--move-time", "1m",
		"--deadline", "2099-05-14 17:00 America/Los_Angeles")
	state(user, "set", "c", "--points", "10", "--precision", "1", "--handout", "handout.md")
	first := *state(user, "add", "c", "ana=bot.py").Entrants[0].Version
	state(user, "add", "c", "ana=stand")
	state(user, "use", "c", "ana", first[:7])
	state(user, "deadline", "c", "2099-05-14", "20:00", "ana")
	user.Run("contest", "deadline", "c", "2099-03-08", "02:30").Expect(2, "clocks go forward")
	user.Run("contest", "close", "c").Expect(1, "2099-05-14 17:00 PDT", "2099-05-14 20:00 PDT", "--now")
	closed := state(user, "close", "c", "--now")

	shown := user.Run("contest", "show", "c", "--log").Expect(0).Stdout
	equal(t, "times in this machine's zone", strings.Contains(shown, "JST"), false)
	var listed struct {
		Standings []map[string]any
		Versions  []struct {
			Counts bool
			Result *mark.Result
		}
	}
	user.Run("contest", "show", "c", "--versions", "--format", "json").Expect(0).Decode(&listed)
	rank, hasField := listed.Standings[0]["rank"]
	equal(t, "the rank of reference", []any{listed.Standings[0]["bot"], rank, hasField}, []any{"reference", nil, true})
	counted := listed.Versions[1]
	var home struct{ Bots []mark.Result }
	user.Run("mark", "bot.py", "--rules", closed.Rules, "--points", "10", "--precision", "1", "--move-time", "1m",
		"--seed", counted.Result.Seed, "--any-forfeits", "--format", "json").Expect(0).Decode(&home)
	equal(t, "the mark at home", []any{counted.Counts, home.Bots[0].Mark}, []any{true, closed.Entrants[0].Mark})

	user.Run("contest", "rejudge", "c").Expect(1, "contest reopen c")
	equal(t, "the final on record", state(user, "reopen", "c").EarlierCloses[0].Final, closed.Final)
	user.Run("contest", "set", "c").Expect(2, "what is to change")
	user.Run("contest", "set", "c", "--handout", "nowhere.md").Expect(2, "nowhere.md")
	user.Run("contest", "use", "c", "ana", "abcdef0").Expect(2, first[:7])
	user.Run("contest", "alias", "c", "ana", "optimal").Expect(2, "an alias has")
}
