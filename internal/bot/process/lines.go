package process

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/dicearena/dicearena/internal/bot/sandbox"
)

const maxAnswerLine = 4 << 10

// A script that is offered packed batches asks for them with a line of its own, before it
// reads. It then skips its input up to a line that starts likewise and has the Tables.
const (
	packedOffer   = "DICEARENA_PACKED=1"
	packedRequest = `{"packed":1}`
)

// lines speaks the line protocol.
type lines struct {
	child *child
	// input is the script's end of its standard input, until its first line has come.
	input *os.File

	questions []byte
	partial   []byte // a line that has not ended
	pace      pace
	began     time.Time // the latest exchange
	markers
}

func (c *child) openLines(context.Context) error {
	theirIn, stdin, err := quietPipe()
	if err != nil {
		return err
	}
	stdout, theirOut, err := quietPipe()
	if err != nil {
		theirIn.Close()
		stdin.Close()
		return err
	}
	defer theirOut.Close()
	c.pipes = newPipes(stdin, stdout, c.spec.Limits.Workers)
	c.protocol = &lines{child: c, input: theirIn}
	// Told the rules at once, a script can prepare its tables before its first view.
	env := []string{packedOffer, "DICEARENA_RULES=" + c.spec.Rules.String()}
	_, err = c.start(sandbox.Spec{Stdin: theirIn, Stdout: theirOut, Env: env}, nil)
	c.closers = append(c.closers, theirIn)
	return err
}

func (l *lines) begin(ctx context.Context, views *Batch) error {
	c := l.child
	question := appendQuestions(nil, views, 0, 1)
	wantsPacked, err := l.awaitFirstLine(ctx, question)
	if err != nil {
		return err
	}
	if wantsPacked {
		opening, _ := json.Marshal(struct { // it has only numbers and text
			Packed int `json:"packed"`
			Tables
		}{1, TablesOf(c.spec.Rules)})
		c.protocol = &packed{child: c, opening: append(opening, '\n')}
		return c.protocol.begin(ctx, views)
	}
	_, err = l.split(nil, 0, 1, func(_ int, line []byte) error {
		l.known = append(l.known, marker{question: question, answer: string(trimAnswer(line))})
		return takeAnswer(views, 0, line)
	})
	if err != nil {
		return err
	}
	c.warm = true
	return l.chooseMarkers(ctx, views)
}

// awaitFirstLine sends the first question, and reports whether the script asks for packed
// batches. If not, its first line is in l.partial.
//
// What a script prints before it asks is not meant for an answer. So a line that is none is
// judged only once the script has read the question.
func (l *lines) awaitFirstLine(ctx context.Context, question []byte) (wantsPacked bool, err error) {
	defer l.input.Close()
	err = l.child.talk(ctx, question, func(data []byte) (bool, error) {
		if wantsPacked {
			return true, nil
		}
		l.partial = append(l.partial, data...)
		line, _, whole := bytes.Cut(l.partial, []byte("\n"))
		done := whole && isAnswer(line) || len(l.partial) > outputKept
		if !done && (whole || len(line) > maxAnswerLine) && !unread(l.input) {
			data, _ = l.child.pipes.receive(2 * time.Millisecond) // the rest of what it wrote before reading
			l.partial = append(l.partial, data...)
			done = true
		}
		before, _, found := bytes.Cut(l.partial, []byte(packedRequest+"\n"))
		wantsPacked = found
		if found {
			l.child.output.add(before)
			l.partial = nil
		}
		return done || found, nil
	})
	if err == nil {
		l.child.spec.started.Store(true)
	} else {
		l.child.output.add(l.partial)
	}
	return wantsPacked, err
}

func (l *lines) exchange(ctx context.Context, batch *Batch, first, end int) (int, error) {
	if err := l.expectSilence(0); err != nil {
		return first, err
	}
	l.began = time.Now()
	l.questions = appendQuestions(l.questions[:0], batch, first, end)
	return l.converse(ctx, l.questions, first, end, func(view int, line []byte) error {
		err := takeAnswer(batch, view, line)
		if len(l.known) == 1 && err == nil && batch.Holds[view] != Failed && string(trimAnswer(line)) != l.known[0].answer {
			l.known = append(l.known, marker{question: appendQuestions(nil, batch, view, view+1), answer: string(trimAnswer(line))})
		}
		return err
	})
}

// takeAnswer records a line as a view's answer.
func takeAnswer(batch *Batch, view int, line []byte) error {
	hold, fault, err := readAnswer(line, batch.View(view))
	batch.Holds[view] = hold
	fault.View = view
	if fault.Reason != "" {
		batch.fail(fault)
	}
	return err
}

// converse sends the questions for the views from first to before end, and passes on a line for each.
func (l *lines) converse(ctx context.Context, questions []byte, first, end int, answer func(view int, line []byte) error) (next int, _ error) {
	c := l.child
	next = first
	l.pace.begin()
	err := c.talk(ctx, questions, func(data []byte) (done bool, err error) {
		if len(data) == 0 {
			return next == end, nil
		}
		before := next
		next, err = l.split(data, next, end, answer)
		if err != nil {
			return false, err
		}
		if next > before && next < end {
			c.clock.restart()
		}
		c.pipes.rest(min(l.pace.pause(time.Now(), next-first, end-next), c.clock.period))
		return next == end, nil
	})
	return next, err
}

// split passes on the whole lines that some output ends, and gives the next view to be answered.
func (l *lines) split(data []byte, first, end int, answer func(view int, line []byte) error) (int, error) {
	l.partial = append(l.partial, data...)
	for view := first; ; view++ {
		line, rest, whole := bytes.Cut(l.partial, []byte("\n"))
		if len(line) > maxAnswerLine {
			return view, l.strayed(&incident{reason: Illegal, what: fmt.Sprintf("it wrote a line of more than 4 KiB, starting %.60q", line)})
		}
		if !whole {
			return view, nil
		}
		if view == end {
			return view, l.strayed(surplus(line))
		}
		if err := answer(view, line); err != nil {
			return view, l.strayed(err)
		}
		l.partial = rest
	}
}

// expectSilence fails if the bot writes within some time, while it has nothing to answer.
func (l *lines) expectSilence(wait time.Duration) error {
	data, _ := l.child.pipes.receive(wait) // a bot that has ended is noticed when it is next asked
	l.partial = append(l.partial, data...)
	if len(l.partial) == 0 {
		return nil
	}
	line, _, _ := bytes.Cut(l.partial, []byte("\n"))
	return l.strayed(surplus(line))
}

// strayed notes that the bot is one that writes stray lines.
func (l *lines) strayed(err error) error {
	l.child.spec.strays.Store(true)
	return err
}

const wherePrintsGo = "standard output is for answers alone, so print anything else to standard error"

func stray(line []byte) error {
	return &incident{reason: Illegal, what: fmt.Sprintf("it wrote %.200q, which is not a list of faces to keep such as [5,5], or [] to roll all five; %s", line, wherePrintsGo)}
}

// surplus describes a line after the last answer. One that looks like an answer may be that
// to any view, so it is not quoted.
func surplus(line []byte) error {
	if !isAnswer(line) {
		return stray(line)
	}
	return &incident{reason: Illegal, what: "it wrote more lines than it was asked for; " + wherePrintsGo}
}
