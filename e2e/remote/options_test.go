//go:build linux

package remote

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/dicearena/dicearena/results"
)

func TestOptionsReachWorkersAndSurviveResume(t *testing.T) {
	c := newContest(t)
	path := filepath.Join(c.Dir, "bot.py")
	source, err := os.ReadFile(path)
	c.must(err)
	c.Write("bot.py", "import sys\nassert sys.argv[1:] == ['--risk=0.3', '--say=$HOME; a b']\n"+string(source))
	c.args[1] = "pairs=bot.py:risk=0.3,say=$HOME; a b"
	c.worker()
	remote := decode(c.start().Wait().Expect(0))

	c.setHabit("stall")
	run := c.Start(append(c.args, "--allow-read", c.habits)...)
	run.Until("the tournament is stored", func() bool { return c.number(`SELECT count(*) FROM tournaments`) == 2 })
	run.Signal(os.Kill)
	run.Wait()
	c.must(os.Remove(path))
	resumed := decode(c.Run("resume", "2", "--format", "json").Expect(0))
	for name, got := range map[string]results.Tournament{"on a worker": remote, "resumed": resumed} {
		if got.Matches != 120 || len(got.Disqualified)+len(got.Faults) > 0 {
			t.Errorf("%s: %d matches, with %+v %+v", name, got.Matches, got.Disqualified, got.Faults)
		}
	}
}
