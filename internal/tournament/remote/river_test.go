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

	"github.com/dicearena/dicearena/internal/dev/pgtest"
	"github.com/dicearena/dicearena/internal/store/record"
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

func openQueueAt(t *testing.T, target string) (*Queue, error) {
	db := must(results.OpenExisting(t.Context(), target))
	t.Cleanup(func() { _ = db.Close() })
	return open(t.Context(), db)
}

// queueWithJobs gives a queue in which tournament 1 has some jobs waiting.
func queueWithJobs(t *testing.T, target string, jobs int) *Queue {
	q := must(openQueueAt(t, target))
	check(q.store.Tournaments.Create(t.Context(), &record.Plan{Rules: "standard", Players: 2, Sets: 1, Remote: true}))
	for range jobs {
		must(q.jobs.Insert(t.Context(), jobArgs{}, &river.InsertOpts{Queue: record.QueueName(1)}))
	}
	return q
}

func wantJobs(t *testing.T, q *Queue, waiting, running int) {
	t.Helper()
	if got := must(q.store.Queues.Backlog(t.Context(), 1)); got.Waiting != waiting || got.Running != running {
		t.Fatalf("the backlog is %+v, want %d waiting and %d running", got, waiting, running)
	}
}

func TestRiversTablesAreAsTheStoreExpects(t *testing.T) {
	ctx := t.Context()
	target := pgtest.Schema(t)
	q := queueWithJobs(t, target, 1)
	wantJobs(t, q, 1, 0)

	taken := make(chan int64, 2)
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, j *river.Job[jobArgs]) error {
		taken <- j.ID
		<-ctx.Done()
		return river.JobSnooze(0)
	}))
	take := func() (id int64, stop func()) {
		client := must(q.newClient(river.Config{Workers: workers, Queues: map[string]river.QueueConfig{record.QueueName(1): {MaxWorkers: 1}}}))
		check(client.Start(ctx))
		return <-taken, func() { check(client.StopAndCancel(ctx)) }
	}
	rescue := func(when string, silence time.Duration, want int) {
		t.Helper()
		if got := must(q.store.Queues.Rescue(ctx, 1, silence)); got != want {
			t.Fatalf("%s, %d jobs are rescued, want %d", when, got, want)
		}
	}
	id, stopFirst := take()
	wantJobs(t, q, 0, 1)
	rescue("just after it is taken", time.Hour, 0)
	pgtest.Exec(t, target, `UPDATE river_job SET attempted_at = attempted_at - interval '2 hours'`)
	check(q.store.Workers.Beat(ctx, "worker", 1, []int64{id}))
	rescue("after a heartbeat", time.Hour, 0)
	rescue("after a silence", 0, 1)
	wantJobs(t, q, 1, 0)

	again, stopSecond := take()
	if again != id {
		t.Errorf("River has given job %d, want the rescued %d", again, id)
	}
	stopSecond()
	stopFirst()
	wantJobs(t, q, 1, 0) // handed back

	must(q.jobs.Insert(ctx, jobArgs{}, &river.InsertOpts{Queue: "another_programs"}))
	check(q.store.Queues.Sweep(ctx))
	must(q.jobs.QueueGet(ctx, record.QueueName(1)))
	wantJobs(t, q, 1, 0)
	check(q.db.Delete(ctx, 1))
	jobs := must(q.jobs.JobList(ctx, river.NewJobListParams())).Jobs
	queues := must(q.jobs.QueueList(ctx, river.NewQueueListParams())).Queues
	if len(jobs) != 1 || jobs[0].Queue != "another_programs" || len(queues) > 0 {
		t.Errorf("after the tournament is deleted, the jobs are %v and the queues %v", jobs, queues)
	}
}

func TestArenasOnOneSearchPathKeepTheirOwnJobs(t *testing.T) {
	database := pgtest.Database(t, "")
	pgtest.Exec(t, database, `CREATE SCHEMA club; CREATE SCHEMA "Chess-club"`)
	var queues []*Queue
	for i, path := range []string{"public", "club,public", `"Chess-club",club`} {
		queues = append(queues, queueWithJobs(t, pgtest.With(database, "search_path", path), i+1))
	}
	check(queues[1].db.Delete(t.Context(), 1))
	wantJobs(t, queues[0], 1, 0)
	wantJobs(t, queues[2], 3, 0)
}

func TestAnotherProgramsRiverIsLeftAlone(t *testing.T) {
	const older = 6 // the next migration drops two tables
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
	if version := pgtest.Value[int](t, database, `SELECT max(version) + (SELECT count(*) FROM river_job) FROM river_migration`); version != older {
		t.Errorf("the other program's version and jobs add up to %d, want %d", version, older)
	}
}
