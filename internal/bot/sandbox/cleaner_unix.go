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

	"github.com/dicearena/dicearena/internal/bot/role"
)

// leftoverFormat is one line to the cleaner: true to add a leftover or false to drop it, its process
// group, and its folder.
const leftoverFormat = "%t %d %q\n"

func init() {
	role.Cleaner.Take(func(string) {
		signal.Ignore(syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
		clean(os.Stdin)
	})
}

// clean is the cleaner process: it keeps a list of leftovers until its input ends, which is when
// the arena does, for whatever reason, and then kills and removes them.
func clean(input io.Reader) {
	leftovers := map[leftover]bool{}
	for lines := bufio.NewScanner(input); lines.Scan(); {
		var c leftover
		var due bool
		if _, err := fmt.Sscanf(lines.Text()+"\n", leftoverFormat, &due, &c.Group, &c.Folder); err != nil {
			continue
		}
		if due {
			leftovers[c] = true
		} else {
			delete(leftovers, c)
		}
	}
	for c := range leftovers {
		if c.Group > 1 {
			killGroup(c.Group)
		}
	}
	for c := range leftovers {
		if c.Group > 1 {
			awaitGroup(c.Group)
		}
	}
	for c := range leftovers {
		if c.Folder != "" {
			_ = removeTree(c.Folder) // nobody is left to tell
		}
	}
}

// cleaner is this process's pipe to its one cleaner, which starts with the first leftover.
var cleaner = cleanerPipe{leftovers: map[leftover]bool{}}

type cleanerPipe struct {
	mu        sync.Mutex
	pipe      io.WriteCloser
	leftovers map[leftover]bool
}

func (cl *cleanerPipe) add(c leftover) error {
	cl.mu.Lock()
	defer cl.mu.Unlock()
	if cl.pipe == nil || cl.tell(true, c) != nil {
		if err := cl.start(); err != nil {
			return fmt.Errorf("starting the process that clears up after bots: %w", err)
		}
		if err := cl.tell(true, c); err != nil {
			return err
		}
	}
	cl.leftovers[c] = true
	return nil
}

func (cl *cleanerPipe) remove(c leftover) {
	cl.mu.Lock()
	defer cl.mu.Unlock()
	delete(cl.leftovers, c)
	_ = cl.tell(false, c) // a dead cleaner is replaced by the next add
}

func (cl *cleanerPipe) tell(due bool, c leftover) error {
	_, err := fmt.Fprintf(cl.pipe, leftoverFormat, due, c.Group, c.Folder)
	return err
}

// start starts a cleaner, out of the terminal's reach, and gives it the leftovers so far.
func (cl *cleanerPipe) start() error {
	self, err := ownBinary()
	if err != nil {
		return err
	}
	args, env := role.Cleaner.Command("")
	cmd := &exec.Cmd{
		Path: self, Args: args[:1], Dir: "/", Env: append(env, "GOMAXPROCS=1"),
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // returns, and closes the pipe, only if the cleaner is killed
	cl.pipe = pipe
	for c := range cl.leftovers {
		if err := cl.tell(true, c); err != nil {
			return err
		}
	}
	return nil
}
