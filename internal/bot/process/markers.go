package process

import (
	"context"
	"errors"
	"time"
)

// markers show that a script's lines are in step with its views.
//
// The line protocol does not say where a bot has finished with a view. A line too many after
// the last of a batch would be put down to the next batch, or to none. So each batch is
// followed by views whose answers are known: the one on which the process warmed up, and one
// that it answers otherwise, so that no shift by a line gives the same two answers.
type markers struct {
	known    []marker
	quickest time.Duration // that one of them has been answered in
	spent    time.Duration // on them all
}

type marker struct {
	question []byte
	answer   string
	prompt   bool // it has once been about as quick as the first
	tardy    int  // how often it was far slower before that
}

// mostTardy is how often a second marker may be slow before it is given up.
const mostTardy = 5

// fewTimings is so little time that it may all be stalls of the machine.
const fewTimings = 200 * time.Millisecond

// chooseMarkers follows the answer to the first of some views of no match. It makes sure that
// this one is answered in time, and seeks the second marker among the others. Failing that,
// exchange takes a view of a match.
func (l *lines) chooseMarkers(ctx context.Context, views *Batch) error {
	limit := l.child.spec.aloneTime()
	for i := 1; ; i++ {
		if err := l.askMarkers(ctx, limit); err != nil {
			return err
		}
		if i == views.Len() || len(l.known) > 1 || l.spent > fewTimings {
			return nil
		}
		l.child.clock.reset(limit)
		if _, err := l.exchange(ctx, views, i, i+1); err != nil {
			return err
		}
	}
}

// checkInStep follows a batch that took some time. A slow bot's short batch is only followed by a
// pause, until the bot has been seen to write a stray line.
func (l *lines) checkInStep(ctx context.Context, took time.Duration, careful bool) error {
	spec := l.child.spec
	slow := l.quickest > max(time.Millisecond, took/16) && l.spent > fewTimings
	if slow && !careful && !spec.strays.Load() {
		return l.expectSilence(l.quickest / 16)
	}
	// The markers have been in time before, so only a bot that hangs after its answer is late for them.
	return l.askMarkers(ctx, 2*spec.aloneTime())
}

func (l *lines) askMarkers(ctx context.Context, limit time.Duration) error {
	c := l.child
	l.questions = l.questions[:0]
	for _, m := range l.known {
		l.questions = append(l.questions, m.question...)
	}
	same := true
	telling := len(l.known) > 1
	began := time.Now()
	c.clock.reset(limit)
	_, err := l.converse(ctx, l.questions, 0, len(l.known), func(i int, line []byte) error {
		if string(trimAnswer(line)) == l.known[i].answer {
			return nil
		}
		same = false
		if !isAnswer(line) {
			return stray(line)
		}
		return nil
	})
	if err != nil {
		return err
	}
	each := l.noteTime(time.Since(began))
	changeable := c.spec.changeable.Load()
	switch {
	case !same && !changeable:
		return l.awaitSurplus(ctx, 50*time.Millisecond+4*each)
	case telling && !changeable:
		return l.expectSilence(0)
	case c.spec.strays.Load():
		return l.expectSilence(time.Millisecond + 2*l.quickest)
	}
	return l.expectSilence(2 * l.quickest)
}

// noteTime takes in how long the markers took, and gives the time for each.
func (m *markers) noteTime(took time.Duration) time.Duration {
	each := took / time.Duration(len(m.known))
	m.spent += took
	if m.quickest == 0 || each < m.quickest {
		m.quickest = each
	}
	last := &m.known[len(m.known)-1]
	prompt := len(m.known) == 1 || each < time.Millisecond+8*m.quickest
	if prompt {
		last.prompt = true
	}
	if !last.prompt {
		last.tardy++
	}
	if last.tardy == mostTardy {
		m.known = m.known[:1] // the next batch may have a quicker second
	}
	return each
}

// awaitSurplus follows markers that got other answers than before. Either those belong to
// earlier views, and the last is still to come, or the bot does not always answer a view alike.
func (l *lines) awaitSurplus(ctx context.Context, wait time.Duration) error {
	c := l.child
	printedTo := c.printedTo
	c.clock.reset(wait)
	err := c.talk(ctx, nil, func(data []byte) (bool, error) {
		_, err := l.split(data, 0, 0, nil)
		return false, err
	})
	if failure, ok := errors.AsType[*incident](err); ok && failure.reason == Timeout {
		c.printedTo = printedTo
		c.spec.changeable.Store(true)
		return l.expectSilence(0)
	}
	return err
}
