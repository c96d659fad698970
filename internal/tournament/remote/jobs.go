package remote

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament"
)

// page is the most jobs that River reads or deletes at once.
const page = 10_000

const (
	waiting = rivertype.JobStateAvailable
	running = rivertype.JobStateRunning
)

// QueueName names the River queue of a tournament.
func QueueName(id record.TournamentID) string { return "dicearena_" + strconv.FormatInt(int64(id), 10) }

// A jobQueue is the jobs of one tournament. All that it does goes through River's client.
type jobQueue struct {
	client *river.Client[pgx.Tx]
	name   string
}

func (q jobQueue) insert(ctx context.Context, jobs []tournament.Job) ([]*rivertype.JobInsertResult, error) {
	if len(jobs) == 0 {
		return nil, nil
	}
	options := &river.InsertOpts{Queue: q.name}
	params := make([]river.InsertManyParams, len(jobs))
	for i, job := range jobs {
		params[i] = river.InsertManyParams{Args: argsOf(job), InsertOpts: options}
	}
	return q.client.InsertMany(ctx, params)
}

// list leaves out the jobs that have been cancelled.
func (q jobQueue) list(ctx context.Context, params *river.JobListParams) ([]*rivertype.JobRow, error) {
	listed, err := q.client.JobList(ctx, params.Queues(q.name).First(page))
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(listed.Jobs, isCancelled), nil
}

// isCancelled goes by River's mark. A cancelled job stays in the state running
// until its worker ends it, or if that is dead until River's rescuer does.
func isCancelled(row *rivertype.JobRow) bool {
	var metadata struct {
		At *time.Time `json:"cancel_attempted_at"`
	}
	err := json.Unmarshal(row.Metadata, &metadata)
	return err == nil && metadata.At != nil
}

// pending lists the jobs that wait or run.
func (q jobQueue) pending(ctx context.Context) ([]*rivertype.JobRow, error) {
	return q.list(ctx, river.NewJobListParams().States(waiting, running))
}

// runningFor lists the jobs that were taken some time ago or earlier.
func (q jobQueue) runningFor(ctx context.Context, age time.Duration) ([]*rivertype.JobRow, error) {
	params := river.NewJobListParams().States(running)
	return q.list(ctx, params.Where(`attempted_at < now() - make_interval(secs => @age)`, river.NamedArgs{"age": age.Seconds()}))
}

// cancel has the worker of a running job stop, should it be alive.
func (q jobQueue) cancel(ctx context.Context, row *rivertype.JobRow) error {
	_, err := q.client.JobCancel(ctx, row.ID)
	return unlessGone(err)
}

// bringForward makes every waiting job due. A worker whose clock is fast hands its jobs back for later.
func (q jobQueue) bringForward(ctx context.Context) error {
	later, err := q.list(ctx, river.NewJobListParams().States(waiting).Where(`scheduled_at > now()`))
	if err != nil {
		return err
	}
	for _, row := range later {
		_, err := q.client.JobRetry(ctx, row.ID)
		if err := unlessGone(err); err != nil {
			return err
		}
	}
	return nil
}

func unlessGone(err error) error {
	if errors.Is(err, rivertype.ErrNotFound) {
		return nil
	}
	return err
}

// remove deletes the jobs in some states, and gives them.
func (q jobQueue) remove(ctx context.Context, states ...rivertype.JobState) ([]*rivertype.JobRow, error) {
	params := river.NewJobDeleteManyParams().Queues(q.name).States(states...)
	removed, err := q.client.JobDeleteMany(ctx, params.First(page))
	if err != nil {
		return nil, err
	}
	return removed.Jobs, nil
}

// removeEnded deletes the jobs that neither wait nor run, and gives them.
func (q jobQueue) removeEnded(ctx context.Context) ([]*rivertype.JobRow, error) {
	isPending := func(state rivertype.JobState) bool { return state == waiting || state == running }
	return q.remove(ctx, slices.DeleteFunc(rivertype.JobStates(), isPending)...)
}

// clear deletes the jobs, and cancels those that run, which River does not delete.
func (q jobQueue) clear(ctx context.Context) error {
	held, err := q.runningFor(ctx, 0)
	if err != nil {
		return err
	}
	for _, row := range held {
		if err := q.cancel(ctx, row); err != nil {
			return err
		}
	}
	_, err = q.remove(ctx, rivertype.JobStates()...)
	return err
}

// sweep clears the queues of tournaments that are finished or deleted.
func (q *queues) sweep(ctx context.Context) error {
	// Jobs are read first, so that none is of a tournament that began after the list was made.
	params := river.NewJobListParams().Kinds(jobArgs{}.Kind())
	listed, err := q.client.JobList(ctx, params.First(page))
	if err != nil {
		return err
	}
	unfinished, err := q.store.Tournaments.Remote(ctx)
	if err != nil {
		return err
	}
	stale := map[string]bool{}
	for _, row := range listed.Jobs {
		stale[row.Queue] = true
	}
	for _, id := range unfinished {
		delete(stale, QueueName(id))
	}
	for name := range stale {
		jobs := jobQueue{q.client, name}
		if err := jobs.clear(ctx); err != nil {
			return err
		}
	}
	return nil
}
