package process

import (
	"runtime"
	"time"
)

// flushDelay is how long the SDK may hold answers back within a batch: its
// flush timer, and the Go scheduler's time slices before that timer can fire.
const flushDelay = 30 * time.Millisecond

// timeSlice is about how long a ready process waits for each one ahead of it.
// The system reports a wait only when it ends.
const timeSlice = 6 * time.Millisecond

type usage interface {
	Usage() (cpu, waiting time.Duration, ok bool)
}

// A clock times one decision, leaving out time in which the bot could not run.
type clock struct {
	process usage
	period  time.Duration // between calls of expired
	crowd   time.Duration // bots for each core, at least 1

	limit   time.Duration
	batched bool
	last    time.Time
	elapsed time.Duration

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

func (c *clock) reset(limit time.Duration, batched bool) {
	c.limit, c.batched, c.last, c.elapsed, c.watching = limit, batched, time.Now(), 0, false
}

func (c *clock) expired() bool {
	now := time.Now()
	// A longer gap means that the arena itself was suspended or starved.
	c.elapsed += min(now.Sub(c.last), 2*c.period+timeSlice)
	c.last = now
	limit := c.limit + (c.crowd-1)*timeSlice
	if c.batched {
		limit += flushDelay
	}
	if c.watching && c.elapsed < limit || c.elapsed < c.limit/10 {
		return false
	}
	cpu, waiting, ok := c.process.Usage()
	if !ok {
		return c.elapsed >= limit*c.crowd
	}
	if !c.watching {
		c.watching, c.before, c.cpu, c.waiting = true, c.elapsed, cpu, waiting
		return false
	}
	// Many threads can wait for longer than the time that has passed, so a bot
	// is charged at least what it has computed.
	watched := c.elapsed - c.before
	return c.before+min(watched, max(cpu-c.cpu, watched-(waiting-c.waiting))) >= limit
}
