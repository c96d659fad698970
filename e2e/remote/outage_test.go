//go:build linux

package remote

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/dev/pgtest"
)

// impatient shortens the silence after which jobs are taken up.
const impatient = "--silence=2s"

func TestAKilledWorkersJobsAreTakenUp(t *testing.T) {
	c := newContest(t)
	c.submit()
	c.stalled(impatient).Signal(syscall.SIGKILL)
	heir := c.worker(impatient)
	c.equalsLocal(c.outcome(heir))
	stop(heir).Expect(0, "queued again")
}

func TestAPausedWorkerAddsNothingTwice(t *testing.T) {
	c := newContest(t)
	run := c.start()
	paused := c.stalled(impatient)
	paused.Signal(syscall.SIGSTOP)

	// The heir is held up at the same table, so that the tournament outlasts the pause.
	heir := c.worker(impatient, "--allow-read", c.habits, "--workers", "2")
	hear(heir, "queued again")
	paused.Signal(syscall.SIGCONT)
	c.setHabit("")
	c.equalsLocal(run.Wait())
	stop(paused)
}

func TestSIGTERMHandsJobsBack(t *testing.T) {
	c := newContest(t)
	run := c.start()
	stop(c.stalled())
	c.expect(`SELECT count(*) FROM river_job WHERE state = 'running'`, 0)
	hear(run, "no worker is alive")
	c.worker("--silence=1h")
	c.equalsLocal(run.Wait())
}

func TestASlowWorkerKeepsItsJob(t *testing.T) {
	c := newContest(t)
	run := c.start("--matches", "2")
	slow := c.stalled("--silence=1h")
	// River marks a job as ended some time after it has, so only a later heartbeat tells which one is stuck.
	stalledAt := c.number(`SELECT extract(epoch FROM now())::bigint`)
	named := fmt.Sprintf(`SELECT coalesce(min(j.id), 0) FROM river_job j JOIN workers w ON w.jobs::jsonb @> to_jsonb(j.id)
		WHERE j.state = 'running' AND extract(epoch FROM w.seen) > %d + 2`, stalledAt)
	job := 0
	slow.Until("its later heartbeats name the job", func() bool {
		job = c.number(named)
		return job != 0
	})
	hear(c.worker("--silence=1h"), "joined")

	// The job ages by twice the silence, and gets a twin that nobody holds. One look judges both.
	twin := c.number(fmt.Sprintf(`WITH aged AS (UPDATE river_job SET attempted_at = now() - interval '2 hours' WHERE id = %d RETURNING *)
		INSERT INTO river_job (state, attempt, attempted_at, max_attempts, kind, queue, args)
		SELECT state, attempt, attempted_at, max_attempts, kind, queue, args FROM aged RETURNING id`, job))
	isLeftAlone := `SELECT count(*) FROM river_job WHERE id = %d AND state = 'running' AND NOT metadata ? 'cancel_attempted_at'`
	slow.Until("the twin is taken back", func() bool { return c.number(fmt.Sprintf(isLeftAlone, twin)) == 0 })
	c.expect(fmt.Sprintf(isLeftAlone, job), 1)
	c.expect(fmt.Sprintf(`SELECT count(*) FROM river_job WHERE id <> %d AND metadata ? 'cancel_attempted_at'`, twin), 0)
	c.expect(fmt.Sprintf(`SELECT cardinality(attempted_by) FROM river_job WHERE id = %d`, job), 1)
	c.setHabit("")
	c.equalsLocal(run.Wait(), "--matches", "2")
}

func TestTheDatabaseRestarts(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	c := contestAt(t, server.URL)
	run := c.start()
	w := c.stalled(impatient)
	server.Crash()
	c.setHabit("") // the job ends while there is nowhere to save it
	time.Sleep(time.Second)
	server.Start()
	c.equalsLocal(run.Wait())
	stop(w)
}

func TestLostAndDamagedJobsAreQueuedAgain(t *testing.T) {
	c := newContest(t)
	c.submit()
	w := c.stalled()
	pgtest.Exec(t, c.url, `UPDATE river_job SET args = '{"chunks": [[99, -1, 0]]}' WHERE id % 3 = 0;
		UPDATE river_job SET args = '{"chunks": 7}' WHERE id % 3 = 1;
		DELETE FROM river_job WHERE id % 3 = 2`)
	c.setHabit("")
	c.equalsLocal(c.outcome(w))
}

func TestAJobThatOverrunsIsPlayedInSmallerOnes(t *testing.T) {
	c := newContest(t)
	c.submit("--move-time", "2s", "--matches", "200")
	pgtest.Exec(t, c.url, `UPDATE entrants SET chunk_sets = 100; DELETE FROM river_job`)
	w := c.infected("dawdle")
	w.Until("a small chunk is stored", func() bool { return c.number(`SELECT count(*) FROM chunks WHERE table_number = 1`) > 0 })
	c.expect(`SELECT count(*) FROM chunks WHERE table_number = 1 AND sets = 100`, 0)
	c.setHabit("")
	c.equalsLocal(c.outcome(w), "--matches", "200")
}

func TestAWorkerStopsThoughItsDatabaseIsSilent(t *testing.T) {
	c := newContest(t)
	c.submit()
	proxy := pgtest.NewProxy(t, c.url)
	w := c.stalled("--db", proxy.URL)
	proxy.Silence()
	began := time.Now()
	stop(w).Expect(0, "the database does not answer")
	t.Log("it stopped in", time.Since(began))
}
