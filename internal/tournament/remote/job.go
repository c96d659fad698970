package remote

import (
	"encoding/json"

	"github.com/riverqueue/river/rivertype"

	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament"
)

// jobArgs is a [tournament.Job] as River stores it. Its queue says of which tournament.
type jobArgs struct {
	// Chunks has the table, the first set and the number of sets of each.
	Chunks  [][3]int64        `json:"chunks"`
	Strikes map[int]int64     `json:"strikes,omitempty"`
	Ahead   *tournament.Ahead `json:"ahead,omitempty"`
}

// Kind implements river.JobArgs.
func (jobArgs) Kind() string { return "dicearena_chunks" }

func argsOf(job tournament.Job) jobArgs {
	args := jobArgs{Strikes: job.Strikes, Ahead: job.Ahead}
	for _, k := range job.Chunks {
		args.Chunks = append(args.Chunks, [3]int64{int64(k.Table), k.First, k.Sets})
	}
	return args
}

// job leaves out any chunk that is no part of the plan.
func (a jobArgs) job(plan *record.Plan) tournament.Job {
	job := tournament.Job{Strikes: a.Strikes, Ahead: a.Ahead}
	for _, chunk := range a.Chunks {
		key := record.Key{Table: int(chunk[0]), First: chunk[1], Sets: chunk[2]}
		if plan.Has(key) {
			job.Chunks = append(job.Chunks, key)
		}
	}
	return job
}

// jobOf reads a stored job. One that cannot be read is as good as lost.
func jobOf(row *rivertype.JobRow, plan *record.Plan) tournament.Job {
	var args jobArgs
	if json.Unmarshal(row.EncodedArgs, &args) != nil {
		return tournament.Job{}
	}
	return args.job(plan)
}

// reportOf reads the output of a job that has ended.
func reportOf(row *rivertype.JobRow) (r tournament.Report) {
	if json.Unmarshal(row.Output(), &r) != nil {
		return tournament.Report{}
	}
	return r
}
