package process

import (
	"bytes"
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

// An output drains what a process prints, and keeps the end of it.
type output struct {
	pipe *os.File
	done chan struct{}
	// dir is the bot's snapshot. A traceback names it, and the author does not know it.
	dir string

	mu   sync.Mutex
	text []byte // up to twice outputKept, so that old text is seldom moved
}

// handshakeLine may follow a print that lacks its newline.
var handshakeLine = regexp.MustCompile(`1\|\d+\|(unix|tcp)\|[^|\n]+\|\w+\|[^\n]*\n`)

// drain reads a pipe to its end. Given a channel, it takes go-plugin's
// handshake line out of the text and sends it there.
func drain(pipe *os.File, dir string, handshake chan<- string) *output {
	o := &output{pipe: pipe, dir: dir, done: make(chan struct{})}
	go func() {
		defer close(o.done)
		for buffer := make([]byte, 1<<10); ; {
			n, err := pipe.Read(buffer)
			if line := o.add(buffer[:n], handshake != nil); line != "" {
				handshake <- line
				handshake = nil
			}
			if err != nil {
				return
			}
			if n == len(buffer) && n < outputKept {
				buffer = make([]byte, 2*n)
			}
		}
	}()
	return o
}

func (o *output) add(data []byte, wantHandshake bool) (handshake string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.text)+len(data) > 2*outputKept {
		o.text = append(o.text[:0], o.text[len(o.text)-outputKept:]...)
	}
	from := max(0, len(o.text)-512)
	o.text = append(o.text, data...)
	if !wantHandshake || !bytes.Contains(o.text[from:], []byte("1|")) {
		return ""
	}
	if at := handshakeLine.FindIndex(o.text[from:]); at != nil {
		handshake = string(o.text[from+at[0] : from+at[1]])
		o.text = append(o.text[:from+at[0]], o.text[from+at[1]:]...)
	}
	return handshake
}

// catchUp gives the drain a moment to read what is already in the pipe.
func (o *output) catchUp() {
	for i := 0; i < 5 && unread(o.pipe); i++ {
		time.Sleep(time.Millisecond)
	}
}

// close follows the end of the process. An unconfined child may hold the pipe open.
func (o *output) close() {
	select {
	case <-o.done:
	case <-time.After(200 * time.Millisecond):
	}
	o.pipe.Close()
}

func (o *output) String() string { return o.last(outputKept) }

func (o *output) lastLines() string { return lastLines(o.last(2 * outputQuoted)) }

func (o *output) last(n int) string {
	o.mu.Lock()
	defer o.mu.Unlock()
	text := string(o.text[max(0, len(o.text)-n):])
	if o.dir == "" {
		return text
	}
	dir := o.dir + string(os.PathSeparator)
	return strings.ReplaceAll(strings.ReplaceAll(text, dir+"./", ""), dir, "")
}

// lastLines shortens output for a message. Of a Go traceback it keeps the start,
// which names the cause, with what was printed just before.
func lastLines(text string) string {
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
