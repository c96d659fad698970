package contest

import (
	"cmp"
	"slices"
	"time"
)

const (
	// A job that has had its turn shares the machine: it no longer keeps the next from starting.
	// Somebody waits for a server's work, and a command is judged by its end.
	servedTurn, commandTurn = 3 * time.Second, 30 * time.Second
	// beyondWorkers bounds the jobs that share it so, for each kind.
	beyondWorkers = 16
	// mostAlike bounds those of a kind that is best done one at a time. It is two, since one may hang.
	mostAlike = 2
	// A tournament with matches is paused for another after turnsOfPlay. It
	// waits for quicker work for no longer than turnsOfPatience.
	turnsOfPlay, turnsOfPatience = 10, 3
)

// Turns decide which tasks start, so that a slow bot delays only itself, and no link keeps the others waiting.
type turns struct {
	scheduler *scheduler
	length    time.Duration

	lastOf      map[entrantID]time.Time // when each entrant's last job began
	lastResumed map[string]time.Time    // likewise for each tournament, by key
	lastPlayed  time.Time               // when the last tournament with matches ended
}

func newTurns(s *scheduler) turns {
	u := turns{scheduler: s, length: commandTurn, lastOf: map[entrantID]time.Time{}, lastResumed: map[string]time.Time{}}
	if s.goal == serving {
		u.length = servedTurn
	} else if end := s.after(0.125); !end.IsZero() {
		u.length = min(u.length, end.Sub(s.began))
	}
	return u
}

// share starts those of some tasks that have room, and pauses the tournaments that are in the way of the others.
func (u *turns) share(ready []*task, start func(*task)) {
	slices.SortStableFunc(ready, u.compare)
	var queued []*task
	for _, t := range ready {
		isBegun := slices.ContainsFunc(u.scheduler.jobs, func(j *job) bool { return j.key == t.key })
		switch {
		case isBegun:
		case u.hasRoom(t, queued):
			u.began(t)
			start(t)
		case t.kind == trying && u.isTrying(t.owner): // it waits for its own link alone
		default:
			queued = append(queued, t)
		}
	}
	for _, j := range u.scheduler.jobs {
		if u.isInTheWay(j, queued) {
			j.stop()
		}
	}
}

// compare puts urgent kinds first, and within one those who have waited longest for a turn.
func (u *turns) compare(a, b *task) int {
	return cmp.Or(cmp.Compare(a.kind, b.kind), u.lastTurn(a).Compare(u.lastTurn(b)))
}

func (u *turns) lastTurn(t *task) time.Time {
	if t.stored == nil {
		return u.lastOf[t.owner]
	}
	return cmp.Or(u.lastResumed[t.key], t.stored.Started)
}

func (u *turns) began(t *task) {
	if t.stored != nil {
		u.lastResumed[t.key] = time.Now()
	} else if t.owner != nobody {
		u.lastOf[t.owner] = time.Now()
	}
}

func (u *turns) ended(j *job) {
	if j.kind == playing {
		u.lastPlayed = time.Now()
	}
	if !j.cancelled {
		delete(u.lastResumed, j.key)
	}
}

func (u *turns) hasTurn(j *job) bool { return time.Since(j.began) < u.length }

// count gives how many jobs there are of some kinds, and how many of them have their turn.
func (u *turns) count(kinds ...kind) (jobs, inTurn int) {
	for _, j := range u.scheduler.jobs {
		if !slices.Contains(kinds, j.kind) {
			continue
		}
		jobs++
		if u.hasTurn(j) {
			inTurn++
		}
	}
	return jobs, inTurn
}

// isBusy reports whether work of some kinds has its turn, or is queued. The queue is in order of urgency.
func (u *turns) isBusy(queued []*task, kinds ...kind) bool {
	_, inTurn := u.count(kinds...)
	return inTurn > 0 || len(queued) > 0 && slices.Contains(kinds, queued[0].kind)
}

// hasRoom reports whether a task may start, with some more urgent ones left in the queue.
func (u *turns) hasRoom(t *task, queued []*task) bool {
	s := u.scheduler
	workers := s.host.Limits.Workers
	jobs, inTurn := u.count(t.kind)
	if jobs >= workers+beyondWorkers {
		return false
	}
	// A command leaves its tournaments until the judging is over, so that there are few of them.
	awaitsJudging := s.goal != serving && !s.isPast(0.5) && u.isBusy(queued, judging)
	switch t.kind {
	case judging:
		return inTurn < workers
	case computing:
		return jobs < mostAlike && inTurn == 0 && !awaitsJudging
	case trying:
		_, quick := u.count(judging, computing, trying)
		return quick < workers && !u.isTrying(t.owner)
	case playing:
		return !awaitsJudging && !u.yieldsToQuickWork(queued) && !slices.ContainsFunc(s.jobs, u.holdsMachine)
	case closing:
		others, _ := u.count(judging, computing, playing, closing)
		return others == 0 && len(queued) == 0
	default:
		return jobs < mostAlike && inTurn == 0 && !u.isBusy(queued, judging, computing, trying)
	}
}

func (u *turns) isTrying(owner entrantID) bool {
	return slices.ContainsFunc(u.scheduler.jobs, func(j *job) bool { return j.kind == trying && j.owner == owner })
}

func (u *turns) yieldsToQuickWork(queued []*task) bool {
	return u.isBusy(queued, judging, computing, trying) && time.Since(u.lastPlayed) < turnsOfPatience*u.length
}

// holdsMachine reports whether a job is a tournament that uses every worker. One that has
// played nothing by the end of its turn waits for a bot, and is left to that.
func (u *turns) holdsMachine(j *job) bool {
	if j.kind != playing || u.scheduler.remote {
		return false
	}
	return u.hasTurn(j) || u.scheduler.matchesAt(j.task) > j.matches
}

// isInTheWay reports whether a tournament is to be paused. What it has played is kept.
func (u *turns) isInTheWay(j *job, queued []*task) bool {
	if u.hasTurn(j) || !u.holdsMachine(j) {
		return false
	}
	longEnough := time.Since(j.began) > turnsOfPlay*u.length
	goesFirst := func(t *task) bool { return t.kind == playing && (t.stored == nil || longEnough) }
	return u.isBusy(queued, judging, computing, trying) || slices.ContainsFunc(queued, goesFirst)
}
