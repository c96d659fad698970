package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"
)

// Process is a started program and its process group. The group ends when the program does.
// Its methods may be called from any goroutine.
type Process struct {
	pid     int // on Unix also the id of its process group
	scratch string
	source  string // the program's own folder
	dir     string // its working directory
	started time.Time
	limits  limits
	group   group

	done chan struct{}
	// These are set before done closes.
	exit           string
	machineFailure error

	mu     sync.Mutex
	ended  bool // pid may be someone else's now
	killed bool // by the arena
	excess excess
}

// limits are what the watchdog holds a group to.
type limits struct {
	memory   int64
	confined bool
	buildDir string // "" unless the group is a build
}

// excess is the limit for which a group was killed.
type excess string

const (
	tooMuchMemory  excess = "out of memory"
	tooManyTasks   excess = "too many processes and threads"
	tooMuchScratch excess = "too much in its scratch folder"
	tooMuchOutput  excess = "too much in its build folder"
)

// Start runs a program. An error is either an *ExecError or a failure of the host.
func Start(spec Spec) (*Process, error) {
	if spec.Mode == Require {
		if _, err := Check(Require); err != nil {
			return nil, err
		}
	}
	path, err := locate(spec.Path)
	if err != nil {
		return nil, &ExecError{Path: spec.Path, Err: err}
	}
	spec.Path = path
	p, err := startWith(spec, start)
	if errors.As(err, new(*ExecError)) && noExec(path) {
		return nil, noExecError(path, "DICEARENA_CACHE")
	}
	return p, err
}

// startWith fills in what spec leaves out and calls start, which on success must see to it
// that finish is called.
func startWith(spec Spec, start func(*Process, Spec) error) (*Process, error) {
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return nil, fmt.Errorf("starting a bot: %w", err)
	}
	defer null.Close()
	scratch, err := makeScratch()
	if err != nil {
		return nil, fmt.Errorf("making a bot's scratch folder: %w", err)
	}
	if len(spec.Args) == 0 {
		spec.Args = []string{spec.Path}
	}
	spec.Stdin = cmp.Or(spec.Stdin, null)
	spec.Stdout = cmp.Or(spec.Stdout, null)
	spec.Stderr = cmp.Or(spec.Stderr, null)
	p := &Process{scratch: scratch, source: spec.Dir, started: time.Now(), done: make(chan struct{})}
	p.dir, err = workingDir(spec, scratch)
	if err != nil {
		dropScratch(scratch)
		return nil, fmt.Errorf("copying a bot's folder to TMPDIR: %w", err)
	}
	spec.Dir = p.dir
	spec.Env = environment(spec, scratch)
	if err := start(p, spec); err != nil {
		dropScratch(scratch)
		return nil, err
	}
	return p, nil
}

func locate(path string) (string, error) {
	if filepath.Base(path) == path {
		found, err := exec.LookPath(path)
		if err != nil {
			return "", err
		}
		path = found
	}
	return filepath.Abs(path)
}

// Scratch returns the only folder in which the group may write. Its path is short enough
// to hold a unix socket, and it is gone once Done closes.
func (p *Process) Scratch() string { return p.scratch }

// Dir is the working directory that the program started in.
func (p *Process) Dir() string { return p.dir }

// Done closes when the program has ended and its group and scratch folder are gone.
func (p *Process) Done() <-chan struct{} { return p.done }

// Kill ends the whole group, running or stopped, and waits for Done.
func (p *Process) Kill() {
	p.killFor("")
	<-p.done
}

// Exit says how the program ended, such as "exit status 3", "signal: killed" or
// "killed: out of memory". It is empty until Done closes.
func (p *Process) Exit() string {
	select {
	case <-p.done:
		return p.exit
	default:
		return ""
	}
}

// OutOfMemory reports whether the group was killed for holding more than Spec.Memory.
// A program that is merely refused memory fails in its own way, and says so on Stderr.
func (p *Process) OutOfMemory() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.excess == tooMuchMemory
}

// MachineFailure gives the error of this machine that may have made the program fail: a disk that
// is full or noexec, or a lack of memory for which the system killed it. It is nil for a program
// that passed a limit of its own. It may be called after the end.
//
// The machine's state decides, and never what a program prints. One that exhausts a small machine
// within its limits would play on a larger one, so it is not blamed either. It gains no result by
// that: its caller stores nothing, and plays it again once there is room.
func (p *Process) MachineFailure() error {
	p.mu.Lock()
	ended := p.ended
	p.mu.Unlock()
	if !ended {
		return p.inspectDisks()
	}
	<-p.done
	return p.machineFailure
}

// Usage returns the time that the group's threads have spent running, and ready to run but
// waiting for a core. Neither ever decreases. Both are sums, so with several busy threads they
// grow faster than the clock. ok is false where the system does not tell, and after the end.
// A call lists the system's processes: it suits a deadline, not every decision.
func (p *Process) Usage() (cpu, waiting time.Duration, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ended {
		return 0, 0, false
	}
	return p.usage()
}

func (p *Process) killFor(reason excess) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.ended {
		p.killed = true
		p.excess = cmp.Or(p.excess, reason)
		p.killAll()
	}
}

// end kills what the program has left behind. No signal is sent after it.
func (p *Process) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.killAll()
	p.ended = true
}

// finish follows end, once the group is gone.
func (p *Process) finish(exit string) {
	p.exit = exit
	if p.excess != "" {
		p.exit = "killed: " + string(p.excess)
	}
	p.machineFailure = cmp.Or(p.machineFailure, p.inspectDisks())
	dropScratch(p.scratch)
	close(p.done)
}
