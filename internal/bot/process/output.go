package process

import (
	"bytes"
	"io"
	"math"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"
)

const (
	outputKept   = 64 << 10
	outputQuoted = 1500
)

// noEnd is a place in the output beyond all that will ever be printed.
const noEnd = math.MaxInt64

// An output drains what a process prints, and keeps the end of it. A place in it is the number
// of bytes before.
type output struct {
	pipe *os.File
	done chan struct{}

	mu sync.Mutex
	// dirs are where the bot's files are. A traceback names them, and the author does not know them.
	dirs      []string
	buffer    []byte
	text      []byte // up to twice outputKept, so that old text is seldom moved
	dropped   int64  // before text
	handshake chan<- string
	log       io.Writer
	logged    int64 // the place up to which the log has the text
}

// handshakeLine may follow a print that lacks its newline.
var handshakeLine = regexp.MustCompile(`1\|\d+\|(unix|tcp)\|[^|\n]+\|\w+\|[^\n]*\n`)

// drain reads a pipe to its end. Given a channel with room for it, it takes go-plugin's
// handshake line out of the text and sends it there.
func drain(pipe *os.File, handshake chan<- string, log io.Writer) *output {
	o := &output{pipe: pipe, done: make(chan struct{}), buffer: make([]byte, 1<<10), handshake: handshake, log: log}
	go func() {
		defer close(o.done)
		o.readAll()
	}()
	return o
}

func (o *output) hideDirs(dirs ...string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.dirs = dirs
}

func (o *output) add(data []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.addLocked(data)
}

func (o *output) addLocked(data []byte) {
	if old := len(o.text) - outputKept; old > 0 && old+len(data) > outputKept {
		o.text = append(o.text[:0], o.text[old:]...)
		o.dropped += int64(old)
	}
	from := max(0, len(o.text)-512)
	o.text = append(o.text, data...)
	defer o.writeLog(false)
	if o.handshake == nil || !bytes.Contains(o.text[from:], []byte("1|")) {
		return
	}
	if at := handshakeLine.FindIndex(o.text[from:]); at != nil {
		o.handshake <- string(o.text[from+at[0] : from+at[1]])
		o.text = append(o.text[:from+at[0]], o.text[from+at[1]:]...)
		o.handshake = nil
	}
}

// writeLog passes on the lines that have ended, so that those of a bot's processes do not mix.
func (o *output) writeLog(all bool) {
	if o.log == nil {
		return
	}
	text := o.text[o.index(o.logged):]
	if !all && len(text) < outputKept/2 {
		text = text[:bytes.LastIndexByte(text, '\n')+1]
	}
	o.logged += int64(len(text))
	if len(text) > 0 {
		_, _ = io.WriteString(o.log, o.withoutDirs(text)) // a log that fails says so itself
	}
}

// length is the place up to which the pipe has been read.
func (o *output) length() int64 {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.dropped + int64(len(o.text))
}

// catchUp gives the place up to which the process has printed.
func (o *output) catchUp() int64 {
	o.readWaiting()
	return o.length()
}

// close follows the end of the process. An unconfined child may hold the pipe open.
func (o *output) close() {
	select {
	case <-o.done:
	case <-time.After(200 * time.Millisecond):
		o.readWaiting() // on a busy machine the reader may not have had its turn
	}
	o.pipe.Close()
	o.mu.Lock()
	defer o.mu.Unlock()
	o.writeLog(true)
}

// between gives the text from one place to another, or as much of its end as is kept.
func (o *output) between(from, to int64) string {
	o.mu.Lock()
	defer o.mu.Unlock()
	end := o.index(to)
	start := max(o.index(from), end-outputKept)
	return o.withoutDirs(o.text[min(start, end):end])
}

// index gives the nearest position in o.text to a place in the output.
func (o *output) index(place int64) int {
	return int(min(max(place-o.dropped, 0), int64(len(o.text))))
}

func (o *output) withoutDirs(printed []byte) string {
	text := string(printed)
	for _, dir := range o.dirs {
		if dir != "" {
			dir += string(os.PathSeparator)
			text = strings.ReplaceAll(strings.ReplaceAll(text, dir+"./", ""), dir, "")
		}
	}
	return text
}

// LastLines shortens output for a message. Of a Go traceback it keeps the start,
// which names the cause, with what was printed just before.
func LastLines(text string) string {
	if at := goFatal.FindStringIndex(text); at != nil {
		text = text[:min(len(text), at[0]+outputQuoted/2)]
	}
	if len(text) > outputQuoted {
		text = text[len(text)-outputQuoted:]
		if _, whole, ok := strings.Cut(text, "\n"); ok && whole != "" {
			text = whole
		}
	}
	return strings.TrimRight(strings.ToValidUTF8(text, "\uFFFD"), "\r\n")
}
