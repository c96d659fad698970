package promises

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/clitest"
	"github.com/dicearena/dicearena/results"
)

// Each bot speaks the first version of its protocol with code of its own, and
// can answer only the views of one recorded conversation.
func TestRecordedConversations(t *testing.T) {
	t.Parallel()
	for _, bot := range []string{"sdkbot", "linebot"} {
		user := clitest.NewUser(t)
		user.Cache = clitest.SharedCache()
		if err := os.CopyFS(filepath.Join(user.Dir, bot), os.DirFS(filepath.Join("testdata", bot))); err != nil {
			t.Fatal(err)
		}
		var got results.Tournament
		user.Run("run", "recorded="+bot, "reference", "--seed", "conversation", "--matches", "4", "--move-time", "1m", "--format", "json").Expect(0).Decode(&got)
		if len(got.Faults) > 0 || got.Decisions != 126 || got.Tables[0].Wins[0] != 2 {
			t.Errorf("%s: %d decisions, tables %+v, faults %+v", bot, got.Decisions, got.Tables, got.Faults)
		}
	}
}
