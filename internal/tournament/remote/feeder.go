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
)

// window is how many jobs wait for this many slots: with the quickest bots,
// several ticks' work.
func window(slots int) int { return min(16+8*slots, page/2) }

// A feeder queues the jobs of one tournament. After an error it must be closed,
// since its schedule may have handed out jobs that were never queued.
type feeder struct {
	*Queue
	lineup   *tournament.Lineup
	schedule *tournament.Schedule
}

// newFeeder schedules what is neither stored nor queued. This is the only time
// that the stored chunks are read.
func (q *Queue) newFeeder(ctx context.Context, lineup *tournament.Lineup) (*feeder, error) {
	// Jobs are read first, so that one which ends meanwhile is among the chunks.
	queued, err := q.jobs.JobList(ctx, river.NewJobListParams().Queues(record.QueueName(lineup.Plan.ID)).
		States(rivertype.JobStateAvailable, rivertype.JobStateRunning).First(page))
	if err != nil {
		return nil, err
	}
	recorded, err := q.store.Recorded(ctx, lineup.Plan.ID)
	if err != nil {
		return nil, err
	}
	for _, row := range queued.Jobs {
		for _, task := range tasksOf(row, lineup.Plan) {
			if _, stored := recorded[task.Key]; !stored {
				recorded[task.Key] = false
			}
		}
	}
	return &feeder{q, lineup, lineup.NewSchedule(recorded)}, nil
}

func (f *feeder) close() { f.schedule.Close() }

// enqueue adds up to this many jobs, and says how many there were to add.
func (f *feeder) enqueue(ctx context.Context, most int) (int, error) {
	plan := f.lineup.Plan
	var jobs []river.InsertManyParams
	var splits []record.Chunk
	for len(jobs) < most {
		// Should the chunk have been played whole meanwhile, the store ignores its halves.
		tasks, _ := f.schedule.Next(func(task tournament.Task) (bool, error) {
			splits = append(splits, record.Chunk{Key: task.Key, Bots: task.Bots, Split: true})
			return true, nil
		})
		if len(tasks) == 0 {
			break
		}
		jobs = append(jobs, river.InsertManyParams{Args: newJob(tasks), InsertOpts: &river.InsertOpts{Queue: record.QueueName(plan.ID)}})
	}
	if len(splits) > 0 {
		if err := f.store.Save(ctx, plan, splits, 0); err != nil {
			return 0, err
		}
	}
	if len(jobs) == 0 {
		return 0, nil
	}
	_, err := f.jobs.InsertMany(ctx, jobs)
	return len(jobs), err
}

// collect removes the jobs that have ended, and takes back those that overran.
func (f *feeder) collect(ctx context.Context) error {
	ended, err := f.remove(ctx, slices.DeleteFunc(rivertype.JobStates(), func(state rivertype.JobState) bool {
		return state == rivertype.JobStateAvailable || state == rivertype.JobStateRunning
	})...)
	slow := false
	for _, row := range ended {
		if overrun := overrunOf(row, f.lineup.Plan); overrun != nil {
			f.schedule.Slow(overrun.Bot, tasksOf(row, f.lineup.Plan))
			slow = true
		}
	}
	if err != nil || !slow {
		return err
	}
	// The waiting jobs are sized by the same wrong timing.
	waiting, err := f.remove(ctx, rivertype.JobStateAvailable)
	for _, row := range slices.Backward(waiting) {
		f.schedule.Return(tasksOf(row, f.lineup.Plan))
	}
	return err
}

func (f *feeder) remove(ctx context.Context, states ...rivertype.JobState) ([]*rivertype.JobRow, error) {
	removed, err := f.jobs.JobDeleteMany(ctx, river.NewJobDeleteManyParams().Queues(record.QueueName(f.lineup.Plan.ID)).States(states...).First(page))
	if err != nil {
		return nil, err
	}
	return removed.Jobs, nil
}

// topUp fills the window. It reports false if the queue has run dry with
// matches still to play: some job was lost, and a new feeder will find which.
func (f *feeder) topUp(ctx context.Context, backlog record.Backlog, slots int) (bool, error) {
	if err := f.collect(ctx); err != nil {
		return false, err
	}
	added, err := f.enqueue(ctx, window(slots)-backlog.Waiting)
	return added+backlog.Waiting+backlog.Running > 0, err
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
