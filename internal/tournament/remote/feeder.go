package remote

import (
	"context"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament"
)

const (
	// tick is how often the feeder looks at its queue, and an idle slot for a job.
	tick = 100 * time.Millisecond
	// page is the most jobs that River reads or deletes at once.
	page = 10_000
	// leastSlots is how many slots the work is divided for at least, since more workers may join.
	leastSlots = 16
)

// window is how many jobs wait for this many slots: with the quickest bots,
// several ticks' work.
func window(slots int) int { return min(16+8*slots, page/2) }

// A feeder carries a dispatcher's jobs to the queue, and their reports back. After
// an error it must load again, since it may have taken jobs that were never queued.
type feeder struct {
	*Queue
	*tournament.Dispatcher
	plan *record.Plan
}

func (q *Queue) newFeeder(t *tournament.Tournament, slots int, notice func(string)) *feeder {
	return &feeder{q, t.NewDispatcher(q.store, max(slots, leastSlots), notice), t.Plan}
}

// load schedules what is neither stored nor queued.
func (f *feeder) load(ctx context.Context) error {
	// Jobs are read first, so that one which ends meanwhile is among the chunks.
	queued, err := f.jobs.JobList(ctx, river.NewJobListParams().Queues(record.QueueName(f.plan.ID)).
		States(rivertype.JobStateAvailable, rivertype.JobStateRunning).First(page))
	if err != nil {
		return err
	}
	var away []tournament.Job
	for _, row := range queued.Jobs {
		away = append(away, jobOf(row, f.plan))
	}
	return f.Load(ctx, away)
}

// enqueue adds up to this many jobs, and says how many there were to add.
func (f *feeder) enqueue(ctx context.Context, most int) (int, error) {
	var jobs []river.InsertManyParams
	for len(jobs) < most {
		job, ok := f.Next()
		if !ok {
			break
		}
		jobs = append(jobs, river.InsertManyParams{Args: argsOf(job), InsertOpts: &river.InsertOpts{Queue: record.QueueName(f.plan.ID)}})
	}
	if len(jobs) == 0 {
		return 0, nil
	}
	_, err := f.jobs.InsertMany(ctx, jobs)
	return len(jobs), err
}

// collect removes the jobs that have ended, and has the dispatcher judge by them.
// It counts the waiting jobs that it takes back in consequence.
func (f *feeder) collect(ctx context.Context) (recalled int, err error) {
	ended, err := f.remove(ctx, slices.DeleteFunc(rivertype.JobStates(), func(state rivertype.JobState) bool {
		return state == rivertype.JobStateAvailable || state == rivertype.JobStateRunning
	})...)
	if err != nil {
		return 0, err
	}
	givenUp := false
	for _, row := range ended {
		report := reportOf(row)
		f.Done(jobOf(row, f.plan), report)
		givenUp = givenUp || report.GivenUp != nil
	}
	changed, err := f.Review(ctx)
	if err != nil || !givenUp && !changed {
		return 0, err
	}
	// The waiting jobs were chosen and sized without knowing that.
	waiting, err := f.remove(ctx, rivertype.JobStateAvailable)
	for _, row := range waiting {
		f.Return(jobOf(row, f.plan))
	}
	return len(waiting), err
}

func (f *feeder) remove(ctx context.Context, states ...rivertype.JobState) ([]*rivertype.JobRow, error) {
	removed, err := f.jobs.JobDeleteMany(ctx, river.NewJobDeleteManyParams().Queues(record.QueueName(f.plan.ID)).States(states...).First(page))
	if err != nil {
		return nil, err
	}
	return removed.Jobs, nil
}

// topUp fills the window. If the queue has run dry with matches still to play,
// some job was lost, and it finds out which.
func (f *feeder) topUp(ctx context.Context, backlog record.Backlog, slots int) error {
	recalled, err := f.collect(ctx)
	if err != nil {
		return err
	}
	added, err := f.enqueue(ctx, window(slots)-max(0, backlog.Waiting-recalled))
	if err != nil || added+backlog.Waiting+backlog.Running > 0 {
		return err
	}
	return f.load(ctx)
}

// finish ends a tournament whose chunks are all stored, unless the last of them bring a verdict that needs more.
func (f *feeder) finish(ctx context.Context) error {
	if err := f.Finish(ctx); err != nil {
		return err
	}
	return f.store.Queues.Sweep(ctx)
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
