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
)

// A protocol is one way to talk to a bot's process.
type protocol interface {
	// exchange asks for the views from first to before end, and gives the view
	// after the last that was answered. Being careful, which is for one view,
	// it also makes sure that the bot has no more to say to it.
	exchange(ctx context.Context, batch *Batch, first, end int, careful bool) (int, error)
	close()
}

// A process is one run of a bot's program.
type process struct {
	spec     *Spec
	family   *sandbox.Process
	output   *output
	protocol protocol
	clock    clock

	launched time.Time
	asked    time.Time // for the first time
	warm     bool      // it has answered
}

func launch(ctx context.Context, spec *Spec) (*process, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	p := &process{spec: spec, launched: time.Now()}
	open := p.openPlugin
	if spec.Program.Lines {
		open = p.openLines
	}
	err := open(ctx)
	if err == nil {
		return p, nil
	}
	p.kill()
	var failure *incident
	var unrunnable *sandbox.ExecError
	switch {
	case errors.As(err, &failure):
		return nil, &Disqualified{spec, Start, withOutput(failure.what, lastLines(p.output.String()))}
	case errors.As(err, &unrunnable):
		return nil, &Disqualified{spec, Start, "it cannot be executed: " + unrunnable.Err.Error()}
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	return nil, fmt.Errorf("starting %s: %w", spec.Name, err)
}

// start runs the program. What it prints goes to p.output, unless s has a Stdout.
func (p *process) start(s sandbox.Spec, handshake chan<- string) error {
	program, limits := p.spec.Program, p.spec.Limits
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	defer w.Close()
	p.output = drain(r, program.Dir, handshake)
	if s.Stderr = w; s.Stdout == nil {
		s.Stdout = w
	}
	s.Path, s.Args, s.Dir, s.Env = program.Path, program.Args, program.Dir, append(s.Env, program.Env...)
	s.Read, s.Memory, s.Mode = slices.Concat(program.Read, limits.AllowRead), limits.Memory, limits.Sandbox
	if p.family, err = sandbox.Start(s); err != nil {
		return err
	}
	p.clock = newClock(p.family, limits)
	return nil
}

func (p *process) kill() {
	if p.family != nil {
		p.family.Kill()
	}
	if p.protocol != nil {
		p.protocol.close()
	}
	if p.output != nil {
		p.output.close()
	}
}

func (p *process) ask(ctx context.Context, batch *Batch, first, end int, careful bool) (int, error) {
	limit := p.spec.Limits.MoveTime
	if !p.warm {
		p.asked = time.Now()
		limit = p.spec.firstAnswerTime(p.asked.Sub(p.launched))
	}
	p.clock.reset(limit, end-first > 1)
	return p.protocol.exchange(ctx, batch, first, end, careful)
}

// answered restarts the clock for the next of the batch's decisions.
func (p *process) answered() {
	if !p.warm {
		p.warm = true
		p.spec.started.Store(true)
		took := time.Since(p.asked)
		if known := p.spec.warmUp.Load(); known == nil || *known < took {
			p.spec.warmUp.Store(&took)
		}
	}
	p.clock.reset(p.spec.Limits.MoveTime, p.clock.batched)
}

// tick is called every clock.period while an answer is awaited.
func (p *process) tick(ctx context.Context) error {
	if err := ctx.Err(); err != nil || !p.clock.expired() {
		return err
	}
	what := fmt.Sprintf("no answer within %s (--move-time)", seconds(p.spec.Limits.MoveTime))
	if !p.warm {
		p.spec.warmUp.CompareAndSwap(nil, new(time.Duration))
		if p.spec.Program.Lines && !p.spec.started.Load() {
			what = fmt.Sprintf("no first answer within %s (--start-time); read one line at a time, "+
				"and flush standard output after each answer", seconds(p.clock.limit))
		}
	}
	return &incident{reason: Timeout, what: what}
}

var (
	outOfMemory = regexp.MustCompile(`(?i)out of memory|cannot allocate memory|MemoryError|bad_alloc|allocation (of \d+ bytes )?failed`)
	goFatal     = regexp.MustCompile(`(?m)^(panic|fatal error): .*`)
)

// died describes a process that has stopped listening.
func (p *process) died() *incident {
	what := "it closed its connection to the arena"
	select {
	case <-p.family.Done():
		what = "it ended with " + p.family.Exit()
	case <-time.After(250 * time.Millisecond):
		p.family.Kill()
	}
	p.output.close()
	printed := p.output.String()
	if p.family.OutOfMemory() || outOfMemory.MatchString(printed) {
		limit := humanize.IBytes(uint64(p.spec.Limits.Memory))
		return &incident{reason: Memory, what: fmt.Sprintf("it needed more than %s of memory (--memory)", limit)}
	}
	if fatal := goFatal.FindString(printed); fatal != "" {
		what += fmt.Sprintf(" after %.220s", fatal)
	}
	return &incident{reason: Crash, what: what}
}

// panicked records a view at which the bot caught its own failure.
func (p *process) panicked(batch *Batch, view int, reason, what string) {
	if len(batch.Faults) == 0 {
		p.output.catchUp()
		batch.fail(Fault{view, reason, what, p.output.lastLines()})
		return
	}
	batch.fail(Fault{view, reason, what, batch.Faults[0].Output})
}
