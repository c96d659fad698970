package tournament

import (
	"cmp"
	"iter"
	"slices"

	"github.com/dicearena/dicearena/internal/store/record"
)

// A Schedule hands out the chunks that a tournament still needs, for one
// goroutine. It must be closed.
type Schedule struct {
	plan     *record.Plan
	recorded map[record.Key]bool
	poolSize int

	next    func() (Task, bool)
	stop    func()
	waiting []Task // a stack, which goes before next

	out   []bool  // by entrant
	limit []int64 // by entrant: the most sets at once
}

// NewSchedule schedules what is not among the recorded chunks.
func (l *Lineup) NewSchedule(recorded map[record.Key]bool) *Schedule {
	s := &Schedule{plan: l.Plan, recorded: recorded, poolSize: l.poolSize()}
	for _, e := range l.Plan.Entrants {
		s.out, s.limit = append(s.out, e.Disqualified != nil), append(s.limit, max(1, e.ChunkSets))
	}
	s.next, s.stop = iter.Pull(func(yield func(Task) bool) {
		for _, table := range byBlock(s.plan, max(1, s.poolSize-s.plan.Players)) {
			bots := s.plan.BotsAt(table)
			for key := range s.plan.Keys(table, bots) {
				if !s.Counts(bots) {
					break
				}
				if !yield(Task{key, bots}) {
					return
				}
			}
		}
	})
	return s
}

// byBlock orders the tables so that few processes are started: a block of this
// many bots meets each group of later bots in turn.
func byBlock(plan *record.Plan, block int) []int {
	tables := make([]int, plan.TableCount())
	for i := range tables {
		tables[i] = i
	}
	slices.SortStableFunc(tables, func(i, j int) int {
		a, b := plan.Seating[i*plan.Players:][:plan.Players], plan.Seating[j*plan.Players:][:plan.Players]
		return cmp.Or(cmp.Compare(int(a[0])/block, int(b[0])/block), slices.Compare(a[1:], b[1:]))
	})
	return tables
}

// Close releases the schedule.
func (s *Schedule) Close() { s.stop() }

// Counts reports whether none of these entrants is disqualified.
func (s *Schedule) Counts(bots []int) bool {
	return !slices.ContainsFunc(bots, func(bot int) bool { return s.out[bot] })
}

// take gives the next chunk that is neither played nor split.
func (s *Schedule) take() (Task, bool) {
	for {
		var task Task
		if last := len(s.waiting) - 1; last >= 0 {
			task, s.waiting = s.waiting[last], s.waiting[:last]
		} else if next, ok := s.next(); ok {
			task = next
		} else {
			return Task{}, false
		}
		switch split, known := s.recorded[task.Key]; {
		case !s.Counts(task.Bots):
		case split:
			halves := task.Halves()
			s.putBack(Task{halves[0], task.Bots}, Task{halves[1], task.Bots})
		case !known:
			return task, true
		}
	}
}

func (s *Schedule) putBack(tasks ...Task) {
	for _, task := range slices.Backward(tasks) {
		s.waiting = append(s.waiting, task)
	}
}

// weight is the share of one go's work that a task is.
func (s *Schedule) weight(task Task) float64 {
	limit := s.limit[task.Bots[0]]
	for _, bot := range task.Bots {
		limit = min(limit, s.limit[bot])
	}
	return float64(task.Sets) / float64(limit)
}

// Group gives tasks to play together, or none if all are handed out. Small
// tables share a go, so that a bot's batches are long all the same.
func (s *Schedule) Group() []Task {
	var group []Task
	var bots []int
	for weight := 0.0; weight < 1; {
		task, ok := s.take()
		if !ok {
			break
		}
		for _, bot := range task.Bots {
			if !slices.Contains(bots, bot) {
				bots = append(bots, bot)
			}
		}
		if weight += s.weight(task); len(group) > 0 && (weight > 1.5 || s.weight(task) > 1 || len(bots) > s.poolSize) {
			s.putBack(task)
			break
		}
		group = append(group, task)
	}
	return group
}

// Next is like Group, but first splits a chunk that is too large for a bot which
// has turned out slow. The function records that, as [Split] does.
func (s *Schedule) Next(split func(Task) (bool, error)) ([]Task, error) {
	for {
		tasks := s.Group()
		if len(tasks) == 0 || s.weight(tasks[0]) <= 1 {
			return tasks, nil
		}
		halved, err := split(tasks[0])
		if err != nil {
			return nil, err
		}
		s.recorded[tasks[0].Key] = halved
		s.putBack(tasks...)
	}
}

// Exclude hands out no more tasks of the entrants that are marked.
func (s *Schedule) Exclude(out []bool) { copy(s.out, out) }

// Return takes back tasks that were not played, even ones that the schedule was
// told were taken care of.
func (s *Schedule) Return(tasks []Task) {
	for _, task := range tasks {
		if !s.recorded[task.Key] {
			delete(s.recorded, task.Key)
		}
	}
	s.putBack(tasks...)
}

// Slow notes that a bot is much slower than it was timed, and takes its tasks back.
func (s *Schedule) Slow(bot int, tasks []Task) {
	var sets int64
	for _, task := range tasks {
		if slices.Contains(task.Bots, bot) {
			sets += task.Sets
		}
	}
	s.limit[bot] = max(1, min(s.limit[bot], sets/8))
	s.Return(tasks)
}
