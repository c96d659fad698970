package contest

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/text"
)

const (
	lookEvery = 250 * time.Millisecond
	// restTime is the least that a server waits before it does the same work again.
	restTime    = 5 * time.Second
	longestRest = 15 * time.Minute
)

// A scheduler does the work of an agenda, for a command or a server. Only its own goroutine changes it.
type scheduler struct {
	*session
	options Options
	goal    goal
	began   time.Time
	// toTopUp is the final that a close found when it began, or 0. No other command tops one
	// up, so that the standings change during no show, and under no report.
	toTopUp record.TournamentID

	// The tasks follow from the reading and from the mendings so far.
	reading *reading
	tasks   []*task
	mended  mendings
	heeded  int
	waiting []*task // trials, the earliest first

	jobs    []*job
	done    chan *job
	running sync.WaitGroup
	rests   map[string]rest // by key
	turns   turns

	judged  int   // how many versions it has
	failure error // the first of a command's tasks
}

// A job is a task that has been started.
type job struct {
	*task
	began  time.Time
	cancel func()
	// matches are those that its tables had when it began.
	matches int64

	cancelled bool
	err       error // it is read once the job is done
}

// A rest keeps work that has been done from being done again at once. A command never does it again.
type rest struct {
	until time.Time
	took  time.Duration
}

// mendings has, for each bot that was seen to start, the tournament that had left it waiting. It is safe for concurrent use.
type mendings struct {
	mu    sync.Mutex
	byBot map[botID]record.TournamentID
	count atomic.Int64
}

func (m *mendings) add(bot botID, tournament record.TournamentID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.byBot[bot] = tournament
	m.count.Add(1)
}

func (m *mendings) has(bot botID, tournament record.TournamentID) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.byBot[bot] == tournament
}

// newScheduler gives one that must be closed. It refuses a machine that cannot run entries.
func (c *Contest) newScheduler(ctx context.Context, o Options, g goal) (*scheduler, error) {
	r, err := c.read(ctx)
	if err != nil {
		return nil, err
	}
	s := &scheduler{options: o, goal: g, began: time.Now(), reading: r, heeded: -1}
	if g == closed && r.final != nil {
		s.toTopUp = r.final.ID
	}
	s.done = make(chan *job)
	s.rests = map[string]rest{}
	s.mended.byBot = map[botID]record.TournamentID{}
	s.session, err = c.begin(r, o, new(atomic.Int64))
	if err != nil {
		return nil, err
	}
	s.turns = newTurns(s)
	return s, nil
}

// close ends every job, and waits for that.
func (s *scheduler) close() {
	for _, j := range s.jobs {
		j.cancel()
	}
	for range s.jobs {
		<-s.done
	}
	s.running.Wait()
	s.host.Close()
}

// step ends the jobs that are no longer wanted, and starts those for which there is room.
func (s *scheduler) step(ctx context.Context) error {
	if err := s.plan(ctx); err != nil {
		return err
	}
	for _, j := range s.jobs {
		if !s.wants(j) {
			j.stop()
		}
	}
	ready, err := s.readyTasks(ctx)
	if err != nil {
		return err
	}
	s.turns.share(ready, func(t *task) { s.start(ctx, t) })
	return nil
}

// plan brings the tasks up to date.
func (s *scheduler) plan(ctx context.Context) error {
	mended := int(s.mended.count.Load())
	r, err := s.read(ctx)
	if err != nil || r == s.reading && mended == s.heeded {
		return err
	}
	for untidy := true; untidy; {
		untidy, err = s.tidy(ctx, r)
		if err == nil && untidy {
			r, err = s.read(ctx)
		}
		if err != nil {
			return err
		}
	}
	if r.Amendments.Limits != s.limits {
		next, err := s.begin(r, s.options, s.played)
		if err != nil {
			return err
		}
		s.host.Close()
		s.session = next
	}
	tasks, err := agenda{r, s.goal, &s.mended, s.finalEnd(), s.toTopUp}.tasks()
	if err != nil {
		return err
	}
	s.reading = r
	s.heeded = mended
	s.tasks = tasks
	return nil
}

// finalEnd gives the function for the deadline of a final. Where the command has none, a final gets the contest's time limit.
func (s *scheduler) finalEnd() func() time.Time {
	end := s.after(0.9)
	limit := s.maxTime
	return func() time.Time {
		if limit > 0 && end.IsZero() {
			return time.Now().Add(limit)
		}
		return end
	}
}

// wants reports whether a job's work is still to be done. So no link can fill every place with versions that hang.
func (s *scheduler) wants(j *job) bool {
	switch {
	case j.kind == trying:
		return true
	case s.isTooLate(j.kind):
		return false
	case j.tables == nil:
		return slices.ContainsFunc(s.tasks, func(t *task) bool { return t.key == j.key })
	}
	// A tournament's task changes as it is stored, and as bots are withdrawn.
	return slices.ContainsFunc(s.tasks, j.overlaps) && (j.asOf == lastAmendment(s.reading.Contest) || j.stored != nil)
}

// overlaps reports whether two tasks are the same, or have a table in common.
func (t *task) overlaps(other *task) bool {
	if t.key == other.key {
		return true
	}
	if len(other.tables) < len(t.tables) {
		t, other = other, t
	}
	for key := range t.tables {
		if other.tables[key] {
			return true
		}
	}
	return false
}

func (j *job) stop() {
	j.cancelled = true
	j.cancel()
}

// readyTasks gives those that nobody is doing, and that could start now.
func (s *scheduler) readyTasks(ctx context.Context) (ready []*task, err error) {
	s.waiting = slices.DeleteFunc(s.waiting, isAbandoned)
	for _, t := range slices.Concat(s.tasks, s.waiting) {
		isBegun := slices.ContainsFunc(s.jobs, func(j *job) bool { return j.overlaps(t) })
		if !isBegun && !s.isResting(t) && !s.isTooLate(t.kind) {
			ready = append(ready, t)
		}
	}
	isStored := func(t *task) bool { return t.stored != nil }
	if s.goal != serving || !slices.ContainsFunc(ready, isStored) {
		return ready, nil
	}
	// A command joins in where others play, since it is to return with the result. A server leaves it to them.
	running, err := s.store.Tournaments.Running(ctx)
	return slices.DeleteFunc(ready, func(t *task) bool {
		if t.stored == nil {
			return false
		}
		workersHaveIt := t.stored.Remote && !s.remote && s.store.IsPostgres()
		return running[t.stored.ID] || workersHaveIt
	}), err
}

func isAbandoned(trial *task) bool {
	select {
	case <-trial.gone:
		return true
	default:
		return false
	}
}

func (s *scheduler) isResting(t *task) bool {
	r, done := s.rests[t.key]
	return done && (s.goal != serving || time.Now().Before(r.until))
}

func (s *scheduler) start(ctx context.Context, t *task) {
	own, cancel := context.WithCancel(ctx)
	j := &job{task: t, began: time.Now(), cancel: cancel, matches: s.matchesAt(t)}
	s.jobs = append(s.jobs, j)
	s.waiting = slices.DeleteFunc(s.waiting, func(trial *task) bool { return trial == t })
	session := s.session
	s.running.Go(func() {
		defer cancel()
		j.err = t.run(own, session)
		s.done <- j
	})
}

// matchesAt counts those that a task's tables have.
func (s *scheduler) matchesAt(t *task) (matches int64) {
	if t.kind != playing {
		return 0
	}
	for key := range t.tables {
		if found, ok := s.reading.tables().find(key); ok {
			matches += found.weight()
		}
	}
	return matches
}

// wait returns when something has happened, or after a time.
func (s *scheduler) wait(ctx context.Context, longest time.Duration) {
	trials := s.trials
	if s.goal != serving {
		trials = nil
	}
	select {
	case j := <-s.done:
		s.finish(ctx, j)
	case trial := <-trials:
		s.waiting = append(s.waiting, trial)
	case <-s.changed:
	case <-ctx.Done():
	case <-time.After(longest):
	}
}

func (s *scheduler) finish(ctx context.Context, j *job) {
	s.jobs = slices.DeleteFunc(s.jobs, func(other *job) bool { return other == j })
	s.turns.ended(j)
	if j.version != "" && j.err == nil {
		s.judged++
	}
	interrupted := j.err != nil && (j.cancelled || ctx.Err() != nil)
	if interrupted || j.kind == trying {
		return
	}
	s.rest(j)
	switch {
	case j.err == nil:
	case s.goal == serving:
		s.host.Notice("warning: " + j.err.Error())
	case s.failure == nil:
		s.failure = j.err
	}
}

// rest notes that a job is done. If its work is asked for again, it has got nowhere. Each
// such tournament is stored for nothing, so their rests grow.
func (s *scheduler) rest(j *job) {
	now := time.Now()
	took := max(restTime, now.Sub(j.began))
	if j.tables != nil || j.kind == closing {
		took = min(max(took, 2*s.rests[j.key].took), longestRest)
	}
	s.rests[j.key] = rest{now.Add(took), took}
	for key, r := range s.rests {
		if s.goal == serving && now.Sub(r.until) > longestRest {
			delete(s.rests, key)
		}
	}
}

// showJudging tells a command how far the judging has come.
func (s *scheduler) showJudging() {
	total := s.judged
	done := float64(s.judged)
	for _, t := range s.tasks {
		if t.version == "" || s.isResting(t) {
			continue
		}
		total++
		if progress := s.judging.of(t.version); progress != nil {
			done += progress.Share
		}
	}
	if s.options.Judging != nil && total > s.judged {
		s.options.Judging(done/float64(total), fmt.Sprintf("%s of %s judged", text.Count(s.judged), text.Plural(total, "bot")))
	}
}
