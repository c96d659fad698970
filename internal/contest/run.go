package contest

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dicearena/dicearena/results"
)

// A goal says when a scheduler has done enough.
type goal int

const (
	serving  goal = iota // never
	complete             // every entry is judged, and the ladder has all its tables
	ranked               // every entry is judged, and all but the slow have a rank
	closed               // the final is over
)

// Run judges the entries that have no verdict, plays what the ladder lacks, and gives the number
// of matches. What a time limit cuts short is taken up by the next run.
func (c *Contest) Run(ctx context.Context, o Options) (played int64, err error) {
	s, err := c.newScheduler(ctx, o, complete)
	if err != nil {
		return 0, err
	}
	defer s.close()
	if s.reading.Closed {
		s.host.Notice(fmt.Sprintf("the contest %s is closed, so its ladder plays no more", c.Name))
	}
	return s.runToEnd(ctx)
}

// Serve does what [Contest.Run] does as entries come, from any process, and judges
// this process's trials, until the context ends.
func (c *Contest) Serve(ctx context.Context, o Options) error {
	s, err := c.newScheduler(ctx, o, serving)
	if err != nil {
		return err
	}
	defer s.close()
	for {
		err := s.step(ctx)
		switch {
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, results.ErrNotFound):
			return err
		case err != nil:
			s.host.Notice("warning: " + err.Error())
			s.wait(ctx, restTime)
		default:
			s.wait(ctx, lookEvery)
		}
	}
}

// runToEnd works until the goal is reached, the time is over or a task fails. It gives the number of matches.
func (s *scheduler) runToEnd(ctx context.Context) (played int64, err error) {
	for {
		if err := s.step(ctx); err != nil {
			return 0, err
		}
		if len(s.jobs) == 0 {
			break
		}
		s.showJudging()
		s.wait(ctx, lookEvery)
		if ctx.Err() != nil {
			return 0, ctx.Err()
		}
		if s.failure != nil {
			return 0, s.failure
		}
	}
	if s.goal == closed && !s.reading.Closed {
		return 0, errReopened
	}
	s.noteWhatIsLeft()
	return s.played.Load(), nil
}

// after gives when a share of a command's time is over, or the zero time if it has no limit.
// Only those that play have one: a report waits for every mark.
func (s *scheduler) after(share float64) time.Time {
	if s.maxTime == 0 || s.goal == serving || s.goal == ranked {
		return time.Time{}
	}
	return s.began.Add(time.Duration(share * float64(s.maxTime)))
}

// isPast reports whether a share of the command's time is over.
func (s *scheduler) isPast(share float64) bool {
	end := s.after(share)
	return !end.IsZero() && time.Now().After(end)
}

// isTooLate reports whether a command's time for a kind of work is over. A close leaves half of it for the final.
func (s *scheduler) isTooLate(k kind) bool {
	switch {
	case k == closing:
		return false // it has a deadline of its own
	case s.reading.Closed:
		return s.isPast(0.5)
	}
	return s.isPast(1)
}

func (s *scheduler) noteWhatIsLeft() {
	if s.reading.finalIsCutShort() {
		s.host.Notice("--max-time cut the final short, so its ranks rest on fewer matches. To top it up:\n" + s.command(s.reading.Contest, "close"))
	}
	for _, t := range s.tasks {
		if s.isTooLate(t.kind) {
			s.host.Notice("--max-time ran out, so some entries wait or lack matches. Give the command again to go on, " +
				"with more time if a mark is to be estimated: that starts afresh")
			return
		}
	}
}
