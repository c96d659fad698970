//go:build linux

package remote

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/sandbox"
	"github.com/dicearena/dicearena/internal/dev/clitest"
	"github.com/dicearena/dicearena/results"
)

func TestRemoteEqualsLocal(t *testing.T) {
	t.Parallel()
	for _, rules := range []string{"standard", "pointy,players=3"} {
		t.Run(rules, func(t *testing.T) {
			c := newContest(t)
			// All three meet a blank database at once.
			c.worker()
			c.worker("--workers", "2")
			result := c.start("--rules", rules).Wait()
			c.sameResults(decode(result.Expect(0)), c.playLocally("--rules", rules))
			if got := decode(result); !got.Remote || got.Seconds <= 0 {
				t.Errorf("remote is %v, after %v s of play", got.Remote, got.Seconds)
			}
			remote := c.Run("replay", "1", "27").Expect(0)
			local := c.Run("replay", "1", "27", "--db", "local.db").Expect(0)
			if remote.Stdout != local.Stdout {
				t.Errorf("the replays differ:\n%s\n%s", remote, local)
			}
			c.expect(`SELECT count(*) FROM bot_parts`, 0)
		})
	}
}

func TestTheEmbeddedFileIsRefused(t *testing.T) {
	t.Parallel()
	u := clitest.NewUser(t)
	u.Run("run", "--remote").Expect(2, "PostgreSQL", "dicearena.db")
	u.Run("worker").Expect(2, "PostgreSQL")
	if files, _ := os.ReadDir(u.Dir); len(files) > 0 {
		t.Errorf("%s was created", files[0].Name())
	}
}

func TestAttachingAgain(t *testing.T) {
	c := newContest(t)
	c.submit()
	if got := decode(c.Run("show", "1", "--format", "json").Expect(0)); got.Status != results.Running || got.Seed != nil {
		t.Errorf("a script is shown %+v", got.Summary)
	}
	show := c.Start("show", "1", "--wait", "--format", "json")
	resume := c.Start("resume", "--format", "json")
	hear(show, "no worker is alive")
	hear(resume, "no worker is alive")
	c.worker()
	if shown := show.Wait().Expect(0); shown.Stdout != resume.Wait().Stdout {
		t.Errorf("show and resume differ:\n%s\n%s", shown, resume.Wait())
	}
	c.equalsLocal(resume.Wait())
}

func TestAHugeTournamentKeepsAWindowSharesWorkersAndCanBeDeleted(t *testing.T) {
	c := newContest(t)
	run := c.start("--matches", "1e11")
	w := c.worker()
	most := 0
	w.Until("the window has moved", func() bool {
		most = max(most, c.number(`SELECT count(*) FROM river_job`))
		return c.number(`SELECT coalesce(max(id), 0) FROM river_job`) > 25
	})
	if most > 64 {
		t.Errorf("%d jobs were stored for one slot", most)
	}
	c.args = []string{"run", "guide", "--gauntlet", "guide", "--seed", "small", "--matches", "2", "--format", "json"}
	c.equalsLocal(c.Run(append(c.args, "--remote")...))

	c.Run("delete", "1").Expect(0)
	run.Wait().Expect(1, "tournament 1 has been deleted")
	hear(w, "tournament 1: left", "tournament 2: left")
	c.expect(`SELECT (SELECT count(*) FROM river_job) + (SELECT count(*) FROM bot_parts)`, 0)
}

func TestAWorkerKeepsNothingOfPastTournaments(t *testing.T) {
	c := newContest(t)
	w := c.worker()
	var first int
	for id := 1; id <= 3; id++ {
		c.Write("bot.py", fmt.Sprintln(botSource, "# version", id))
		c.Run(c.with("--remote", "--matches", "4")...).Expect(0)
		hear(w, fmt.Sprintf("tournament %d: left", id))
		// The sandbox's janitor stays.
		w.Until("its bots have ended", func() bool { return len(children(w.Pid())) <= 1 })
		if id == 1 {
			first = pipes(w.Pid())
		}
	}
	w.Until("it has no more pipes open than after one tournament", func() bool { return pipes(w.Pid()) <= first })
}

func pipes(pid int) (n int) {
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	for _, file := range files {
		if target, _ := os.Readlink(file); strings.HasPrefix(target, "pipe:") {
			n++
		}
	}
	return n
}

func TestBotsCannotSeeTheDatabase(t *testing.T) {
	c := newContest(t)
	if _, err := sandbox.Check(sandbox.Require); err != nil {
		t.Skip(err)
	}
	c.setHabit("nosy")
	run := c.start()
	w := c.workerWith(c.Env, "--allow-read", c.habits)
	w.Until("it has tried the bot", func() bool { return strings.Contains(w.Stderr(), "tournament 1") })
	if !strings.Contains(w.Stderr(), "joined") {
		t.Fatal(w.Stderr())
	}
	c.equalsLocal(run.Wait())
}
