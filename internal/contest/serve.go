package contest

import (
	"cmp"
	"context"
	"errors"
	"sync"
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
	// restTime follows a failure, before another try.
	restTime = 10 * time.Second
	// Entries that wait because of the machine are probed after probePause. Each time that they
	// pass and yet cannot play, a tournament is stored for nothing, so the pause then doubles.
	probePause, longestProbePause = 5 * time.Second, 15 * time.Minute
	// examinePause comes before another try to examine a version.
	examinePause = time.Minute
)

// Serve plays entries as they come, from any process, and has them coached, until the context ends.
//
// Each new entry gets a tournament of its own, against the bots that have played a table to its end.
// Its tables with other newcomers follow. So a bot that hangs, or is very slow, is in nobody's way.
func (c *Contest) Serve(ctx context.Context, o Options) error {
	session, _, err := c.begin(ctx, o)
	if err != nil {
		return err
	}
	defer session.host.Close()
	s := &scheduler{
		session: session, jobs: jobSet{}, done: make(chan *job),
		since: session.began, pause: probePause,
		lastTurn: map[entrantID]time.Time{}, examined: map[string]time.Time{},
	}
	ctx, stop := context.WithCancel(ctx)
	defer s.running.Wait()
	defer stop()
	for {
		wait := lookEvery
		err := s.startJobs(ctx)
		if errors.Is(err, results.ErrNotFound) {
			return err
		}
		if err != nil && ctx.Err() == nil {
			s.host.Notice("warning: " + err.Error())
			wait = restTime
		}
		select {
		case <-ctx.Done():
			return nil
		case j := <-s.done:
			s.finish(j)
		case <-c.entered:
		case <-time.After(wait):
		}
	}
}

// A scheduler is the state of [Contest.Serve]. Only its own goroutine changes it.
type scheduler struct {
	*session
	jobs    jobSet
	done    chan *job
	running sync.WaitGroup

	// since is when the machine was last seen to have changed. Entries that it has failed to run after that wait.
	since  time.Time
	probed time.Time
	pause  time.Duration // until the next probe

	lastTurn     map[entrantID]time.Time
	examined     map[string]time.Time // when each version, or final's seed, was last taken up
	lastExamined time.Time

	// settled is the stamp of the last reading that left nothing to start, at the time settledAt.
	settled   string
	settledAt time.Time
}

func (s *scheduler) start(ctx context.Context, j *job, work func(context.Context) error) {
	own, cancel := context.WithCancel(ctx)
	j.cancel = cancel
	j.began = time.Now()
	s.jobs[j] = true
	s.running.Go(func() {
		defer cancel()
		before := s.played.Load()
		err := work(own)
		if err != nil && own.Err() == nil {
			s.host.Notice("warning: " + err.Error())
		}
		// Without a rest, a tournament that gets nowhere would be tried again without end.
		gotNowhere := j.kind == playing && s.played.Load() == before
		if err != nil || gotNowhere {
			j.resting.Store(true)
			select {
			case <-own.Done():
			case <-time.After(restTime):
			}
		}
		select {
		case s.done <- j:
		case <-ctx.Done():
		}
	})
}

func (s *scheduler) finish(j *job) {
	delete(s.jobs, j)
	if j.kind == probing {
		s.probed = time.Now()
		if !j.recovered {
			s.pause = probePause
			return
		}
		s.since = s.probed
		s.pause = min(2*s.pause, longestProbePause)
	}
	s.settled = ""
}

func (s *scheduler) startJobs(ctx context.Context) error {
	r, err := s.read(ctx)
	if err != nil {
		return err
	}
	s.startProbe(ctx, r)
	if r.Stamp == s.settled && time.Since(s.settledAt) < restTime {
		return nil
	}
	queued := false
	if r.Closed {
		for j := range s.jobs {
			if j.kind == playing {
				j.cancel()
			}
		}
	} else {
		queued, err = s.startTournaments(ctx, r)
		if err != nil {
			return err
		}
	}
	// Tournaments go first, but a stream of them does not put off everyone's coaching for good.
	ladderBusy := queued || s.jobs.count((*job).hasTurn) > 0
	overdue := time.Since(s.lastExamined) > restTime
	if s.jobs.has(examining) || ladderBusy && !overdue {
		return nil
	}
	if !ladderBusy {
		s.settled = r.Stamp
		s.settledAt = time.Now()
	}
	return s.startExamining(ctx, r)
}

// startProbe finds out, from time to time, whether the entries that wait because of the machine can play.
func (s *scheduler) startProbe(ctx context.Context, r *reading) {
	if s.jobs.has(probing) || time.Since(s.probed) < s.pause {
		return
	}
	j := &job{kind: probing}
	s.start(ctx, j, func(ctx context.Context) error {
		j.recovered = s.anyRecovered(ctx, r)
		if j.recovered && r.Closed {
			return s.playFinalUntil(ctx, r, s.finalEnd())
		}
		return nil
	})
}

// finalEnd gives the deadline of a final that starts now, or the zero time.
func (s *scheduler) finalEnd() time.Time {
	if s.maxTime == 0 {
		return time.Time{}
	}
	return time.Now().Add(s.maxTime)
}

func (s *scheduler) hasRoom() bool {
	atWork := s.jobs.count(func(j *job) bool { return j.kind == playing })
	return atWork < mostAtOnce && s.jobs.count((*job).hasTurn) < s.host.Limits.Workers
}

// startTournaments resumes and starts as many as there is room for, and reports whether more are waiting for room.
func (s *scheduler) startTournaments(ctx context.Context, r *reading) (queued bool, err error) {
	if err := s.withdrawReplaced(ctx, r, s.since); err != nil {
		return false, err
	}
	s.jobs.cancelUnneeded(r.lineup.needed(s.since))
	deadline := time.Now().Add(cmp.Or(s.maxTime, servedTime))
	queued, err = s.resumeTournaments(ctx, r, deadline)
	if queued || err != nil {
		return queued, err
	}
	missing, err := planner{r}.missingTables(s.since, s.jobs.claimed())
	if err != nil {
		return false, err
	}
	for _, g := range s.inTurn(groupTables(r, missing, s.jobs.busy())) {
		if !s.hasRoom() {
			return true, nil
		}
		s.lastTurn[g.owner] = time.Now()
		s.start(ctx, tournamentJob(r, g.tables), func(ctx context.Context) error {
			return s.play(ctx, r, planner{r}.ladderPlan(g.tables), deadline)
		})
	}
	return false, nil
}

// inTurn puts last the groups of those who have just had a turn, so that no link keeps the others waiting.
func (s *scheduler) inTurn(groups []group) []group {
	var first, last []group
	for _, g := range groups {
		if time.Since(s.lastTurn[g.owner]) < restTime {
			last = append(last, g)
		} else {
			first = append(first, g)
		}
	}
	return append(first, last...)
}

// resumeTournaments takes up the unfinished ones that nobody is playing.
func (s *scheduler) resumeTournaments(ctx context.Context, r *reading, deadline time.Time) (queued bool, err error) {
	running, err := s.store.Tournaments.Running(ctx)
	if err != nil {
		return false, err
	}
	for _, t := range r.unfinished(record.Ladder) {
		j := resumingJob(r, t)
		workersHaveIt := t.Remote && !s.remote && s.store.IsPostgres()
		switch {
		case running[t.ID], workersHaveIt, s.jobs.overlaps(j):
		case len(j.tables) == 0: // all its tables have lost a bot
			if err := s.store.Tournaments.FinishEarly(ctx, t.ID); err != nil {
				return false, err
			}
		case !s.hasRoom():
			return true, nil
		default:
			s.start(ctx, j, func(ctx context.Context) error { return s.resumeLadder(ctx, r, t, deadline) })
		}
	}
	return false, nil
}

// startExamining starts one piece of what nobody's rank waits for.
func (s *scheduler) startExamining(ctx context.Context, r *reading) error {
	best, err := bestOfFinal(r)
	if err != nil {
		return err
	}
	lacksExhibition := r.Revealed && r.exhibition == nil && len(best) > 1
	if lacksExhibition && s.takeUp(r.final.Seed) {
		s.start(ctx, &job{kind: examining}, func(ctx context.Context) error { return s.exhibit(ctx, r, best) })
		return nil
	}
	for _, entry := range unexamined(r, true) {
		if s.takeUp(r.entries.versionOf(entry)) {
			s.start(ctx, &job{kind: examining}, func(ctx context.Context) error { return s.examine(ctx, r, entry, true) })
			return nil
		}
	}
	return nil
}

// takeUp notes that something is examined now, or reports false if that was tried a short while ago.
func (s *scheduler) takeUp(what string) bool {
	if time.Since(s.examined[what]) < examinePause {
		return false
	}
	s.lastExamined = time.Now()
	s.examined[what] = s.lastExamined
	return true
}
