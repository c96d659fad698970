package remote

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/riverqueue/river/rivertype"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/dev/pgtest"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/results"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func openQueueAt(t *testing.T, target string) (*queues, error) {
	db := must(results.OpenExisting(t.Context(), target))
	t.Cleanup(func() { _ = db.Close() })
	return open(t.Context(), db)
}

// queueWithJobs gives a queue in which tournament 1 has some jobs waiting.
func queueWithJobs(t *testing.T, target string, jobs int) *queues {
	q := must(openQueueAt(t, target))
	check(q.store.Tournaments.Create(t.Context(), &record.Plan{
		Rules: "standard", Players: 2, Sets: 1, Remote: true,
		Entrants: []record.Entrant{{Name: "a", ChunkSets: 1}, {Name: "b", ChunkSets: 1}}, Seating: []uint16{0, 1},
	}))
	for range jobs {
		must(q.client.Insert(t.Context(), jobArgs{}, &river.InsertOpts{Queue: QueueName(1)}))
	}
	return q
}

func wantJobs(t *testing.T, q *queues, wantWaiting, wantRunning int) {
	t.Helper()
	counts := map[rivertype.JobState]int{}
	for _, row := range must(jobQueue{q.client, QueueName(1)}.pending(t.Context())) {
		counts[row.State]++
	}
	if counts[waiting] != wantWaiting || counts[running] != wantRunning {
		t.Fatalf("the jobs are %v, want %d waiting and %d running", counts, wantWaiting, wantRunning)
	}
}

// take has a worker hold the next job of tournament 1 until it is stopped.
func take(t *testing.T, q *queues) (id record.JobID, stop func()) {
	taken := make(chan int64, 1)
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, j *river.Job[jobArgs]) error {
		taken <- j.ID
		<-ctx.Done()
		return river.JobSnooze(0)
	}))
	client := must(q.newClient(river.Config{Workers: workers, Queues: map[string]river.QueueConfig{QueueName(1): {MaxWorkers: 1}}}))
	check(client.Start(t.Context()))
	return record.JobID(<-taken), func() { check(client.StopAndCancel(t.Context())) }
}

func TestOnlyJobsThatNoHeartbeatNamesAreReclaimed(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	target := pgtest.Schema(t)
	q := queueWithJobs(t, target, 1)
	h := must(host.New(process.Limits{}, nil, nil))
	defer h.Close()
	f := q.newFeeder(must(tournament.Load(h, must(q.store.Tournaments.Plan(ctx, 1)))), 1, func(string) {})
	reclaim := func(when string, want int) {
		t.Helper()
		if got := must(f.reclaim(ctx, time.Hour)); got != want {
			t.Fatalf("%s, %d jobs are reclaimed, want %d", when, got, want)
		}
	}
	const twoHoursPass = `UPDATE river_job SET attempted_at = attempted_at - interval '2 hours';
		UPDATE workers SET seen = seen - interval '2 hours'`

	id, stop := take(t, q)
	wantJobs(t, q, 0, 1)
	reclaim("just after it is taken", 0)
	pgtest.Exec(t, target, twoHoursPass)
	check(q.store.Workers.Beat(ctx, "worker", 1, []record.JobID{id}))
	reclaim("after a heartbeat", 0)
	pgtest.Exec(t, target, twoHoursPass)
	reclaim("after a silence", 1)
	reclaim("once more", 0)
	wantJobs(t, q, 0, 0)
	stop()
	wantJobs(t, q, 0, 0) // its worker cannot hand it back

	check(f.topUp(ctx, 1))
	wantJobs(t, q, 1, 0)
	_, stop = take(t, q)
	defer stop()
	pgtest.Exec(t, target, twoHoursPass)
	check(q.store.Workers.Beat(ctx, "worker", 1, nil))
	reclaim("when a live worker does not know of it", 1)
}

func TestRiversLeaderEndsOnlyTheCancelledJobsOfADeadWorker(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	target := pgtest.Schema(t)
	q := queueWithJobs(t, target, 3)
	pgtest.Exec(t, target, `UPDATE river_job SET state = 'running', attempt = 1, attempted_at = now() - interval '1 day' WHERE id < 3`)
	must(q.client.JobCancel(ctx, 2))
	_, stop := take(t, q)
	defer stop()
	for must(q.client.JobGet(ctx, 2)).State != rivertype.JobStateCancelled {
		time.Sleep(50 * time.Millisecond)
	}
	wantJobs(t, q, 0, 2) // however old a job is, a slow worker may have it
}

func TestAJobThatIsHandedBackIsDueAtOnce(t *testing.T) {
	t.Parallel()
	target := pgtest.Schema(t)
	q := queueWithJobs(t, target, 1)
	first, stop := take(t, q)
	stop()
	wantJobs(t, q, 1, 0)

	pgtest.Exec(t, target, `UPDATE river_job SET scheduled_at = now() + interval '1 day'`) // by a fast clock
	check(jobQueue{q.client, QueueName(1)}.bringForward(t.Context()))
	again, stop := take(t, q)
	stop()
	if again != first {
		t.Errorf("River has given job %d, want %d", again, first)
	}
}

func TestSweepingRemovesOnlyTheJobsOfEndedTournaments(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	target := pgtest.Schema(t)
	q := queueWithJobs(t, target, 2)
	pgtest.Exec(t, target, `INSERT INTO river_job (state, max_attempts, kind, queue, args) VALUES ('available', 1, 'mail', 'another_programs', '{}')`)
	_, stop := take(t, q)
	check(q.sweep(ctx))
	wantJobs(t, q, 1, 1)

	check(q.db.Delete(ctx, 1))
	check(q.sweep(ctx))
	wantJobs(t, q, 0, 0)
	stop()
	check(q.sweep(ctx))
	jobs := must(q.client.JobList(ctx, river.NewJobListParams())).Jobs
	if len(jobs) != 1 || jobs[0].Queue != "another_programs" {
		t.Errorf("after the tournament is deleted, the jobs are %v", jobs)
	}
}

func TestArenasOnOneSearchPathKeepTheirOwnJobs(t *testing.T) {
	t.Parallel()
	database := pgtest.Database(t, "")
	pgtest.Exec(t, database, `CREATE SCHEMA club; CREATE SCHEMA "Chess-club"`)
	var opened []*queues
	for i, path := range []string{"public", "club,public", `"Chess-club",club`} {
		opened = append(opened, queueWithJobs(t, pgtest.With(database, "search_path", path), i+1))
	}
	check(opened[1].db.Delete(t.Context(), 1))
	check(opened[1].sweep(t.Context()))
	wantJobs(t, opened[1], 0, 0)
	wantJobs(t, opened[0], 1, 0)
	wantJobs(t, opened[2], 3, 0)
}

func TestAnotherProgramsRiverIsLeftAlone(t *testing.T) {
	const older = 6 // the next migration drops two tables
	t.Parallel()
	database := pgtest.Database(t, "")
	pool := must(pgxpool.New(t.Context(), database))
	defer pool.Close()
	migrator := must(rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Logger: quiet()}))
	must(migrator.Migrate(t.Context(), rivermigrate.DirectionUp, &rivermigrate.MigrateOpts{TargetVersion: older}))
	pgtest.Exec(t, database, `CREATE SCHEMA club`)

	wantJobs(t, queueWithJobs(t, pgtest.With(database, "search_path", "club,public"), 1), 1, 0)
	if _, err := openQueueAt(t, database); err == nil || !strings.Contains(err.Error(), "River tables of another program") {
		t.Errorf("in the other program's own schema: %v", err)
	}
	version := pgtest.Value[int](t, database, `SELECT max(version) + (SELECT count(*) FROM river_job) FROM river_migration`)
	if version != older {
		t.Errorf("the other program's version and jobs add up to %d, want %d", version, older)
	}

	must(migrator.Migrate(t.Context(), rivermigrate.DirectionUp, nil))
	if !must(openQueueAt(t, database)).sharedRiver {
		t.Error("at our version, the arena would do the upkeep of the other program's jobs")
	}
}
