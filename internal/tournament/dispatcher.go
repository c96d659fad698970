package tournament

import (
	"context"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament/batch"
)

// reviewEvery is how often a dispatcher looks for what other processes have done.
const reviewEvery = 500 * time.Millisecond

// longestAhead is the time in which a bot must be able to answer every position, to be asked them all.
const longestAhead = 5 * time.Second

// A Dispatcher hands out a tournament's jobs and judges its bots, for workers
// here or elsewhere. It is for one goroutine, and begins with [Dispatcher.Load].
type Dispatcher struct {
	t      *Tournament
	st     *store.Store
	notice func(string)
	flush  func() // waits until the chunks that have been played are stored

	plan     record.Plan // with the entrants as last read
	schedule schedule
	pending  []verdict // those that wait for earlier sets
	// played counts the matches at the tables that count: those last read, and any that the caller has added.
	played, planned int64

	stale    bool      // a job has changed what the store would tell
	reviewed time.Time // when the store was last asked
	nextAll  time.Time // before which it is not read whole again
}

// NewDispatcher gives one that tells a function what becomes of the entrants.
func (t *Tournament) NewDispatcher(st *store.Store, workers int, notice func(string)) *Dispatcher {
	d := &Dispatcher{t: t, st: st, notice: notice, flush: func() {}, plan: *t.Plan}
	d.schedule = schedule{
		plan: &d.plan, workers: workers, poolSize: t.poolSize(), jobSets: batch.ChunkSets(t.Rules), jobTime: usualJob,
		baseCost: refereeCost * batch.DecisionsPerSet(t.Rules), longBatches: longBatches(t.Rules),
	}
	if t.Plan.Tabulate {
		d.schedule.aheadTime = longestAhead
	}
	if t.Plan.Remote || !t.Plan.Tabulate && t.Plan.Sets <= d.schedule.jobSets/8 {
		d.schedule.jobSets = batch.SharedSets(t.Rules)
	}
	if !t.Deadline.IsZero() {
		d.schedule.fitInto(time.Until(t.Deadline))
	}
	for _, e := range t.Plan.Entrants {
		d.schedule.workloads = append(d.schedule.workloads, newWorkload(e.ChunkSets))
	}
	return d
}

// Load schedules whatever is neither stored nor in the jobs that are away.
func (d *Dispatcher) Load(ctx context.Context, away []Job) error {
	played, err := d.judge(ctx, false)
	if err == nil {
		d.schedule.reset(played, away)
	}
	return err
}

// Next gives a job, or false if all that is wanted has been handed out.
func (d *Dispatcher) Next() (Job, bool) {
	if d.plan.Finished {
		return Job{}, false
	}
	return d.schedule.next()
}

// Done takes the report of a job.
func (d *Dispatcher) Done(job Job, r Report) {
	d.schedule.learn(job, r)
	d.stale = d.stale || r.GivenUp != nil || len(r.Struck) > 0
}

// Return takes back a job that was not played.
func (d *Dispatcher) Return(job Job) { d.schedule.putBack(job) }

// wants reports whether all of a job is still worth playing.
func (d *Dispatcher) wants(job Job) bool {
	unwanted := func(k record.Key) bool { return k.First >= d.schedule.limits[k.Table] }
	return !d.plan.Finished && !slices.ContainsFunc(job.Chunks, unwanted)
}

// Review takes in strikes, and whatever other processes have done to the
// tournament. It may be called at any rate, and reports whether wants
// may now answer otherwise.
func (d *Dispatcher) Review(ctx context.Context) (changed bool, err error) {
	if !d.stale && time.Since(d.reviewed) < reviewEvery || time.Now().Before(d.nextAll) {
		return false, nil
	}
	d.reviewed = time.Now()
	if !d.stale && len(d.pending) == 0 {
		status, err := d.st.Tournaments.Status(ctx, d.plan.ID)
		if err != nil || !status.Finished && slices.EqualFunc(status.Entrants, d.plan.Entrants, sameStanding) {
			return false, err
		}
	}
	before := d.plan.Entrants
	limits := d.schedule.limits
	played, err := d.judge(ctx, false)
	if err != nil {
		return false, err
	}
	// Reading every table takes a large tournament some time, and gets a tenth of it at most.
	d.nextAll = time.Now().Add(min(9*time.Since(d.reviewed), 10*time.Second))
	if !slices.EqualFunc(before, d.plan.Entrants, sameStanding) {
		for table, bots := range d.plan.Tables() {
			if slices.ContainsFunc(bots, func(bot int) bool { return before[bot].Live != d.plan.Entrants[bot].Live }) {
				d.schedule.resetTable(table, played[table])
			}
		}
		d.schedule.planOpening()
	}
	return d.plan.Finished || !slices.Equal(limits, d.schedule.limits), nil
}

func sameStanding(a, b record.Entrant) bool {
	return a.Live == b.Live && (a.Disqualified == nil) == (b.Disqualified == nil)
}

// judge reads the store, passes the verdicts that stand, or with final all of
// them, and gives the sets that are played.
func (d *Dispatcher) judge(ctx context.Context, final bool) ([]record.Spans, error) {
	d.flush()
	for {
		status, played, strikes, err := d.st.Chunks.Played(ctx, d.t.Plan)
		if err != nil {
			return nil, err
		}
		Announce(d.plan.Entrants, status.Entrants, d.notice)
		d.t.Follow(status)
		d.plan.Entrants = status.Entrants
		d.plan.Finished = status.Finished
		d.pending = verdicts(&d.plan, strikes)
		if len(d.pending) > 0 && !status.Finished && (final || d.pending[0].stands(&d.plan, played)) {
			if err := d.pending[0].pass(ctx, d.st, &d.plan); err != nil {
				return nil, err
			}
			continue
		}
		d.stale = false
		d.schedule.limits = limitsOf(&d.plan, d.pending)
		d.count(played, strikes)
		return played, nil
	}
}

func (d *Dispatcher) count(played []record.Spans, strikes []record.Strike) {
	d.played = 0
	d.planned = d.plan.PlannedMatches()
	for _, spans := range played {
		d.played += spans.Sets() * int64(d.plan.Players)
	}
	workloads := d.schedule.workloads
	for bot := range workloads {
		workloads[bot].strikes = 0
	}
	for _, s := range strikes {
		workloads[s.Bot].struck = true
		workloads[s.Bot].strikes += s.Count
	}
}

// Finish ends the tournament, or gives record.ErrIncomplete if sets are missing.
func (d *Dispatcher) Finish(ctx context.Context) error {
	if _, err := d.judge(ctx, false); err != nil {
		return err
	}
	if len(d.pending) > 0 && !d.plan.Finished {
		return record.ErrIncomplete
	}
	return d.st.Tournaments.Finish(ctx, d.plan.ID)
}

// FinishEarly ends the tournament with the matches and the strikes that it has.
func (d *Dispatcher) FinishEarly(ctx context.Context) error {
	if _, err := d.judge(ctx, true); err != nil {
		return err
	}
	return d.st.Tournaments.FinishEarly(ctx, d.plan.ID)
}
