package contest

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/results"
)

const (
	lookEvery = 500 * time.Millisecond
	// turnTime is how long a tournament may keep the next from starting. After that it shares the machine.
	turnTime = 3 * time.Second
	// mostAtOnce bounds the tournaments that do.
	mostAtOnce = 32
	// servedTime is the limit of each tournament, if the contest has none.
	servedTime = 2 * time.Minute
	// restTime follows a failure, and waitTime an entry that this machine cannot run, before another try.
	restTime = 10 * time.Second
	waitTime = 15 * time.Minute
)

// Serve plays entries as they come, from any process, and has them coached, until the context ends.
//
// Each new entry gets a tournament of its own, against the bots that have played a table to its end.
// Its tables with other newcomers follow. So a bot that hangs, or is very slow, is in nobody's way.
func (c *Contest) Serve(ctx context.Context, o Options) error {
	s, _, err := c.begin(ctx, o)
	if err != nil {
		return err
	}
	defer s.host.Close()
	v := &server{session: s, jobs: map[*job]bool{}, done: make(chan *job), examined: map[string]bool{}}
	ctx, stop := context.WithCancel(ctx)
	defer v.running.Wait()
	defer stop()
	for {
		wait := lookEvery
		if err := v.startJobs(ctx); errors.Is(err, results.ErrNotFound) {
			return err
		} else if err != nil && ctx.Err() == nil {
			s.host.Notice("warning: " + err.Error())
			wait = restTime
		}
		select {
		case <-ctx.Done():
			return nil
		case j := <-v.done:
			delete(v.jobs, j)
			v.settled = ""
		case <-c.entered:
		case <-time.After(wait):
		}
	}
}

// A server is the state of [Contest.Serve]. Only its own goroutine uses it.
type server struct {
	*session
	jobs    map[*job]bool
	done    chan *job
	running sync.WaitGroup

	examined map[string]bool // the versions that this process has taken up
	// settled is the stamp of the last reading that left nothing to start, at the time settledAt.
	settled   string
	settledAt time.Time
}

// A job is a tournament, or with no tables any other work.
type job struct {
	tables    map[string]bool // their keys
	newcomers []int           // the bots among them that are not proven
	began     time.Time
	cancel    func()
	resting   atomic.Bool
}

func (v *server) start(ctx context.Context, j *job, work func(context.Context) error) {
	var own context.Context
	own, j.cancel = context.WithCancel(ctx)
	j.began, v.jobs[j] = time.Now(), true
	v.running.Go(func() {
		defer j.cancel()
		before := v.played.Load()
		err := work(own)
		if err != nil && own.Err() == nil {
			v.host.Notice("warning: " + err.Error())
		}
		// Without a rest, a tournament that gets nowhere would be tried again without end.
		if err != nil || j.tables != nil && v.played.Load() == before {
			j.resting.Store(true)
			select {
			case <-own.Done():
			case <-time.After(restTime):
			}
		}
		select {
		case v.done <- j:
		case <-ctx.Done():
		}
	})
}

func (v *server) startJobs(ctx context.Context) error {
	r, err := v.read(ctx)
	if err != nil || r.Stamp == v.settled && time.Since(v.settledAt) < restTime {
		return err
	}
	more := false
	if r.Closed {
		for j := range v.jobs {
			if j.tables != nil {
				j.cancel()
			}
		}
	} else if more, err = v.startTournaments(ctx, r); err != nil {
		return err
	}
	if busy := v.count(func(j *job) bool { return j.tables == nil || time.Since(j.began) < turnTime }); more || busy > 0 {
		return nil
	}
	v.settled = r.Stamp
	v.settledAt = time.Now()
	return v.startOtherWork(ctx, r)
}

// count counts some of the jobs that are at work.
func (v *server) count(counts func(*job) bool) (n int) {
	for j := range v.jobs {
		if !j.resting.Load() && counts(j) {
			n++
		}
	}
	return n
}

func (v *server) hasRoom() bool {
	return v.count(func(*job) bool { return true }) < mostAtOnce &&
		v.count(func(j *job) bool { return j.tables != nil && time.Since(j.began) < turnTime }) < v.host.Limits.Workers
}

// startTournaments resumes and starts as many as there is room for, and reports whether more are waiting for room.
func (v *server) startTournaments(ctx context.Context, r *reading) (more bool, err error) {
	since := v.began
	if retry := time.Now().Add(-waitTime); retry.After(since) {
		since = retry
	}
	if err := v.withdrawReplaced(ctx, r, since); err != nil {
		return false, err
	}
	claimed := map[string]bool{}
	busy := map[int]bool{}
	claim := func(j *job) {
		maps.Copy(claimed, j.tables)
		for _, bot := range j.newcomers {
			busy[bot] = busy[bot] || !j.resting.Load()
		}
	}
	for j := range v.jobs {
		claim(j)
	}
	deadline := time.Now().Add(cmp.Or(v.maxTime, servedTime))

	running, err := v.store.RunningTournaments(ctx)
	if err != nil {
		return false, err
	}
	for _, t := range r.unfinished(record.Ladder) {
		j := r.newJob(slices.Collect(maps.Values(r.tablesIn(t.Plan))))
		ours := slices.ContainsFunc(slices.Collect(maps.Keys(j.tables)), func(key string) bool { return claimed[key] })
		switch workersHaveIt := t.Remote && !v.remote && v.store.IsPostgres(); {
		case ours, running[t.ID], workersHaveIt:
		case len(j.tables) == 0: // all its tables have lost a bot
			if err := v.store.Tournaments.FinishEarly(ctx, t.ID); err != nil {
				return false, err
			}
		case !v.hasRoom():
			return true, nil
		default:
			v.start(ctx, j, func(ctx context.Context) error { return v.resumeLadder(ctx, r, t, deadline) })
			claim(j)
		}
	}

	missing, err := r.missing(since, claimed)
	for _, tables := range r.group(missing, busy) {
		if !v.hasRoom() {
			return true, err
		}
		v.start(ctx, r.newJob(tables), func(ctx context.Context) error { return v.play(ctx, r, r.ladderPlan(tables), deadline) })
	}
	return false, err
}

func (r *reading) newJob(tables [][]int) *job {
	j := &job{tables: map[string]bool{}}
	for _, table := range tables {
		j.tables[r.keyOf(table)], j.newcomers = true, append(j.newcomers, r.newcomersAt(table)...)
	}
	slices.Sort(j.newcomers)
	j.newcomers = slices.Compact(j.newcomers)
	return j
}

// newcomersAt gives the bots of some entries that are not proven.
func (r *reading) newcomersAt(entries []int) (bots []int) {
	for _, entry := range entries {
		if bot := r.botOf[entry]; r.progress[bot] < proven {
			bots = append(bots, bot)
		}
	}
	return bots
}

// group divides missing tables into tournaments, the most urgent first: one for each newcomer, one for
// the tables with none, and one for those with several that have nothing else to play. A busy newcomer gets none.
func (r *reading) group(missing [][]int, busy map[int]bool) (groups [][][]int) {
	own := map[int][][]int{}
	var common, shared [][]int
	for _, table := range missing {
		switch newcomers := r.newcomersAt(table); {
		case slices.ContainsFunc(newcomers, func(bot int) bool { return busy[bot] }):
		case len(newcomers) == 0:
			common = append(common, table)
		case len(newcomers) == 1:
			own[newcomers[0]] = append(own[newcomers[0]], table)
		default:
			shared = append(shared, table)
		}
	}
	// Those that have never played go before those that have, and turned out slow.
	for _, bot := range slices.SortedFunc(maps.Keys(own), func(a, b int) int { return cmp.Or(cmp.Compare(r.progress[a], r.progress[b]), cmp.Compare(a, b)) }) {
		groups = append(groups, own[bot])
	}
	shared = slices.DeleteFunc(shared, func(table []int) bool {
		return slices.ContainsFunc(r.newcomersAt(table), func(bot int) bool { return own[bot] != nil })
	})
	return slices.DeleteFunc(append(groups, common, shared), func(tables [][]int) bool { return len(tables) == 0 })
}

// startOtherWork starts one piece of what nobody's rank waits for.
func (v *server) startOtherWork(ctx context.Context, r *reading) error {
	best, err := r.best()
	if err != nil {
		return err
	}
	if r.Revealed && r.exhibition == nil && len(best) > 1 && !v.examined[r.final.Seed] {
		v.examined[r.final.Seed] = true
		v.start(ctx, &job{}, func(ctx context.Context) error { return v.exhibit(ctx, r, best) })
		return nil
	}
	for _, entry := range r.unexamined(true) {
		if version := r.versionOf(entry); !v.examined[version] {
			v.examined[version] = true
			v.start(ctx, &job{}, func(ctx context.Context) error { return v.examine(ctx, r, entry, true) })
			break
		}
	}
	return nil
}
