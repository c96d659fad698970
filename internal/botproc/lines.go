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

	questions chan []byte // to the writer
	written   chan []byte // the buffer, back from the writer
	received  chan []byte // from the reader, closed at the end of output
	closed    chan struct{}

	partial []byte // a line that has not ended
}

func (p *process) openLines(context.Context) error {
	theirIn, stdin, err := quietPipe()
	if err != nil {
		return err
	}
	defer theirIn.Close()
	stdout, theirOut, err := quietPipe()
	if err != nil {
		stdin.Close()
		return err
	}
	defer theirOut.Close()
	l := &lines{
		process: p, stdin: stdin, stdout: stdout,
		questions: make(chan []byte, 1), written: make(chan []byte, 1), received: make(chan []byte), closed: make(chan struct{}),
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
		select {
		case l.received <- bytes.Clone(buffer[:n]):
		case <-l.closed:
			return
		}
	}
}

func (l *lines) close() {
	close(l.closed)
	close(l.questions)
}

func (l *lines) exchange(ctx context.Context, batch *Batch, first, end int, careful bool) (int, error) {
	if err := l.expectSilence(0); err != nil {
		return first, err
	}
	doubted, doubtedText := -1, ""
	answered, err := l.converse(ctx, batch, first, end, func(view int, line []byte) error {
		hold, fault, err := readAnswer(line, batch.View(view))
		if batch.Holds[view] = hold; fault.Reason != "" {
			l.process.panicked(batch, view, fault.Reason, fault.What)
		}
		if fault.Reason == Illegal && doubted < 0 {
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
			return first, err
		}
	}
	if err == nil && (careful || doubted >= 0) {
		err = l.expectSilence(time.Millisecond)
	}
	return answered, err
}

// converse sends views and passes on a line for each.
func (l *lines) converse(ctx context.Context, batch *Batch, first, end int, answer func(view int, line []byte) error) (int, error) {
	ticker := time.NewTicker(l.process.clock.period)
	defer ticker.Stop()
	began, written, view := time.Now(), l.written, first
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
					return first, &incident{reason: Illegal, shifted: true, what: fmt.Sprintf("it wrote a line of more than 4 KiB, starting %.60q", line)}
				}
				if !whole {
					break
				}
				if view == before {
					l.process.answered()
				}
				if view == end {
					return first, surplus(line)
				}
				if err := answer(view, line); err != nil {
					return first, err
				}
				l.partial = rest
			}
			if view > before {
				// Waking for every line would slow the bot, so let answers gather.
				if expected := time.Since(began) / time.Duration(view-first) * time.Duration(end-view); expected > 3*time.Millisecond && view-first > 16 {
					time.Sleep(min(expected/3, 4*time.Millisecond))
				}
			}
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
		l.partial = append(l.partial, data...)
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
	return &incident{reason: Illegal, shifted: true, what: fmt.Sprintf("it wrote %.200q, which is not a list of faces to keep; %s", line, wherePrintsGo)}
}

func surplus(line []byte) error {
	return &incident{reason: Illegal, shifted: true, what: fmt.Sprintf("it wrote more lines than it was asked for, such as %.200q; %s", line, wherePrintsGo)}
}
