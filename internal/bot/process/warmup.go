package process

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/text"
)

const (
	// warmUpTries is how often a bot may fail on views of no match. After that its processes warm
	// up on the view that they are about to be asked.
	warmUpTries = 10
	// viewsPerTry are the first view, and those among which a script's second marker is sought.
	viewsPerTry = 6
)

// warmUp asks a new process a view of no match, so that the time for its preparations goes
// to no real decision. If it fails there, it is ended, and the next gets other views.
func (p *Process) warmUp(ctx context.Context) error {
	s := p.Spec
	number := s.warmUpTry.Load()
	if number >= warmUpTries {
		return nil
	}
	failure, err := p.endAfter(p.child.warmUpOn(ctx, s.throwaways(number)...))
	if failure == nil {
		return err
	}
	next := number + 1
	if failure.reason == Timeout {
		next += 3 // these are slow to find
	}
	switch {
	case s.Started():
	case failure.reason == Timeout:
		return &Disqualified{Spec: s, Reason: Start, Detail: failure.fault().String()}
	case next >= warmUpTries && failure.reason == Crash:
		return &Disqualified{Spec: s, Reason: Start, Detail: "it never answered: " + failure.fault().String()}
	}
	s.warmUpTry.CompareAndSwap(number, next)
	return nil
}

// warmUpOn gets the process's first answer.
func (c *child) warmUpOn(ctx context.Context, views ...view.View) error {
	s := c.spec
	asked := time.Now()
	c.clock.reset(s.firstAnswerTime(asked.Sub(c.launched)))
	err := c.protocol.begin(ctx, c.aside(views...))
	if failure, ok := errors.AsType[*incident](err); ok && failure.reason == Timeout && !c.warm {
		s.hung.Store(true)
		if !s.Started() {
			failure.what = fmt.Sprintf("no first answer within %s (--start-time); read one line at a time, "+
				"and flush standard output after each answer", text.Rounded(s.Limits.StartTime, 4))
		}
	}
	if err != nil {
		return err
	}
	c.warm = true
	s.started.Store(true)
	s.hung.Store(false)
	if took := time.Since(asked); took > s.WarmUp() {
		s.warmUp.Store(int64(took))
	}
	return nil
}

// firstAnswerTime is the time for the first answer of a process of some age.
//
// A bot may spend the start time preparing its first answer. After a process has hung there,
// the next gets a multiple of what the bot has been seen to need, or else each restart of
// a bot that always hangs would cost the whole start time.
func (s *Spec) firstAnswerTime(age time.Duration) time.Duration {
	left := s.Limits.StartTime - age
	if s.hung.Load() {
		allowed := s.aloneTime() + 4*s.WarmUp()
		if s.Lines() {
			allowed += time.Second / 2 // an interpreter's start varies
		}
		left = min(left, allowed)
	}
	return max(left, s.aloneTime())
}

// throwaways gives the views for one try at warming up.
func (s *Spec) throwaways(try int64) (views []view.View) {
	next := ThrowawayViews(s.Rules)
	for range (try + 1) * viewsPerTry {
		views = append(views, *next())
	}
	return views[len(views)-viewsPerTry:]
}

// ThrowawayViews gives a function that steps through matches in which nobody holds a die.
// Their dice are those of no table.
func ThrowawayViews(rules hand.Rules) func() *view.View {
	referee := match.NewReferee(rules)
	dice := match.NewDice("", rules, nil)
	s := referee.Start()
	set := int64(0)
	return func() *view.View {
		if s.Asking() {
			referee.Hold(&s, 0)
		}
		for !s.Asking() {
			if s.Over() {
				s = referee.Start()
				set++
			}
			referee.Begin(&s, dice.Draw(set, s.Round, s.Seat))
		}
		return &s.View
	}
}
