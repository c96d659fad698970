//go:build linux

package remote

import (
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/dev/pgtest"
)

func TestAWorkerThatCannotRunABotLeavesItToOthers(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name, damage, repair, habit string
		env                         []string
		why                         string
	}{
		{name: "no interpreter", env: []string{"PATH=/nowhere"}, why: "needs python3"},
		{name: "no library", habit: "needy", why: "numpy"},
		{
			name: "another release", why: "incompatible release",
			damage: `UPDATE queues SET edition = edition + 1`, repair: `UPDATE queues SET edition = edition - 1`,
		},
		{
			name: "another hash", why: "its hash is not its version",
			damage: `UPDATE bot_parts SET hash = reverse(hash); UPDATE entrants SET version = reverse(version) WHERE bot = 'pairs'`,
			repair: `UPDATE bot_parts SET hash = reverse(hash); UPDATE entrants SET version = reverse(version) WHERE bot = 'pairs'`,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := newContest(t)
			run := c.start("--matches", "20")
			pgtest.Exec(t, c.url, test.damage)
			c.setHabit(test.habit)
			unfit := c.workerWith(test.env, "--allow-read", c.habits)
			hear(unfit, test.why)
			hear(run, test.why, "no worker can play")
			c.expect(`SELECT sum(attempt) FROM river_job`, 0)

			pgtest.Exec(t, c.url, test.repair)
			c.worker()
			c.equalsLocal(run.Wait(), "--matches", "20")
			if log := stop(unfit).Stderr; strings.Count(log, "left to other workers") != 1 {
				t.Errorf("the reason is not logged once:\n%s", log)
			}
		})
	}
}

func TestDroppingABotThatNoWorkerCanRun(t *testing.T) {
	c := newContest(t)
	c.Env = append(c.Env, "PATH=/nowhere") // nor can the machine that plans
	run := c.start()
	c.workerWith(c.Env)
	hear(run, "entered all the same", `resume 1 --drop pairs`)
	got := decode(c.Run("resume", "--drop", "pairs", "--format", "json").Expect(0))
	if got.Matches != 40 || len(got.Disqualified) != 1 || got.Disqualified[0].Reason != "withdrawn" {
		t.Errorf("got %+v", got)
	}
	run.Wait().Expect(0, "pairs is disqualified (withdrawn)")
}

func TestResumeStoresTheBotsThatARunDidNot(t *testing.T) {
	c := newContest(t)
	c.submit()
	pgtest.Exec(t, c.url, `DELETE FROM queues; DELETE FROM bot_parts; DELETE FROM river_job`)
	c.worker()
	hear(c.Start("show", "1", "--wait"), "not all stored")
	c.equalsLocal(c.Run("resume", "--format", "json"))
}

func TestATournamentWithNothingToPlayNeedsNoWorker(t *testing.T) {
	c := newContest(t)
	c.Write("dud.py", "raise SystemExit(1)")
	c.Run("run", "--remote", "dud.py", "reference").Expect(1, "dud is disqualified (start)", "no contest")
}

func TestADisqualificationReachesEveryWorker(t *testing.T) {
	c := newContest(t)
	run := c.start()
	c.stalled()
	// The bot stays stuck, so the tournament ends only if this worker calls its job off.
	pgtest.Exec(t, c.url, `UPDATE tournaments SET planned_matches = 40, matches = (SELECT 2 * coalesce(sum(sets), 0) FROM chunks WHERE table_number = 2);
		UPDATE entrants SET disqualified = 'memory', detail = 'on another worker' WHERE bot = 'pairs'`)
	got := decode(run.Wait().Expect(0, "pairs is disqualified (memory)"))
	if got.Matches != 40 || !strings.Contains(got.Disqualified[0].Detail, "on another worker") {
		t.Errorf("got %+v", got)
	}
}

func TestStrikesAddUpAcrossWorkers(t *testing.T) {
	t.Parallel()
	for _, habit := range []string{"crash", "flaky"} {
		t.Run(habit, func(t *testing.T) {
			c := newContest(t)
			run := c.start("--matches", "600")
			c.infected(habit)
			c.infected(habit)
			got := decode(run.Wait().Expect(0, "pairs is disqualified (crash)", "giving up"))
			if got.Matches != 600 || len(got.Standings) != 2 {
				t.Errorf("got %+v", got)
			}
		})
	}
}
