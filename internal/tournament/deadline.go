package tournament

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
)

// lastJobs is how long the jobs that are under way at the deadline may go on.
const lastJobs = time.Second

// LastCall gives a channel that tells when play must stop for the tournament to end
// by its deadline, or nil if it has none. The rating fit is cubic in the bots.
func (t *Tournament) LastCall() <-chan time.Time {
	if t.Deadline.IsZero() {
		return nil
	}
	seconds := 4*math.Pow(float64(len(t.Plan.Entrants))/1000, 3) + 2e-5*float64(t.Plan.TableCount())
	left := time.Until(t.Deadline)
	return time.After(left - min(left/2, time.Duration(seconds*float64(time.Second))))
}

// fitInto makes jobs short enough for the time that is left.
func (s *schedule) fitInto(left time.Duration) {
	longest := left.Seconds() / 20
	s.longBatches = min(s.longBatches, longest)
	s.jobTime = max(firstSlice, min(lastJobs.Seconds()/2, longest))
	// Half the time is kept for play.
	eachBot := left / time.Duration(len(s.plan.Entrants)) * time.Duration(s.workers)
	s.aheadTime = min(s.aheadTime, eachBot/2)
}

// inOrder holds a chunk back until the sets before it are played. A table that
// is cut short is then a shorter table, which its seed and length can repeat.
type inOrder struct {
	played []record.Spans // by table
	held   []record.Chunk
}

// release takes chunks, and gives those that may be stored now.
func (o *inOrder) release(chunks []record.Chunk) (ready []record.Chunk) {
	all := append(o.held, chunks...)
	slices.SortFunc(all, func(a, b record.Chunk) int { return cmp.Compare(a.First, b.First) })
	o.held = nil
	for _, c := range all {
		if o.played[c.Table].Overlap(record.Span{End: c.First}) < c.First {
			o.held = append(o.held, c)
		} else {
			ready = append(ready, c)
			o.played[c.Table] = o.played[c.Table].With(c.Span())
		}
	}
	return ready
}
