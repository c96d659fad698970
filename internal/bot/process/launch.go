package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/dicearena/dicearena/internal/bot/sandbox"
	"github.com/dicearena/dicearena/internal/ui/text"
)

// A protocol is one way to talk to a bot's process.
type protocol interface {
	// exchange asks for the views from first to before end, and gives the view
	// after the last that was answered. Being careful, which is for one view,
	// it also makes sure that the bot has no more to say to it.
	exchange(ctx context.Context, batch *Batch, first, end int, careful bool) (int, error)
	close()
}

// A child is one run of a bot's program.
type child struct {
	spec     *Spec
	family   *sandbox.Process
	output   *output
	protocol protocol
	clock    clock

	launched time.Time
	asked    time.Time // for the first time
	warm     bool      // it has answered
}

func launch(ctx context.Context, spec *Spec) (*child, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c := &child{spec: spec, launched: time.Now()}
	open := c.openPlugin
	if spec.Program.Lines {
		open = c.openLines
	}
	err := open(ctx)
	if err == nil {
		return c, nil
	}
	c.kill()
	var failure *incident
	var unrunnable *sandbox.ExecError
	switch {
	case errors.As(err, &failure):
		return nil, &Disqualified{spec, Start, withOutput(failure.what, lastLines(c.output.String()))}
	case errors.As(err, &unrunnable):
		return nil, &Disqualified{spec, Start, "it cannot be executed: " + unrunnable.Err.Error()}
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	return nil, fmt.Errorf("starting %s: %w", spec.Name, err)
}

// start runs the program. What it prints goes to c.output, unless s has a Stdout.
func (c *child) start(s sandbox.Spec, handshake chan<- string) error {
	program, limits := c.spec.Program, c.spec.Limits
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	defer w.Close()
	c.output = drain(r, program.Dir, handshake)
	if s.Stderr = w; s.Stdout == nil {
		s.Stdout = w
	}
	s.Path, s.Args, s.Dir, s.Env = program.Path, slices.Concat(program.Args, program.Options), program.Dir, append(s.Env, program.Env...)
	s.Read, s.Memory, s.Mode = slices.Concat(program.Read, limits.AllowRead), limits.Memory, limits.Sandbox
	if c.family, err = sandbox.Start(s); err != nil {
		return err
	}
	c.clock = newClock(c.family, limits)
	return nil
}

func (c *child) kill() {
	if c.family != nil {
		c.family.Kill()
	}
	if c.protocol != nil {
		c.protocol.close()
	}
	if c.output != nil {
		c.output.close()
	}
}

func (c *child) ask(ctx context.Context, batch *Batch, first, end int, careful bool) (int, error) {
	limit := c.spec.Limits.MoveTime
	if !c.warm {
		c.asked = time.Now()
		limit = c.spec.firstAnswerTime(c.asked.Sub(c.launched))
	}
	c.clock.reset(limit, end-first > 1)
	return c.protocol.exchange(ctx, batch, first, end, careful)
}

// answered restarts the clock for the next of the batch's decisions.
func (c *child) answered() {
	if !c.warm {
		c.warm = true
		c.spec.started.Store(true)
		took := time.Since(c.asked)
		if known := c.spec.warmUp.Load(); known == nil || *known < took {
			c.spec.warmUp.Store(&took)
		}
	}
	c.clock.reset(c.spec.Limits.MoveTime, c.clock.batched)
}

// tick is called every clock.period while an answer is awaited.
func (c *child) tick(ctx context.Context) error {
	if err := ctx.Err(); err != nil || !c.clock.expired() {
		return err
	}
	what := fmt.Sprintf("no answer within %s (--move-time)", text.Rounded(c.spec.Limits.MoveTime, 4))
	if !c.warm {
		c.spec.warmUp.CompareAndSwap(nil, new(time.Duration))
		if c.spec.Program.Lines && !c.spec.started.Load() {
			what = fmt.Sprintf("no first answer within %s (--start-time); read one line at a time, "+
				"and flush standard output after each answer", text.Rounded(c.clock.limit, 4))
		}
	}
	return &incident{reason: Timeout, what: what}
}

var (
	outOfMemory = regexp.MustCompile(`(?i)out of memory|cannot allocate memory|MemoryError|bad_alloc|allocation (of \d+ bytes )?failed`)
	goFatal     = regexp.MustCompile(`(?m)^(panic|fatal error): .*`)
)

// died describes a process that has stopped listening.
func (c *child) died() *incident {
	what := "it closed its connection to the arena"
	select {
	case <-c.family.Done():
		what = "it ended with " + c.family.Exit()
	case <-time.After(250 * time.Millisecond):
		c.family.Kill()
	}
	c.output.close()
	printed := c.output.String()
	if c.family.OutOfMemory() || outOfMemory.MatchString(printed) {
		limit := humanize.IBytes(uint64(c.spec.Limits.Memory))
		return &incident{reason: Memory, what: fmt.Sprintf("it needed more than %s of memory (--memory)", limit)}
	}
	if fatal := goFatal.FindString(printed); fatal != "" {
		what += fmt.Sprintf(" after %.220s", fatal)
	}
	return &incident{reason: Crash, what: what}
}

// panicked records a view at which the bot caught its own failure.
func (c *child) panicked(batch *Batch, view int, reason, what string) {
	if len(batch.Faults) == 0 {
		c.output.catchUp()
		batch.fail(Fault{view, reason, what, c.output.lastLines()})
		return
	}
	batch.fail(Fault{view, reason, what, batch.Faults[0].Output})
}
