package tournament

import (
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
)

// A Job is chunks to play together.
type Job struct {
	Chunks []record.Key
	// Strikes says how many each entrant may have before the job is given up; by
	// default none. A job of a single set is never given up.
	Strikes map[int]int64
	// Ahead lets tabulated bots be asked positions that have not come up. It is nil in the opening.
	Ahead *Ahead
}

// Ahead is what a worker needs for [answers.Asker.AskAhead]. Remote jobs store it as JSON.
type Ahead struct {
	// Sets is how many each entrant has left to play, for each worker.
	Sets map[int]int64 `json:"sets"`
	// Allowed is the time that one entrant may take.
	Allowed time.Duration `json:"allowed"`
}

// Seats reports whether any entrant at the job's tables is one that is sought.
func (j Job) Seats(plan *record.Plan, sought func(bot int) bool) bool {
	return slices.ContainsFunc(j.Chunks, func(k record.Key) bool { return slices.ContainsFunc(plan.BotsAt(k.Table), sought) })
}

func (j Job) isSingleSet() bool { return len(j.Chunks) == 1 && j.Chunks[0].Sets == 1 }

// setsOf counts the sets that each entrant plays in the job.
func (j Job) setsOf(plan *record.Plan) map[int]int64 {
	sets := map[int]int64{}
	for _, k := range j.Chunks {
		for _, bot := range plan.BotsAt(k.Table) {
			sets[bot] += k.Sets
		}
	}
	return sets
}

// A Report is what a worker tells the dispatcher of a job. Remote workers store it as JSON.
type Report struct {
	// Took is the time that each entrant spent.
	Took map[int]time.Duration `json:"took"`
	// Struck lists the entrants that had a strike.
	Struck []int `json:"struck,omitempty"`
	// GivenUp is set if nothing of the job counts. It is the entrant that had
	// too many strikes, took too long, or can no longer be tabulated.
	GivenUp *int `json:"given_up,omitempty"`
}
