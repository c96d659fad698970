package process

import (
	"io"
	"time"
)

const readSize = 32 << 10

// pipes carry a bot's views and answers, for one goroutine: a script's standard input and output, or
// an SDK bot's socket. No method blocks for long, whatever the bot does.
type pipes interface {
	// send begins to write some text, which must be left alone until it is sent.
	send(text []byte)
	sent() bool
	// receive waits up to some time for output, and may give up sooner. The data is valid until
	// the next call of any method but sent.
	receive(patience time.Duration) (data []byte, open bool)
	// rest leaves the output unread for some time.
	rest(pause time.Duration)
	close()
}

// relayedPipes work on every system, with a goroutine for each direction.
type relayedPipes struct {
	questions chan []byte   // to the writer
	written   chan struct{} // from the writer
	writing   bool
	text      []byte             // being written
	holding   bool               // the reader waits for readOn
	received  chan []byte        // from the reader, closed at the end of output
	readOn    chan time.Duration // to the reader after each of those: how long to pause
}

func relay(stdin io.WriteCloser, stdout io.ReadCloser) pipes {
	p := &relayedPipes{
		questions: make(chan []byte, 1), written: make(chan struct{}, 1),
		received: make(chan []byte, 1), readOn: make(chan time.Duration, 1),
	}
	go p.write(stdin)
	go p.read(stdout)
	return p
}

// write and read end with the process, which holds the other ends of their pipes.
func (p *relayedPipes) write(stdin io.WriteCloser) {
	defer stdin.Close()
	for text := range p.questions {
		_, _ = stdin.Write(text) // a bot that has gone is noticed by the reader
		p.written <- struct{}{}
	}
}

func (p *relayedPipes) read(stdout io.ReadCloser) {
	defer stdout.Close()
	defer close(p.received)
	for buffer := make([]byte, readSize); ; {
		n, err := stdout.Read(buffer)
		if err != nil {
			return
		}
		p.received <- buffer[:n]
		pause, open := <-p.readOn
		if !open {
			return
		}
		if pause > 0 {
			nap(pause)
		}
	}
}

func (p *relayedPipes) send(text []byte) {
	// The writer may outlast a process that has failed, and the caller's text with it.
	p.writing = true
	p.text = append(p.text[:0], text...)
	p.questions <- p.text
}

func (p *relayedPipes) sent() bool { return !p.writing }

func (p *relayedPipes) receive(patience time.Duration) ([]byte, bool) {
	p.rest(0)
	// Output that is already there goes before a time that is already up.
	select {
	case data, open := <-p.received:
		p.holding = open
		return data, open
	default:
	}
	select {
	case data, open := <-p.received:
		p.holding = open
		return data, open
	case <-p.written:
		p.writing = false
	case <-time.After(patience):
	}
	return nil, true
}

func (p *relayedPipes) rest(pause time.Duration) {
	if p.holding {
		p.holding = false
		p.readOn <- pause
	}
}

func (p *relayedPipes) close() {
	close(p.readOn)
	close(p.questions)
}
