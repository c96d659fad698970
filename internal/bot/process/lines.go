package process

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/dicearena/dicearena/internal/bot/sandbox"
)

const maxAnswerLine = 4 << 10

// lines speaks the line protocol.
type lines struct {
	child *child
	pipes

	questions []byte
	partial   []byte // a line that has not ended
	pace      pace
}

func (c *child) openLines(context.Context) error {
	theirIn, stdin, err := quietPipe()
	if err != nil {
		return err
	}
	defer theirIn.Close()
	widen(stdin)
	stdout, theirOut, err := quietPipe()
	if err != nil {
		stdin.Close()
		return err
	}
	defer theirOut.Close()
	c.protocol = &lines{child: c, pipes: newPipes(stdin, stdout, c.spec.Limits.Workers)}
	return c.start(sandbox.Spec{Stdin: theirIn, Stdout: theirOut}, nil)
}

func (l *lines) exchange(ctx context.Context, batch *Batch, first, end int, careful bool) (int, error) {
	if err := l.expectSilence(0); err != nil {
		return first, err
	}
	defer takeCore(l.child.family.Pid(), l.child.spec.Limits.Workers)()
	if careful {
		return l.askTwice(ctx, batch, first)
	}
	cold := !l.child.warm
	doubted, doubtedText := -1, ""
	answered, err := l.converse(ctx, batch, first, end, func(view int, line []byte) error {
		wrong, err := l.take(batch, view, line)
		if wrong && doubted < 0 {
			doubted, doubtedText = view, string(line)
		}
		return err
	})
	if doubted >= 0 && err != nil {
		return doubted, err
	}
	if doubted >= 0 && end-first > 1 {
		// Faces that are not there may be the answer to another view, shifted
		// by a stray line. If not, the bot will say the same again.
		_, err = l.converse(ctx, batch, doubted, doubted+1, func(_ int, line []byte) error {
			if string(line) != doubtedText {
				return stray([]byte(doubtedText))
			}
			return nil
		})
		if err != nil {
			return doubted, err
		}
	}
	if err == nil && (cold || doubted >= 0) {
		err = l.expectSilence(time.Millisecond)
	}
	return answered, err
}

// take records a line as a view's answer, and says whether it keeps faces that are not there.
func (l *lines) take(batch *Batch, view int, line []byte) (wrong bool, err error) {
	hold, fault, err := readAnswer(line, batch.View(view))
	if batch.Holds[view] = hold; fault.Reason != "" {
		l.child.panicked(batch, view, fault.Reason, fault.What)
	}
	return fault.Reason == Illegal, err
}

// askTwice takes the first answer to a view. The second shows that the bot has
// finished with the first, so that a stray line, however late, is not put down
// to the next view.
func (l *lines) askTwice(ctx context.Context, batch *Batch, view int) (int, error) {
	var answer string
	began, wait := time.Now(), time.Millisecond
	_, err := l.converse(ctx, batch, view, view+1, func(_ int, line []byte) error {
		answer = string(line)
		_, err := l.take(batch, view, line)
		return err
	})
	if err == nil {
		_, err = l.converse(ctx, batch, view, view+1, func(_ int, line []byte) error {
			if string(line) != answer {
				// Either the bot tosses coins, or both lines were for the first asking.
				wait += min(2*time.Since(began), l.child.spec.Limits.MoveTime)
			}
			_, _, err := readAnswer(line, batch.View(view))
			return err
		})
	}
	if err == nil {
		err = l.expectSilence(wait)
	}
	if err != nil {
		return view, err
	}
	return view + 1, nil
}

// converse sends views and passes on a line for each.
func (l *lines) converse(ctx context.Context, batch *Batch, first, end int, answer func(view int, line []byte) error) (int, error) {
	l.questions = appendQuestions(l.questions[:0], batch, first, end)
	l.send(l.questions)
	l.pace.begin()
	period := l.child.clock.period
	for view, tick := first, time.Now().Add(period); view < end || !l.sent(); {
		data, open := l.receive(time.Until(tick))
		if !open {
			return min(view, end-1), l.child.died()
		}
		if len(data) > 0 {
			var err error
			if view, err = l.split(data, view, end, answer); err != nil {
				return view, err
			}
			l.rest(min(l.pace.pause(time.Now(), view-first, end-view), period))
		}
		if now := time.Now(); now.After(tick) && (view < end || !l.sent()) {
			if err := l.child.tick(ctx); err != nil {
				return min(view, end-1), err
			}
			tick = now.Add(period)
		}
	}
	return end, nil
}

// split passes on the whole lines that some output ends, and gives the next view to be answered.
func (l *lines) split(data []byte, first, end int, answer func(view int, line []byte) error) (int, error) {
	l.partial = append(l.partial, data...)
	for view := first; ; view++ {
		line, rest, whole := bytes.Cut(l.partial, []byte("\n"))
		if len(line) > maxAnswerLine {
			l.child.spec.started.Store(true)
			return view, &incident{reason: Illegal, shifted: true, what: fmt.Sprintf("it wrote a line of more than 4 KiB, starting %.60q", line)}
		}
		if !whole {
			return view, nil
		}
		if view == first {
			l.child.answered()
		}
		if view == end {
			return view, surplus(line)
		}
		if err := answer(view, line); err != nil {
			return view, err
		}
		l.partial = rest
	}
}

// expectSilence fails if the bot writes while it has nothing to answer.
func (l *lines) expectSilence(wait time.Duration) error {
	if wait > 0 {
		time.Sleep(wait)
	}
	data, _ := l.receive(0) // a bot that has ended is noticed when it is next asked
	l.partial = append(l.partial, data...)
	if len(l.partial) == 0 {
		return nil
	}
	l.child.spec.started.Store(true)
	line, _, _ := bytes.Cut(l.partial, []byte("\n"))
	return surplus(line)
}

const wherePrintsGo = "standard output is for answers alone, so print anything else to standard error"

func stray(line []byte) error {
	return &incident{reason: Illegal, shifted: true, what: fmt.Sprintf("it wrote %.200q, which is not a list of faces to keep such as [5,5], or [] to roll all five; %s", line, wherePrintsGo)}
}

func surplus(line []byte) error {
	return &incident{reason: Illegal, shifted: true, what: fmt.Sprintf("it wrote more lines than it was asked for, such as %.200q; %s", line, wherePrintsGo)}
}
