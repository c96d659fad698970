package process

import (
	"runtime"
	"time"
)

// grace is what a decision may take beyond the move time. It covers the view's way to the bot
// and the answer's way back.
const grace = 10 * time.Millisecond

// timeSlice is about how long a ready process waits for each one ahead of it.
// The system reports a wait only when it ends.
const timeSlice = 6 * time.Millisecond

// aloneTime is the time for a view that is asked alone.
func (s *Spec) aloneTime() time.Duration { return s.moveTime() + grace }

// silenceTime is the longest that a bot may be silent in the middle of a batch. It is less
// than aloneTime by more than the arena can be late in reading, so no batch hides a
// decision that would be late alone.
func (s *Spec) silenceTime() time.Duration { return s.moveTime() - s.moveTime()/10 + grace/2 }

type usage interface {
	Usage() (cpu, waiting time.Duration, ok bool)
}

// A clock times a wait for a bot, leaving out time in which the bot could not run.
type clock struct {
	process usage
	period  time.Duration // the most between two looks
	crowd   time.Duration // bots for each core, at least 1

	limit     time.Duration
	last, due time.Time // the latest look, and the next
	elapsed   time.Duration
	excused   time.Duration // of elapsed

	// Asking for the usage is slow, so it begins once a decision looks slow.
	watching             bool
	before, cpu, waiting time.Duration
}

func newClock(process usage, limits Limits) clock {
	cores := runtime.NumCPU()
	return clock{
		process: process,
		period:  min(max(limits.MoveTime/10, time.Millisecond), 50*time.Millisecond),
		crowd:   time.Duration(max(1, (limits.Workers+cores-1)/cores)),
	}
}

func (c *clock) reset(limit time.Duration) {
	c.limit = limit
	c.last = time.Now()
	c.elapsed = 0
	c.excused = 0
	c.watching = false
	c.due = c.last.Add(min(c.period, limit))
}

// restart gives the next decision the same limit.
func (c *clock) restart() { c.reset(c.limit) }

// expired reports whether a bot that had not answered by now is late. The last look is due at
// the very limit, so an answer is never judged by when the arena got round to reading it.
func (c *clock) expired(now time.Time) bool {
	if now.Before(c.due) {
		return false
	}
	// A longer gap means that the arena itself was suspended or starved.
	c.elapsed += min(now.Sub(c.last), 2*c.period+timeSlice)
	limit := c.limit + (c.crowd-1)*timeSlice
	if !c.watching && c.elapsed >= limit/10 || c.elapsed-c.excused >= limit {
		c.excused = c.couldNotRun()
	}
	left := limit - (c.elapsed - c.excused)
	c.last = now
	c.due = now.Add(min(c.period, max(left, time.Millisecond)))
	return left <= 0
}

// couldNotRun estimates the part of the elapsed time in which the bot waited for a core.
func (c *clock) couldNotRun() time.Duration {
	cpu, waiting, ok := c.process.Usage()
	if !ok {
		return c.elapsed - c.elapsed/c.crowd
	}
	if !c.watching {
		c.watching = true
		c.before = c.elapsed
		c.cpu = cpu
		c.waiting = waiting
		return 0
	}
	// Many threads can wait for longer than the time that has passed, so a bot
	// is charged at least what it has computed.
	watched := c.elapsed - c.before
	waited := max(0, min(waiting-c.waiting, watched-(cpu-c.cpu)))
	// The time before the watching began is taken to have been like the rest.
	return time.Duration(float64(c.elapsed) * float64(waited) / float64(watched))
}
