//go:build unix

package sandbox

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
)

const (
	janitorName = "dicearena-janitor"
	// choreFormat is one line to the janitor: whether the chore is due, its group, its folder.
	choreFormat = "%t %d %q\n"
)

func init() {
	if len(os.Args) == 1 && os.Args[0] == janitorName {
		signal.Ignore(syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
		sweep(os.Stdin)
		syscall.Exit(0)
	}
}

// sweep is the janitor's life: it keeps a list of chores until its input ends, which is when
// the arena does, for whatever reason, and then does them.
func sweep(input io.Reader) {
	chores := map[chore]bool{}
	for lines := bufio.NewScanner(input); lines.Scan(); {
		var c chore
		var due bool
		if _, err := fmt.Sscanf(lines.Text()+"\n", choreFormat, &due, &c.Group, &c.Folder); err != nil {
			continue
		}
		if due {
			chores[c] = true
		} else {
			delete(chores, c)
		}
	}
	for c := range chores {
		if c.Group > 1 {
			killGroup(c.Group)
		}
	}
	for c := range chores {
		if c.Group > 1 {
			awaitGroup(c.Group)
		}
	}
	for c := range chores {
		if c.Folder != "" {
			_ = removeTree(c.Folder) // nobody is left to tell
		}
	}
}

// janitor is this process's line to its one janitor, which starts with the first chore.
var janitor = janitorLine{chores: map[chore]bool{}}

type janitorLine struct {
	mu     sync.Mutex
	pipe   io.WriteCloser
	chores map[chore]bool
}

func (j *janitorLine) add(c chore) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.pipe == nil || j.tell(true, c) != nil {
		if err := j.hire(); err != nil {
			return fmt.Errorf("starting the process that clears up after bots: %w", err)
		}
		if err := j.tell(true, c); err != nil {
			return err
		}
	}
	j.chores[c] = true
	return nil
}

func (j *janitorLine) remove(c chore) {
	j.mu.Lock()
	defer j.mu.Unlock()
	delete(j.chores, c)
	_ = j.tell(false, c) // a dead janitor is replaced by the next add
}

func (j *janitorLine) tell(due bool, c chore) error {
	_, err := fmt.Fprintf(j.pipe, choreFormat, due, c.Group, c.Folder)
	return err
}

// hire starts a janitor, out of the terminal's reach, and gives it the chores so far.
func (j *janitorLine) hire() error {
	self, err := ownBinary()
	if err != nil {
		return err
	}
	cmd := &exec.Cmd{
		Path: self, Args: []string{janitorName}, Dir: "/", Env: []string{"GOMAXPROCS=1"},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // returns, and closes the pipe, only if the janitor is killed
	j.pipe = pipe
	for c := range j.chores {
		if err := j.tell(true, c); err != nil {
			return err
		}
	}
	return nil
}
