package process

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/game/view"
)

// A protocol is one way to talk to a bot's process. The caller of a method sets the clock.
type protocol interface {
	// begin gets the process's first answer, to the first view. It may ask the others too.
	begin(ctx context.Context, views *Batch) error
	// exchange asks for the views from first to before end, and gives the view
	// after the last that was answered.
	exchange(ctx context.Context, batch *Batch, first, end int) (int, error)
}

// A processGroup is a started program with its children, as a [sandbox.Process] is.
type processGroup interface {
	usage
	Threads() []int
	Done() <-chan struct{}
	Kill()
	Exit() string
	OutOfMemory() bool
	MachineFailure() error
}

// A child is one run of a bot's program.
type child struct {
	spec     *Spec
	group    processGroup
	pipes    pipes
	protocol protocol
	output   *output
	clock    clock
	core     *Core       // on which it was last put
	closers  []io.Closer // what else ends with it

	launched time.Time
	warm     bool // it has answered
	used     bool // it has been asked a view of a match

	// The output of the latest views. It has no end until they are answered.
	printedFrom, printedTo int64
	own                    Batch
}

func newChild(spec *Spec) *child { return &child{spec: spec, launched: time.Now(), printedTo: noEnd} }

func (c *child) kill() {
	if c.group != nil {
		c.group.Kill()
	}
	if c.pipes != nil {
		c.pipes.close()
	}
	for _, closer := range c.closers {
		closer.Close()
	}
	if c.output != nil {
		c.output.close()
	}
}

// machineFailure gives the error of this machine that may be behind the child's faults. They then count for nothing.
func (c *child) machineFailure() error {
	if c.group == nil {
		return nil
	}
	if err := c.group.MachineFailure(); err != nil {
		return fmt.Errorf("%s cannot play, through no fault of its own: %w", c.spec.Name, err)
	}
	return nil
}

func (c *child) printed() string { return c.output.between(c.printedFrom, c.printedTo) }

// aside gives a batch of the child's own, which is valid until the next call.
func (c *child) aside(views ...view.View) *Batch {
	c.own.Reset(c.spec.Rules)
	for i := range views {
		c.own.Add(&views[i])
	}
	c.own.Holds = slices.Grow(c.own.Holds[:0], len(views))[:len(views)]
	return &c.own
}

// ask gets the answers to the views from first to before end, or gives the view at which an
// error was noticed. Being careful, it spares no time in making sure that they are in step.
func (c *child) ask(ctx context.Context, core *Core, batch *Batch, first, end int, careful bool) (int, error) {
	if !c.warm {
		if err := c.warmUpOn(ctx, batch.View(first)); err != nil {
			return first, err
		}
	}
	c.used = true
	// A script's batch is worth a core of its own, and a child that is bound to one may be in a worker's way.
	if core == nil && (c.spec.Lines() || c.core != nil) {
		core = TakeCore(c.spec.Limits.Workers)
		defer core.Leave()
	}
	core.bring(c)
	faults := len(batch.Faults)
	if at, err := c.exchange(ctx, batch, first, end); err != nil {
		return at, err
	}
	took := time.Duration(0)
	l, onLines := c.protocol.(*lines)
	if onLines {
		took = time.Since(l.began)
	}
	if end-first > 1 && len(batch.Faults) > faults {
		if at, err := c.askFaultsAgain(ctx, batch, batch.Faults[faults:]); err != nil {
			return at, err
		}
	}
	if onLines {
		return end, l.checkInStep(ctx, took, careful)
	}
	return end, nil
}

// exchange is that of the protocol, on the clock. The fault of a view that is alone gets its output.
func (c *child) exchange(ctx context.Context, batch *Batch, first, end int) (int, error) {
	defer func(known int) {
		for i := known; i < len(batch.Faults); i++ {
			batch.Faults[i].What += c.confinementHint(batch.Faults[i].What)
		}
	}(len(batch.Faults))
	if end-first > 1 {
		c.printedFrom = c.output.length()
		c.printedTo = noEnd
		c.clock.reset(c.spec.silenceTime())
		return c.protocol.exchange(ctx, batch, first, end)
	}
	c.printedFrom = c.output.catchUp()
	c.printedTo = noEnd
	c.clock.reset(c.spec.aloneTime())
	at, err := c.protocol.exchange(ctx, batch, first, end)
	if err != nil {
		return at, err
	}
	c.printedTo = c.output.catchUp()
	if batch.Holds[first] == Failed {
		batch.Faults[len(batch.Faults)-1].Output = LastLines(c.printed())
	}
	return at, nil
}

// askFaultsAgain asks alone the views of a batch at which the bot caught its own failure, since
// nothing else tells their prints from those of their neighbours.
func (c *child) askFaultsAgain(ctx context.Context, batch *Batch, faults []ViewFault) (int, error) {
	// On lines a fault may also be the answer to another view. If not, the bot will say the same again.
	_, onLines := c.protocol.(*lines)
	doubted := onLines && !c.spec.changeable.Load()
	if c.output.catchUp() == c.printedFrom || batch.Terse {
		if !doubted {
			return 0, nil
		}
		faults = faults[:1]
	}
	for i, f := range faults {
		one := c.aside(batch.View(f.View))
		_, err := c.exchange(ctx, one, 0, 1)
		switch {
		case err != nil:
			return f.View, err
		case len(one.Faults) > 0 && one.Faults[0].Reason == f.Reason:
			faults[i].What = one.Faults[0].What
			faults[i].Output = one.Faults[0].Output
		case doubted:
			return f.View, &incident{reason: Illegal, what: f.What, unsure: true}
		}
	}
	return 0, nil
}

// talk sends some text, and passes on whatever the bot has written since, which may be nothing,
// until take has had enough.
func (c *child) talk(ctx context.Context, text []byte, take func(data []byte) (done bool, err error)) error {
	if len(text) > 0 {
		c.pipes.send(text)
	}
	for {
		now := time.Now()
		data, open := c.pipes.receive(c.clock.due.Sub(now))
		if !open {
			return c.died()
		}
		if done, err := take(data); err != nil || done && c.pipes.sent() {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if c.clock.expired(now) {
			return c.late()
		}
	}
}
