package process

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/limit"
	"github.com/dicearena/dicearena/internal/wire"
)

// A deed is what a fake bot does with a view.
type deed struct {
	think time.Duration
	kind  string // "", for a plain answer, or one of those in fakeProcess.decide
}

// A fake is a bot that runs in the test's own process, so that package synctest drives its time.
type fake struct {
	deed func(v view.View, asked int) deed
	// packed makes it ask for packed batches, and readsAhead makes it write only after the last view that it has.
	packed, readsAhead bool
	// constant makes it keep no dice, whatever the view.
	constant bool
	prepares time.Duration
	// share is the part of a core that it gets, or 0 if it only sleeps.
	share float64
	// suspended is how long the arena stands still in each of its waits.
	suspended time.Duration
	starts    atomic.Int64
}

func (f *fake) spec() *Spec {
	limits := Limits{PerBot: limit.PerBot{MoveTime: moveTime, StartTime: 10 * time.Second, Memory: 1 << 30}, Workers: 1}
	return &Spec{Name: "fake", Program: Program{Lines: true}, Limits: limits, open: f.open}
}

// hold is the fake's plain answer.
func (f *fake) hold(v view.View) (hold uint8, line string) {
	if f.constant || v.Own().Hand%3 == 0 {
		return 0, "[]"
	}
	faces := hand.Faces[v.Own().Hand]
	if v.Own().Hand%3 == 1 {
		return 1, fmt.Sprintf("[%d]", faces[0])
	}
	return hand.Stand, fmt.Sprintf("[%d,%d,%d,%d,%d]", faces[0], faces[1], faces[2], faces[3], faces[4])
}

func (f *fake) open(c *child) {
	f.starts.Add(1)
	c.output = &output{done: make(chan struct{})}
	close(c.output.done)
	p := &fakeProcess{
		fake: f, output: c.output, began: time.Now(),
		in: make(chan []byte, 16), wrote: make(chan struct{}, 1), killed: make(chan struct{}), done: make(chan struct{}),
	}
	c.group = p
	c.pipes = p
	c.protocol = &lines{child: c}
	c.clock = newClock(p, c.spec.Limits)
	go p.run()
}

// A fakeProcess is a processGroup and its pipes.
type fakeProcess struct {
	*fake
	output *output
	began  time.Time
	asked  int
	held   []byte // written, and not yet flushed

	in                  chan []byte
	wrote, killed, done chan struct{}
	kill                sync.Once
	mu                  sync.Mutex
	out                 []byte
}

type exit struct{}

func (p *fakeProcess) run() {
	defer close(p.done)
	defer func() {
		if cause := recover(); cause != (exit{}) {
			panic(cause)
		}
	}()
	p.sleep(p.prepares)
	if p.packed {
		p.write([]byte(packedRequest + "\n"))
		p.read() // the line that is sent before the request is seen
		_, message, _ := bytes.Cut(p.read(), []byte("\n"))
		for ; ; message = p.read() {
			size := int(binary.LittleEndian.Uint32(message[4:]))
			for views := message[wire.HeaderSize:]; len(views) > 0; views = views[size:] {
				p.decide(wire.Packed(views).Unpack(2))
			}
			p.held = append(p.held, wire.End)
			p.flush()
		}
	}
	for {
		for line := range bytes.Lines(p.read()) {
			_, v, err := wire.ParseLine(string(line))
			if err != nil {
				panic(err)
			}
			p.decide(v)
		}
		p.flush()
	}
}

func (p *fakeProcess) decide(v view.View) {
	p.asked++
	d := p.deed(v, p.asked)
	p.output.add(fmt.Appendf(nil, "thinking of %d\n", v.Seed))
	p.sleep(d.think)
	hold, line := p.hold(v)
	say := func(packed []byte, line string) {
		if !p.packed {
			packed = []byte(line + "\n")
		}
		p.held = append(p.held, packed...)
		if !p.readsAhead {
			p.flush()
		}
	}
	switch d.kind {
	case "crash":
		panic(exit{})
	case "panic":
		say(wire.AppendPanic(nil, "oops"), `{"error":"oops"}`)
		return
	case "wrong":
		say([]byte{wire.Illegal, 0, 0}, "[7]")
		return
	case "skip":
		return
	case "print":
		say([]byte{0x55}, "hello")
	case "blurt":
		say([]byte{0}, "[]")
		p.sleep(3 * time.Millisecond)
	}
	say([]byte{hold}, line)
	switch d.kind {
	case "trail":
		p.sleep(30 * time.Millisecond)
		say([]byte{0x55}, "hello")
	case "crash after":
		p.sleep(30 * time.Millisecond)
		panic(exit{})
	}
}

func (p *fakeProcess) sleep(d time.Duration) {
	if p.share > 0 {
		d = time.Duration(float64(d) / p.share)
	}
	select {
	case <-time.After(d):
	case <-p.killed:
		panic(exit{})
	}
}

func (p *fakeProcess) read() []byte {
	select {
	case text := <-p.in:
		return text
	case <-p.killed:
		panic(exit{})
	}
}

func (p *fakeProcess) flush() {
	p.write(p.held)
	p.held = nil
}

func (p *fakeProcess) write(text []byte) {
	p.mu.Lock()
	p.out = append(p.out, text...)
	p.mu.Unlock()
	select {
	case p.wrote <- struct{}{}:
	default:
	}
}

func (p *fakeProcess) take() (data []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	data = p.out
	p.out = nil
	return data
}

func (p *fakeProcess) receive(patience time.Duration) ([]byte, bool) {
	if patience > 0 {
		defer time.Sleep(p.suspended)
	}
	for timeUp := time.After(patience); ; {
		if data := p.take(); len(data) > 0 {
			return data, true
		}
		select {
		case <-p.wrote:
		case <-timeUp:
			return p.take(), true
		case <-p.done:
			data := p.take()
			return data, len(data) > 0
		}
	}
}

func (p *fakeProcess) Usage() (cpu, waiting time.Duration, ok bool) {
	if p.share == 0 {
		return 0, 0, true
	}
	return shares{began: p.began, cpu: p.share, waiting: 1 - p.share}.Usage()
}

func (p *fakeProcess) Kill() {
	p.kill.Do(func() { close(p.killed) })
	<-p.done
}

func (p *fakeProcess) send(text []byte)         { p.in <- bytes.Clone(text) }
func (p *fakeProcess) sent() bool               { return true }
func (p *fakeProcess) rest(pause time.Duration) { time.Sleep(pause) }
func (p *fakeProcess) close()                   {}
func (p *fakeProcess) Threads() []int           { return nil }
func (p *fakeProcess) Done() <-chan struct{}    { return p.done }
func (p *fakeProcess) Exit() string             { return "exit status 3" }
func (p *fakeProcess) MachineFailure() error    { return nil }
func (p *fakeProcess) OutOfMemory() bool        { return false }
