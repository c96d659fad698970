package tournament

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament/batch"
	"github.com/dicearena/dicearena/internal/tournament/pairing"
)

func planOf(bots int, sets int64) *record.Plan {
	plan := &record.Plan{Players: 2, Sets: sets}
	for i := range bots {
		plan.Entrants = append(plan.Entrants, record.Entrant{Name: fmt.Sprintf("%03d", i), ChunkSets: 1_000_000})
	}
	plan.Seat(pairing.RoundRobin{}.Tables(bots, 2))
	return plan
}

func scheduleOf(plan *record.Plan, played []record.Spans, away ...Job) *schedule {
	s := &schedule{plan: plan, workers: 2, poolSize: 20, jobSets: 8192, jobTime: usualJob, baseCost: 1e-6, limits: limitsOf(plan, nil)}
	for _, e := range plan.Entrants {
		s.workloads = append(s.workloads, newWorkload(e.ChunkSets))
	}
	s.reset(append(played, make([]record.Spans, plan.TableCount()-len(played))...), away)
	return s
}

// simulate plays a schedule on one worker whose clock only the bots move, each by
// its ChunkSets. It calls a function after each job, and gives each table's sets.
func simulate(t *testing.T, s *schedule, after func(job Job, clock float64, played []record.Spans)) []record.Spans {
	t.Helper()
	played := make([]record.Spans, s.plan.TableCount())
	clock := 0.0
	for job, ok := s.next(); ok; job, ok = s.next() {
		report := Report{Took: map[int]time.Duration{}}
		for bot, sets := range job.setsOf(s.plan) {
			report.Took[bot] = time.Duration(sets) * time.Second / time.Duration(s.plan.Entrants[bot].ChunkSets)
			clock += report.Took[bot].Seconds()
		}
		for _, k := range job.Chunks {
			if !s.plan.Has(k) || played[k.Table].Overlap(k.Span()) > 0 {
				t.Fatalf("%+v is outside the plan, or handed out twice", k)
			}
			played[k.Table] = played[k.Table].With(k.Span())
		}
		s.learn(job, report)
		after(job, clock, played)
	}
	return played
}

func TestSmallTablesShareBatchesAndProcesses(t *testing.T) {
	s := scheduleOf(planOf(200, 500), nil)
	s.jobSets = batch.SharedSets(hand.Rules{})
	jobs := 0
	starts := 0
	var pool []int
	played := simulate(t, s, func(job Job, _ float64, _ []record.Spans) {
		jobs++
		for bot := range job.setsOf(s.plan) {
			if !slices.Contains(pool, bot) {
				starts++
			}
			pool = append(slices.DeleteFunc(pool, func(b int) bool { return b == bot }), bot)
		}
		pool = pool[max(0, len(pool)-2*s.poolSize):]
	})
	if slices.ContainsFunc(played, func(p record.Spans) bool { return p.Sets() != 500 }) || jobs > len(played)/40 || starts > len(played)/12 {
		t.Errorf("%d tables take %d jobs and %d starts, or some are not whole", len(played), jobs, starts)
	}
}

func TestScheduleSkipsWhatIsStoredOrAway(t *testing.T) {
	plan := planOf(3, 20)
	plan.Entrants[2].Disqualified = &record.Disqualification{}
	s := scheduleOf(plan, []record.Spans{{{End: 8}}}, Job{Chunks: []record.Key{{First: 12, Sets: 4}}})
	got := simulate(t, s, func(Job, float64, []record.Spans) {})
	if want := (record.Spans{{First: 8, End: 12}, {First: 16, End: 20}}); !slices.Equal(got[0], want) || got[1] != nil || got[2] != nil {
		t.Errorf("scheduled %v, want %v", got, want)
	}
}

func TestEveryBotIsRatedEarlyAndASlowOneDelaysOnlyItsTables(t *testing.T) {
	plan := planOf(30, 5000)
	for bot := range plan.Entrants {
		plan.Entrants[bot].ChunkSets = 5000 // so that a table takes 2 s
	}
	plan.Entrants[0].ChunkSets = 4
	var rated, quickDone float64
	simulate(t, scheduleOf(plan, nil), func(_ Job, clock float64, played []record.Spans) {
		if quickDone > 0 {
			return
		}
		seen := map[int]bool{}
		lacking := false
		for table, bots := range plan.Tables() {
			lacking = lacking || bots[0] != 0 && played[table].Sets() < plan.Sets
			if played[table] != nil {
				seen[bots[0]] = true
				seen[bots[1]] = true
			}
		}
		if rated == 0 && len(seen) == 30 {
			rated = clock
		}
		if !lacking {
			quickDone = clock
		}
	})
	if alone := 29 * 28.0; rated > 2 || quickDone > 1.1*alone {
		t.Errorf("all are rated after %.1f s, and the quick tables, which need %.0f s, are done after %.0f", rated, alone, quickDone)
	}
}

func TestAJobThatIsGivenUpComesBackInSmallerOnes(t *testing.T) {
	s := scheduleOf(planOf(2, 6400), nil)
	job, _ := s.next()
	s.learn(job, Report{Took: map[int]time.Duration{1: time.Millisecond}, Struck: []int{1}, GivenUp: new(1)})
	var sizes []int64
	played := simulate(t, s, func(job Job, _ float64, _ []record.Spans) {
		sizes = append(sizes, job.setsOf(s.plan)[1])
		if job.Strikes[1] != extraStrikes || job.Strikes[0] != 0 {
			t.Errorf("a job allows the strikes %v", job.Strikes)
		}
	})
	if played[0].Sets() != 6400 || len(sizes) > 20 || job.Chunks[0].Sets != 6400 || sizes[0] > 800 {
		t.Errorf("%v came back as %v", job, sizes)
	}
}

func TestATableThatIsCutShortHasNoGap(t *testing.T) {
	o := inOrder{played: []record.Spans{{{End: 5}}, nil}}
	chunk := func(table int, first int64) record.Chunk {
		return record.Chunk{Key: record.Key{Table: table, First: first, Sets: 5}}
	}
	if got := o.release([]record.Chunk{chunk(0, 10), chunk(1, 5), chunk(0, 15)}); len(got) > 0 {
		t.Errorf("released %v before its time", got)
	}
	if got := o.release([]record.Chunk{chunk(0, 5)}); len(got) != 3 || len(o.held) != 1 {
		t.Errorf("released %v, and held %v", got, o.held)
	}
}

// The messages of a job take the same time however few sets it has.
func TestLongMatchesKeepLongBatches(t *testing.T) {
	plan := planOf(2, 2000)
	plan.Entrants[0].ChunkSets = 400
	plan.Entrants[1].ChunkSets = 400
	s := scheduleOf(plan, nil)
	s.jobSets = 400
	s.longBatches = 4
	s.reset(make([]record.Spans, 1), nil)
	jobs := 0
	for job, ok := s.next(); ok; job, ok = s.next() {
		took := 5*time.Second + time.Duration(job.Chunks[0].Sets)*time.Second/400
		s.learn(job, Report{Took: map[int]time.Duration{0: took, 1: took}})
		jobs++
	}
	if jobs > 6 {
		t.Errorf("2,000 sets take %d jobs", jobs)
	}
}

func TestBotsAreAskedAheadOnlyOnceAllHaveATable(t *testing.T) {
	s := scheduleOf(planOf(30, 50_000), nil)
	s.aheadTime = time.Second
	seated := map[int]int64{}
	ahead := 0
	simulate(t, s, func(job Job, _ float64, _ []record.Spans) {
		if job.Ahead != nil {
			ahead++
			if len(seated) < 30 || len(job.Ahead.Sets) != len(job.setsOf(s.plan)) {
				t.Fatalf("%d bots have played before %+v", len(seated), job.Ahead)
			}
		}
		maps.Copy(seated, job.setsOf(s.plan))
	})
	if ahead == 0 {
		t.Error("no job asks ahead")
	}
}
