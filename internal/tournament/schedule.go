package tournament

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
)

// Times are in seconds of one worker.
const (
	firstSlice   = 0.05 // of each table
	shortestJob  = 0.02 // unless the tables have less to play
	usualJob     = 1.0
	batchTime    = 50e-6 // that a batch should take, to be worth its messages
	refereeCost  = 2e-8  // for a decision
	extraStrikes = 12    // that a job allows a struck bot, beyond as many as it has
)

// A schedule decides which sets are played next, and in what jobs.
//
// Tables get equal time. A sweep takes each table as far as the budget pays for,
// and then the budget grows. So quick tables finish early, whatever a slow one
// costs, and all that are left advance together. Before that, an opening gives
// every bot a table.
type schedule struct {
	plan        *record.Plan
	workers     int
	poolSize    int           // the most bots in a job
	jobSets     int64         // the most sets
	jobTime     float64       // the longest
	aheadTime   time.Duration // for each bot, or 0 unless the tournament tabulates
	longBatches float64       // the time of a job whose batches take batchTime
	baseCost    float64       // of a set, besides the bots

	workloads []workload     // by entrant
	missing   []record.Spans // by table: the sets that are neither stored nor handed out
	limits    []int64        // by table: how many of its sets are wanted

	opening, begun []int // the opening's tables, and those that are handed out
	order          []int
	sweep          sweep
	share          int64 // the sets of a job, if the workers had equally many and all were as large as can be
	budget, slice  float64
}

// A sweep is one pass through the tables.
type sweep struct {
	at  int // its place in the schedule's order
	met finding
}

// A finding is the most that a sweep has met at any table.
type finding uint8

const (
	nothingWanted finding = iota
	beyondBudget          // sets that are wanted, but not yet due
	setsTaken
)

// reset takes the sets that are stored or on their way. Set the limits first.
func (s *schedule) reset(played []record.Spans, away []Job) {
	for bot := range s.workloads {
		s.workloads[bot].missing = 0
	}
	s.missing = make([]record.Spans, len(played))
	for table := range played {
		s.resetTable(table, played[table])
	}
	for _, job := range away {
		for _, k := range job.Chunks {
			s.setMissing(k.Table, s.missing[k.Table].Without(k.Span()))
		}
	}
	var missing int64
	for _, spans := range s.missing {
		missing += spans.Sets()
	}
	jobs := int64(s.workers) * (1 + missing/(int64(s.workers)*s.jobSets))
	s.share = (missing + jobs - 1) / jobs
	// A fifth of the pool is for the block's rivals. With only one of them in a job, the block's batches would be short.
	s.order = byBlock(s.plan, max(1, s.poolSize-max(s.plan.Players, s.poolSize/5)))
	s.slice = max(firstSlice, min(s.jobTime, s.jobTime*float64(s.workers)/float64(len(s.order)))/2)
	s.budget = s.slice
	s.sweep = sweep{}
	s.planOpening()
}

func (s *schedule) resetTable(table int, played record.Spans) {
	if s.plan.Computed && s.plan.IsExact(s.plan.BotsAt(table)) {
		return
	}
	missing := record.Spans{{End: s.plan.Sets}}
	for _, span := range played {
		missing = missing.Without(span)
	}
	s.setMissing(table, missing)
}

func (s *schedule) setMissing(table int, missing record.Spans) {
	more := missing.Sets() - s.missing[table].Sets()
	for _, bot := range s.seated(table) {
		s.workloads[bot].missing += more
	}
	s.missing[table] = missing
}

func (s *schedule) seated(table int) []uint16 {
	return s.plan.Seating[table*s.plan.Players:][:s.plan.Players]
}

// planOpening picks the cheapest tables that, with those begun, connect the bots.
func (s *schedule) planOpening() {
	costs := make([]float64, len(s.missing))
	var tables []int
	for _, table := range s.order {
		if s.limits[table] == s.plan.Sets {
			tables = append(tables, table)
			if s.missing[table].Sets() == s.plan.Sets {
				costs[table] = s.cost(table)
			}
		}
	}
	slices.SortStableFunc(tables, func(a, b int) int { return cmp.Compare(costs[a], costs[b]) })
	s.opening = slices.DeleteFunc(spanning(s.plan, tables), func(table int) bool { return costs[table] == 0 })
	s.begun = nil
}

// cost is the time for a set at a table.
func (s *schedule) cost(table int) float64 {
	cost := s.baseCost
	for _, bot := range s.seated(table) {
		cost += s.workloads[bot].cost()
	}
	return cost
}

// fewest is the number of sets below which a job at a table is mostly messages.
// A batch has one view for each set, so that matters only in long matches. It goes
// by the bots' own time: by that of small jobs they would seem ever slower.
func (s *schedule) fewest(table int) int64 {
	if s.longBatches < firstSlice {
		return 1
	}
	cost := s.baseCost
	for _, bot := range s.seated(table) {
		cost += min(s.workloads[bot].own, s.workloads[bot].cost())
	}
	return max(1, int64(min(s.longBatches/cost, float64(s.share))))
}

// struckAt gives the first bot at a table that has had a strike, or -1.
func (s *schedule) struckAt(table int) int {
	for _, bot := range s.seated(table) {
		if s.workloads[bot].struck {
			return int(bot)
		}
	}
	return -1
}

// wanted gives a table's first run of sets that are still to play.
func (s *schedule) wanted(table int) (record.Span, bool) {
	if len(s.missing[table]) == 0 {
		return record.Span{}, false
	}
	span := s.missing[table][0]
	span.End = min(span.End, s.limits[table])
	return span, span.First < span.End
}

// due gives the next sets to play, without taking them.
func (s *schedule) due() (table int, span record.Span, ok bool) {
	for ; len(s.opening) > 0; s.opening = s.opening[1:] {
		table = s.opening[0]
		span, ok = s.wanted(table)
		if ok && span.First == 0 {
			span.End = min(span.End, max(s.fewest(table), int64(firstSlice/s.cost(table))))
			return table, span, true
		}
	}
	for ; ; s.sweep.at++ {
		if s.sweep.at == len(s.order) && !s.nextSweep() {
			return 0, span, false
		}
		table = s.order[s.sweep.at]
		span, ok = s.wanted(table)
		if !ok {
			continue
		}
		// A remnant is not worth a visit of its own, and neither is a small part of a slice.
		cost := s.cost(table)
		s.sweep.met = max(s.sweep.met, beyondBudget)
		if float64(span.End)*cost > s.budget+s.slice {
			paid := min(span.End, int64(s.budget/cost))
			if float64(paid-span.First)*cost < s.slice/2 {
				continue
			}
			span.End = min(span.End, max(paid, span.First+s.fewest(table)))
		}
		return table, span, true
	}
}

// nextSweep starts one, with a larger budget if the last found nothing due. It
// reports false if nothing is wanted.
func (s *schedule) nextSweep() bool {
	met := s.sweep.met
	s.sweep = sweep{}
	switch met {
	case nothingWanted:
		// A job may have come back to a table that the sweep had passed.
		return slices.ContainsFunc(s.order, s.wantsSets)
	case beyondBudget:
		s.slice = min(2*s.budget, max(s.jobTime, s.budget/4))
		s.budget += s.slice
	}
	return true
}

func (s *schedule) wantsSets(table int) bool {
	_, ok := s.wanted(table)
	return ok
}

// A draft is a job that is being put together.
type draft struct {
	Job
	seconds float64       // that are left for it
	room    int64         // sets
	sets    map[int]int64 // by entrant
	opening bool
}

// next hands out a job, or reports false if no set is wanted. Small tables share
// a job, so that a bot's batches are long all the same.
func (s *schedule) next() (Job, bool) {
	d := draft{seconds: s.timeForJob(), room: s.jobSets, sets: map[int]int64{}}
	for {
		table, span, ok := s.due()
		if !ok || d.opening && len(s.opening) == 0 { // the opening's results wait for nothing else
			break
		}
		d.opening = len(s.opening) > 0
		if !s.addChunk(&d, table, span) {
			break
		}
	}
	if s.aheadTime > 0 && !d.opening {
		d.Ahead = s.aheadFor(d.sets)
	}
	d.Strikes = s.strikesFor(d.sets)
	return d.Job, len(d.Chunks) > 0
}

// addChunk gives a job some sets of a table. It reports false if they belong in the next job.
func (s *schedule) addChunk(d *draft, table int, span record.Span) bool {
	cost := s.cost(table)
	struck := s.struckAt(table)
	want := span.End - span.First
	if len(d.Chunks) == 0 {
		d.seconds = max(d.seconds, float64(s.fewest(table))*cost)
	}
	// A struck bot's tables double in turn. Its verdict needs the first sets of
	// them all, and perhaps no more.
	if struck >= 0 {
		want = min(want, span.First+1)
	}
	fits := min(want, d.room, int64(min(1.25*d.seconds/cost, math.MaxInt32)))
	pool := len(d.sets)
	for _, bot := range s.plan.BotsAt(table) {
		fits = min(fits, s.workloads[bot].most-d.sets[bot])
		if d.sets[bot] == 0 {
			pool++
		}
	}
	if len(d.Chunks) > 0 {
		sameStruck := struck == s.struckAt(d.Chunks[0].Table)
		if fits < want || pool > s.poolSize || !sameStruck {
			return false
		}
	}
	key := record.Key{Table: table, First: span.First, Sets: max(1, fits)}
	s.take(key)
	d.Chunks = append(d.Chunks, key)
	d.seconds -= float64(key.Sets) * cost
	d.room -= key.Sets
	for _, bot := range s.plan.BotsAt(table) {
		d.sets[bot] += key.Sets
	}
	return true
}

// aheadFor gives [Job.Ahead] for a job in which each entrant has so many sets.
func (s *schedule) aheadFor(sets map[int]int64) *Ahead {
	ahead := &Ahead{Sets: map[int]int64{}, Allowed: s.aheadTime}
	for bot, count := range sets {
		ahead.Sets[bot] = (count + s.workloads[bot].missing) / int64(s.workers)
	}
	return ahead
}

// strikesFor gives [Job.Strikes] for the same.
func (s *schedule) strikesFor(sets map[int]int64) (allowed map[int]int64) {
	for bot := range sets {
		if !s.workloads[bot].struck {
			continue
		}
		if allowed == nil {
			allowed = map[int]int64{}
		}
		allowed[bot] = s.workloads[bot].strikes + extraStrikes
	}
	return allowed
}

// timeForJob shrinks towards the end, so that the workers finish together.
func (s *schedule) timeForJob() float64 {
	var left float64
	for bot := range s.workloads {
		w := &s.workloads[bot]
		left += float64(w.missing) * (w.cost() + s.baseCost/float64(s.plan.Players))
	}
	return max(shortestJob, min(s.jobTime, left/float64(2*s.workers)))
}

func (s *schedule) take(k record.Key) {
	s.setMissing(k.Table, s.missing[k.Table].Without(k.Span()))
	if len(s.opening) > 0 {
		s.opening = s.opening[1:]
		s.begun = append(s.begun, k.Table)
		return
	}
	s.sweep.met = setsTaken
	if s.struckAt(k.Table) >= 0 {
		s.sweep.at++ // its tables take turns
	}
}

// putBack takes back a job that was not played.
func (s *schedule) putBack(job Job) {
	for _, k := range job.Chunks {
		s.setMissing(k.Table, s.missing[k.Table].With(k.Span()))
		if i := slices.Index(s.begun, k.Table); i >= 0 && k.First == 0 {
			s.opening = append(s.opening, k.Table)
			s.begun = slices.Delete(s.begun, i, i+1)
		}
	}
}

// learn takes in a worker's report.
func (s *schedule) learn(job Job, r Report) {
	for bot, sets := range job.setsOf(s.plan) {
		w := &s.workloads[bot]
		w.struck = w.struck || slices.Contains(r.Struck, bot)
		took, timed := r.Took[bot]
		switch {
		case !timed:
		case r.GivenUp == nil:
			w.played(sets, took)
		case *r.GivenUp == bot:
			w.gaveUp(sets, took)
		}
	}
	if r.GivenUp != nil {
		s.putBack(job)
	}
}
