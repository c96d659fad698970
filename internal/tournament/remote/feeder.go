package remote

import (
	"context"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament"
)

const (
	// tick is how often the feeder looks at its queue, and an idle slot for a job.
	tick = 100 * time.Millisecond
	// leastSlots is how many slots the work is divided for at least, since more workers may join.
	leastSlots = 16
)

// window is how many jobs wait or run for this many slots: with the quickest
// bots, several ticks' work.
func window(slots int) int { return min(16+9*slots, page/2) }

// A feeder carries a dispatcher's jobs to the queue, and their reports back. After
// an error it must load again, since it may have taken jobs that were never queued.
type feeder struct {
	*queues
	*tournament.Dispatcher
	plan *record.Plan
	jobs jobQueue
	away map[record.JobID]bool // the jobs that wait or run, as far as it knows
}

func (q *queues) newFeeder(t *tournament.Tournament, slots int, notice func(string)) *feeder {
	return &feeder{
		queues:     q,
		Dispatcher: t.NewDispatcher(q.store, max(slots, leastSlots), notice),
		plan:       t.Plan,
		jobs:       jobQueue{q.client, QueueName(t.Plan.ID)},
	}
}

// readAway learns from River which jobs wait or run.
func (f *feeder) readAway(ctx context.Context) ([]tournament.Job, error) {
	rows, err := f.jobs.pending(ctx)
	if err != nil {
		return nil, err
	}
	f.away = map[record.JobID]bool{}
	var jobs []tournament.Job
	for _, row := range rows {
		f.away[record.JobID(row.ID)] = true
		jobs = append(jobs, jobOf(row, f.plan))
	}
	return jobs, nil
}

// load schedules what is neither stored nor queued.
func (f *feeder) load(ctx context.Context) error {
	// Jobs are read first, so that one which ends meanwhile is among the chunks.
	away, err := f.readAway(ctx)
	if err != nil {
		return err
	}
	return f.Load(ctx, away)
}

// fill adds jobs until the window is full, or the dispatcher has no more.
func (f *feeder) fill(ctx context.Context, slots int) error {
	var jobs []tournament.Job
	for len(f.away)+len(jobs) < window(slots) {
		job, ok := f.Next()
		if !ok {
			break
		}
		jobs = append(jobs, job)
	}
	inserted, err := f.jobs.insert(ctx, jobs)
	for _, result := range inserted {
		f.away[record.JobID(result.Job.ID)] = true
	}
	return err
}

// collect removes the jobs that have ended, and has the dispatcher judge by them.
func (f *feeder) collect(ctx context.Context) error {
	ended, err := f.jobs.removeEnded(ctx)
	if err != nil {
		return err
	}
	givenUp := false
	for _, row := range slices.DeleteFunc(ended, isCancelled) {
		delete(f.away, record.JobID(row.ID))
		report := reportOf(row)
		f.Done(jobOf(row, f.plan), report)
		givenUp = givenUp || report.GivenUp != nil
	}
	changed, err := f.Review(ctx)
	if err != nil {
		return err
	}
	if givenUp || changed {
		return f.recall(ctx) // they were chosen and sized without knowing that
	}
	return nil
}

// recall takes back the jobs that wait.
func (f *feeder) recall(ctx context.Context) error {
	recalled, err := f.jobs.remove(ctx, waiting)
	for _, row := range recalled {
		delete(f.away, record.JobID(row.ID))
		f.Return(jobOf(row, f.plan))
	}
	return err
}

// topUp keeps the window full. If the queue has run dry with matches still to play,
// some job was lost, and it finds out which.
func (f *feeder) topUp(ctx context.Context, slots int) error {
	if err := f.collect(ctx); err != nil {
		return err
	}
	if err := f.fill(ctx, slots); err != nil {
		return err
	}
	if len(f.away) == 0 {
		return f.load(ctx)
	}
	return nil
}

// reclaim cancels the running jobs that no heartbeat has named for some time, counts
// them, and schedules their sets again. River's rescuer would go by a job's age alone,
// and so either take jobs from slow workers or leave those of dead ones for long.
func (f *feeder) reclaim(ctx context.Context, silence time.Duration) (lost int, err error) {
	if err := f.jobs.bringForward(ctx); err != nil {
		return 0, err
	}
	// Heartbeats are read first, so that a job which ends meanwhile is not taken for lost.
	held, err := f.store.Workers.HeldJobs(ctx, silence)
	if err != nil {
		return 0, err
	}
	old, err := f.jobs.runningFor(ctx, silence)
	if err != nil {
		return 0, err
	}
	for _, row := range old {
		if slices.Contains(held, record.JobID(row.ID)) {
			continue
		}
		if err := f.jobs.cancel(ctx, row); err != nil {
			return 0, err
		}
		lost++
	}
	if lost > 0 {
		return lost, f.load(ctx)
	}
	_, err = f.readAway(ctx) // somebody else may have removed jobs
	return 0, err
}

// finish ends a tournament whose chunks are all stored, unless the last of them bring a verdict that needs more.
func (f *feeder) finish(ctx context.Context) error {
	if err := f.Finish(ctx); err != nil {
		return err
	}
	return f.jobs.clear(ctx)
}

// slotsOf counts the slots of the workers that have not refused.
func slotsOf(workers []record.Worker) (slots int) {
	for _, w := range workers {
		if w.Refusal.Reason == "" {
			slots += w.Slots
		}
	}
	return slots
}
