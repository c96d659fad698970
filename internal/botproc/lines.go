package botproc

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/dicearena/dicearena/internal/sandbox"
)

const maxAnswerLine = 4 << 10

// lines speaks the line protocol.
type lines struct {
	process       *process
	stdin, stdout *os.File

	questions chan []byte        // to the writer
	written   chan []byte        // the buffer, back from the writer
	received  chan []byte        // from the reader, closed at the end of output
	readOn    chan time.Duration // to the reader after each of those: how long to pause

	partial []byte // a line that has not ended
	pace    pace
}

func (p *process) openLines(context.Context) error {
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
	l := &lines{
		process: p, stdin: stdin, stdout: stdout,
		questions: make(chan []byte, 1), written: make(chan []byte, 1), received: make(chan []byte, 1),
		readOn: make(chan time.Duration, 1),
	}
	l.written <- nil
	p.protocol = l
	go l.write()
	go l.read()
	return p.start(sandbox.Spec{Stdin: theirIn, Stdout: theirOut}, nil)
}

// write and read end with the process, which holds the other ends of their pipes.
func (l *lines) write() {
	defer l.stdin.Close()
	for text := range l.questions {
		_, _ = l.stdin.Write(text) // a bot that has gone is noticed by the reader
		l.written <- text
	}
}

func (l *lines) read() {
	defer l.stdout.Close()
	defer close(l.received)
	for buffer := make([]byte, 32<<10); ; {
		n, err := l.stdout.Read(buffer)
		if err != nil {
			return
		}
		l.received <- buffer[:n]
		pause, open := <-l.readOn
		if !open {
			return
		}
		if pause > 0 {
			nap(pause)
		}
	}
}

func (l *lines) close() {
	close(l.readOn)
	close(l.questions)
}

func (l *lines) exchange(ctx context.Context, batch *Batch, first, end int, careful bool) (int, error) {
	if err := l.expectSilence(0); err != nil {
		return first, err
	}
	defer takeCore(l.process.family.Pid(), l.process.spec.Limits.Workers)()
	if careful {
		return l.askTwice(ctx, batch, first)
	}
	cold := !l.process.warm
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
		l.process.panicked(batch, view, fault.Reason, fault.What)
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
				wait += min(2*time.Since(began), l.process.spec.Limits.MoveTime)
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
	ticker := time.NewTicker(l.process.clock.period)
	defer ticker.Stop()
	written, view := l.written, first
	l.pace.begin()
	for view < end || written != nil {
		select {
		case text := <-written:
			l.questions <- appendQuestions(text[:0], batch, first, end)
			written = nil
		case <-ticker.C:
			if err := l.process.tick(ctx); err != nil {
				return min(view, end-1), err
			}
		case data, open := <-l.received:
			if !open {
				return min(view, end-1), l.process.died()
			}
			before := view
			for l.partial = append(l.partial, data...); ; view++ {
				line, rest, whole := bytes.Cut(l.partial, []byte("\n"))
				if len(line) > maxAnswerLine {
					l.process.spec.started.Store(true)
					return view, &incident{reason: Illegal, shifted: true, what: fmt.Sprintf("it wrote a line of more than 4 KiB, starting %.60q", line)}
				}
				if !whole {
					break
				}
				if view == before {
					l.process.answered()
				}
				if view == end {
					return view, surplus(line)
				}
				if err := answer(view, line); err != nil {
					return view, err
				}
				l.partial = rest
			}
			l.readOn <- min(l.pace.pause(time.Now(), view-first, end-view), l.process.clock.period)
		}
	}
	return end, nil
}

// expectSilence fails if the bot writes while it has nothing to answer.
func (l *lines) expectSilence(wait time.Duration) error {
	if wait > 0 {
		time.Sleep(wait)
	}
	select {
	case data := <-l.received:
		l.partial = append(l.partial, data...) // if that is anything, the process is ended
	default:
	}
	if len(l.partial) == 0 {
		return nil
	}
	l.process.spec.started.Store(true)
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
