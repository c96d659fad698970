package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestExit(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]string{":": "exit status 0", "exit 3": "exit status 3", "kill -TERM $$": "signal: terminated"} {
		p, err := Start(shell(script))
		must(t, err)
		<-p.Done()
		p.Kill()
		if p.Exit() != want || exists(p.Scratch()) {
			t.Errorf("%q: %s, want %s; scratch remains: %t", script, p.Exit(), want, exists(p.Scratch()))
		}
	}
}

func TestWhoseFaultAFailedStartIs(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "plain"), []byte("#!/bin/sh\n"), 0o644))
	writeProgram(t, filepath.Join(dir, "garbage"), "garbage", 0o755)
	writeProgram(t, filepath.Join(dir, "orphan"), "#!/missing/interpreter\n", 0o755)
	for _, mode := range []Mode{Auto, Off} {
		for name, want := range map[string]error{"missing": unix.ENOENT, "plain": unix.EACCES, "garbage": unix.ENOEXEC, "orphan": unix.ENOENT} {
			_, err := Start(Spec{Path: filepath.Join(dir, name), Mode: mode})
			if _, ok := errors.AsType[*ExecError](err); !ok || !errors.Is(err, want) {
				t.Errorf("%s, %s: got %v, want an ExecError of %v", mode, name, err, want)
			}
		}
		_, err := Start(Spec{Path: "true", Dir: filepath.Join(dir, "missing"), Mode: mode})
		if _, ok := errors.AsType[*ExecError](err); ok || !errors.Is(err, unix.ENOENT) {
			t.Errorf("%s, with no working directory: got %v, want a host's error", mode, err)
		}
	}
}

func TestLackOfDescriptorsIsTheHostsFaultAndLeaksNone(t *testing.T) {
	begin(t, fullCapabilities(t), shell(":")).rest() // the cleaner has started
	var limit unix.Rlimit
	must(t, unix.Getrlimit(unix.RLIMIT_NOFILE, &limit))
	defer func() { must(t, unix.Setrlimit(unix.RLIMIT_NOFILE, &limit)) }()
	before := len(numberedEntries("/proc/self/fd"))
	for most := uint64(3); ; most++ {
		must(t, unix.Setrlimit(unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: most, Max: limit.Max}))
		p, err := Start(shell(":"))
		must(t, unix.Setrlimit(unix.RLIMIT_NOFILE, &limit))
		if err == nil {
			p.Kill()
			break
		}
		if _, ok := errors.AsType[*ExecError](err); ok || most > 200 {
			t.Fatalf("with %d descriptors: %v", most, err)
		}
	}
	eventually(t, "no more descriptors are open than before", func() bool { return len(numberedEntries("/proc/self/fd")) <= before })
}

func TestKillEndsAStoppedGroup(t *testing.T) {
	t.Parallel()
	onEachSystem(t, func(t *testing.T, caps capabilities) {
		r := begin(t, caps, shell(`mkdir -p a/b; (sleep 600 & echo $!); kill -STOP $$`))
		grandchild, err := strconv.Atoi(r.line())
		must(t, err)
		eventually(t, "it has stopped itself", func() bool { return stopped(r.pid) })
		if r.Exit() != "" {
			t.Errorf("has an exit before its end: %s", r.Exit())
		}
		r.Kill()
		r.Kill()
		if alive(r.pid) || alive(grandchild) || exists(r.Scratch()) || r.Exit() != "signal: killed" {
			t.Errorf("alive: %t, %t; scratch: %t; %s", alive(r.pid), alive(grandchild), exists(r.Scratch()), r.Exit())
		}
	})
}

func TestChildrenEndWithTheProgram(t *testing.T) {
	t.Parallel()
	for _, caps := range []capabilities{{}, fullCapabilities(t)} {
		child, err := strconv.Atoi(begin(t, caps, shell(`sleep 600 & echo $!`)).rest())
		must(t, err)
		if alive(child) {
			t.Error("the child lives on")
		}
	}
}

func TestAnUnreadableScratchIsRemoved(t *testing.T) {
	t.Parallel()
	r := begin(t, fullCapabilities(t), shell(`umask 477; mkdir -p a; : >a/file`))
	if got := r.rest(); got != "" || exists(r.Scratch()) {
		t.Errorf("printed %q; scratch remains: %t", got, exists(r.Scratch()))
	}
}

func TestOutlivesTheThreadThatStartedIt(t *testing.T) {
	t.Parallel()
	input, feed, err := os.Pipe()
	must(t, err)
	defer input.Close()
	spec := shell("cat")
	spec.Stdin = input
	var p *Process
	thread := make(chan int)
	go func() {
		runtime.LockOSThread() // never unlocked, so the thread ends
		p, err = Start(spec)
		thread <- unix.Gettid()
	}()
	tid := <-thread
	must(t, err)
	eventually(t, "the thread has ended", func() bool { return tid == os.Getpid() || !exists(fmt.Sprint("/proc/self/task/", tid)) })
	feed.Close()
	<-p.Done()
	if p.Exit() != "exit status 0" {
		t.Error(p.Exit())
	}
}

// arena is a process that has started a bot, in a group of its own as a shell would put it.
type arena struct {
	cmd        *exec.Cmd
	bot, child int
	scratch    string
}

func startArena(t *testing.T) arena {
	a := arena{cmd: exec.Command(testBinary(t))}
	a.cmd.Env = []string{programVariable + "=arena"}
	a.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	_, err := a.cmd.StdinPipe()
	must(t, err)
	output, err := a.cmd.StdoutPipe()
	must(t, err)
	must(t, a.cmd.Start())
	t.Cleanup(func() {
		_ = a.cmd.Process.Kill()
		_ = a.cmd.Wait()
	})
	_, err = fmt.Fscanln(output, &a.bot, &a.child, &a.scratch)
	must(t, err)
	return a
}

func TestNothingOutlivesTheArena(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{unix.SIGKILL, unix.SIGTERM} {
		a := startArena(t)
		var cleaners []int
		for _, pid := range numberedEntries("/proc") {
			if strings.Contains(string(readProc(fmt.Sprintf("/proc/%d/status", pid))), fmt.Sprintf("PPid:\t%d\n", a.cmd.Process.Pid)) && pid != a.bot {
				cleaners = append(cleaners, pid)
			}
		}
		if len(cleaners) != 1 {
			t.Fatalf("the arena has %d children besides its bot", len(cleaners))
		}
		must(t, unix.Kill(-a.cmd.Process.Pid, signal))
		eventually(t, "all is cleared away", func() bool {
			return !alive(a.bot) && !alive(a.child) && !exists(a.scratch) && !alive(cleaners[0])
		})
	}
}

func TestTerminalKeysReachOnlyTheArena(t *testing.T) {
	t.Parallel()
	a := startArena(t)
	if session, err := unix.Getsid(a.child); err != nil || session != a.bot {
		t.Errorf("the group of %d is in session %d, %v", a.bot, session, err)
	}
	must(t, unix.Kill(-a.cmd.Process.Pid, unix.SIGSTOP))
	eventually(t, "the arena is suspended", func() bool { return stopped(a.cmd.Process.Pid) })
	if stopped(a.bot) || stopped(a.child) {
		t.Error("the bot is suspended too")
	}
}

func TestADeadCleanerIsReplaced(t *testing.T) {
	cl := cleanerPipe{leftovers: map[leftover]bool{}}
	dirs := []string{t.TempDir(), t.TempDir(), t.TempDir()}
	gone, pipe, err := os.Pipe()
	must(t, err)
	defer pipe.Close()
	cl.pipe = pipe
	must(t, cl.add(leftover{Folder: dirs[0]}))
	gone.Close()
	must(t, cl.add(leftover{Folder: dirs[1]}))
	must(t, cl.add(leftover{Folder: dirs[2]}))
	cl.remove(leftover{Folder: dirs[2]})
	cl.pipe.Close()
	eventually(t, "both leftovers are removed", func() bool { return !exists(dirs[0]) && !exists(dirs[1]) })
	if !exists(dirs[2]) {
		t.Error("a leftover that was withdrawn is removed")
	}
}

func TestUsageCountsChildren(t *testing.T) {
	t.Parallel()
	if !exists("/proc/self/schedstat") {
		t.Skip("this kernel keeps no scheduling statistics")
	}
	r := begin(t, fullCapabilities(t), shell(`(while :; do :; done) & echo $!; wait; sleep 600`))
	child, err := strconv.Atoi(r.line())
	must(t, err)
	var cpu, waiting time.Duration
	eventually(t, "the child's work shows", func() bool {
		cpu, waiting, _ = r.Usage()
		return cpu > 100*time.Millisecond
	})
	must(t, unix.Kill(child, unix.SIGKILL))
	eventually(t, "the child is gone", func() bool { return !exists(fmt.Sprint("/proc/", child)) })
	if cpuNow, waitingNow, ok := r.Usage(); !ok || cpuNow < cpu || waitingNow < waiting {
		t.Errorf("went from %v and %v to %v and %v, %t", cpu, waiting, cpuNow, waitingNow, ok)
	}
	r.Kill()
	if _, _, ok := r.Usage(); ok {
		t.Error("has usage after its end")
	}
}

// BenchmarkStart runs a program that does nothing, from start to end.
func BenchmarkStart(b *testing.B) {
	b.Run("bare", func(b *testing.B) {
		for b.Loop() {
			must(b, exec.Command("/bin/true").Run())
		}
	})
	for _, mode := range []Mode{Off, Auto} {
		b.Run(mode.String(), func(b *testing.B) {
			for b.Loop() {
				p, err := Start(Spec{Path: "/bin/true", Mode: mode})
				must(b, err)
				<-p.Done()
			}
		})
	}
}
