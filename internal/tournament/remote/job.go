package remote

import (
	"encoding/json"

	"github.com/riverqueue/river/rivertype"

	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament"
)

// A job is chunks to play together. Its queue says of which tournament.
type job struct {
	// Chunks has the table, the first set and the number of sets of each.
	Chunks [][3]int64 `json:"chunks"`
}

// Kind implements river.JobArgs.
func (job) Kind() string { return "dicearena_chunks" }

func newJob(tasks []tournament.Task) job {
	var j job
	for _, task := range tasks {
		j.Chunks = append(j.Chunks, [3]int64{int64(task.Table), task.First, task.Sets})
	}
	return j
}

// tasks leaves out any chunk that is no part of the plan.
func (j job) tasks(plan *record.Plan) []tournament.Task {
	var tasks []tournament.Task
	for _, chunk := range j.Chunks {
		key := record.Key{Table: int(chunk[0]), First: chunk[1], Sets: chunk[2]}
		if key.Table >= 0 && key.Table < plan.TableCount() && key.First >= 0 && key.Sets > 0 && key.Sets <= plan.Sets-key.First {
			tasks = append(tasks, tournament.Task{Key: key, Bots: plan.BotsAt(key.Table)})
		}
	}
	return tasks
}

// tasksOf reads a stored job. One that cannot be read is as good as lost.
func tasksOf(row *rivertype.JobRow, plan *record.Plan) []tournament.Task {
	var j job
	if json.Unmarshal(row.EncodedArgs, &j) != nil {
		return nil
	}
	return j.tasks(plan)
}

// overrunOf reads the output of a job that was given up, and otherwise gives nil.
func overrunOf(row *rivertype.JobRow, plan *record.Plan) *tournament.Overrun {
	var o tournament.Overrun
	if json.Unmarshal(row.Output(), &o) != nil || o.Bot < 0 || o.Bot >= len(plan.Entrants) {
		return nil
	}
	return &o
}
