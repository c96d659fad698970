// Package clitest runs the real dicearena program from tests, as a user would, in folders
// that belong to the test.
package clitest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/dicearena/dicearena/internal/dev/dirtest"
)

// Patience bounds every wait. It is far more than anything needs, and only turns a hang into
// a failure that shows the program's output.
const Patience = 3 * time.Minute

var built struct {
	dir      string
	programs sync.Map // import path to func() (string, error)
}

// Main is a TestMain. It provides the folder for Build and SharedCache.
func Main(m *testing.M) {
	dir, release := dirtest.Lease("program")
	defer release()
	built.dir = dir
	m.Run()
}

// SharedCache is one cache for all of a package's tests, so that they compile the SDK once between them.
func SharedCache() string { return filepath.Join(built.dir, "cache") }

// Build returns the program made from a main package, which is built once for all tests.
// If DICEARENA_TEST_BIN names a folder, all packages build there, and go links only what is stale.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	if built.dir == "" {
		t.Fatal("TestMain must call clitest.Main")
	}
	build, _ := built.programs.LoadOrStore(pkg, sync.OnceValues(func() (string, error) {
		if err := dependOnSource(); err != nil {
			return "", err
		}
		path := filepath.Join(cmp.Or(os.Getenv("DICEARENA_TEST_BIN"), built.dir), filepath.Base(pkg))
		lock := flock.New(path + ".lock")
		if err := lock.Lock(); err != nil {
			return "", err
		}
		defer lock.Close()
		if runtime.GOOS == "windows" {
			path += ".exe"
		}
		if output, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, pkg).CombinedOutput(); err != nil {
			return "", fmt.Errorf("building %s: %w\n%s", pkg, err, output)
		}
		return path, nil
	}))
	path, err := build.(func() (string, error))()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// dependOnSource lists the module's folders. Go's test cache sees what a test opens but not
// what it builds, and would otherwise repeat a pass after the program has changed.
func dependOnSource() error {
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return fmt.Errorf("finding the module: %w", err)
	}
	return fs.WalkDir(os.DirFS(strings.TrimSpace(string(root))), ".", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	})
}

// A User has a working directory, and with it a database, and a cache.
type User struct {
	Dir, Cache string
	// Env is added to the test's own environment.
	Env []string
	// Prefix, if set, is a command that executes the program, whose path and arguments follow it.
	Prefix []string

	t testing.TB
}

// NewUser returns a user who has not run the program yet.
func NewUser(t testing.TB) *User { return &User{Dir: t.TempDir(), Cache: t.TempDir(), t: t} }

// Write saves an executable file under Dir.
func (u *User) Write(name, content string) {
	u.t.Helper()
	path := filepath.Join(u.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		u.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		u.t.Fatal(err)
	}
}

// Run runs the program to its end.
func (u *User) Run(args ...string) Result {
	u.t.Helper()
	return u.Start(args...).Wait()
}

// Start starts the program, and kills it after the test if it still runs.
func (u *User) Start(args ...string) *Command {
	u.t.Helper()
	program := Build(u.t, "github.com/dicearena/dicearena/cmd/dicearena")
	words := slices.Concat(u.Prefix, []string{program}, args)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = u.Dir
	cmd.WaitDelay = Patience
	cmd.Env = append(cmd.Environ(), "DICEARENA_DB=", "DICEARENA_CACHE="+u.Cache)
	cmd.Env = append(cmd.Env, u.Env...)
	c := &Command{t: u.t, cmd: cmd, done: make(chan struct{})}
	cmd.Stdout = &c.stdout
	cmd.Stderr = &c.stderr
	if err := cmd.Start(); err != nil {
		u.t.Fatal(err)
	}
	go func() {
		_ = cmd.Wait() // Result has the status
		close(c.done)
	}()
	u.t.Cleanup(c.kill)
	return c
}

// A Command is the program while it runs.
type Command struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr stream
	done           chan struct{}
}

// A stream is output that may be read while it is written.
type stream struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (s *stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *stream) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// Stderr returns what the program has written to standard error so far.
func (c *Command) Stderr() string { return c.stderr.String() }

// Stdout gives what the program has printed so far.
func (c *Command) Stdout() string { return c.stdout.String() }

// Pid returns the program's process id.
func (c *Command) Pid() int { return c.cmd.Process.Pid }

// Signal sends the program a signal.
func (c *Command) Signal(signal os.Signal) {
	c.t.Helper()
	if err := c.cmd.Process.Signal(signal); err != nil {
		c.t.Fatalf("%v: %v\n%s", signal, err, c.Wait())
	}
}

// Until waits for something to hold while the program runs.
func (c *Command) Until(what string, holds func() bool) {
	c.t.Helper()
	defer time.AfterFunc(Patience, c.kill).Stop()
	for !holds() {
		select {
		case <-c.done:
			if holds() { // it may have come about since the last look
				return
			}
			c.t.Fatalf("the program ended before %s:\n%s", what, c.Wait())
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// Wait waits for the program to end.
func (c *Command) Wait() Result {
	defer time.AfterFunc(Patience, c.kill).Stop()
	<-c.done
	return Result{
		Status: c.cmd.ProcessState.ExitCode(), Stdout: c.stdout.String(), Stderr: c.stderr.String(),
		t: c.t, args: c.cmd.Args[1:],
	}
}

func (c *Command) kill() {
	_ = c.cmd.Process.Kill() // it may have ended
	<-c.done
}

// A Result is what a command left. Status is -1 after a signal.
type Result struct {
	Status         int
	Stdout, Stderr string

	t    testing.TB
	args []string
}

func (r Result) String() string {
	const most = 4000
	return fmt.Sprintf("dicearena %s: status %d\nstdout: %.*s\nstderr: %.*s",
		strings.Join(r.args, " "), r.Status, most, r.Stdout, most, r.Stderr)
}

// Expect fails the test unless the command had this status and wrote each of these texts to
// standard error.
func (r Result) Expect(status int, stderr ...string) Result {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("want status %d of %s", status, r)
	}
	for _, text := range stderr {
		if !strings.Contains(r.Stderr, text) {
			r.t.Fatalf("want %q on standard error of %s", text, r)
		}
	}
	return r
}

// Decode reads standard output as JSON.
func (r Result) Decode(into any) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.Stdout), into); err != nil {
		r.t.Fatalf("%v in %s", err, r)
	}
}
