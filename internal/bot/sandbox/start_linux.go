package sandbox

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/dicearena/dicearena/internal/bot/role"
	"github.com/dicearena/dicearena/internal/bot/sandbox/launcher"
)

// ownBinary names the running program even after its file is replaced or removed.
func ownBinary() (string, error) { return "/proc/self/exe", nil }

func start(p *Process, spec Spec) error {
	if spec.Mode == Off {
		return capabilities{}.start(p, spec)
	}
	caps, err := systemCapabilities()
	if err != nil {
		return err
	}
	return caps.start(p, spec)
}

// start runs spec through the launcher, confined by caps.
func (caps capabilities) start(p *Process, spec Spec) error {
	plan, err := caps.plan(spec, p.scratch)
	if err != nil {
		return fmt.Errorf("confining a bot: %w", err)
	}
	if !spec.Builtin {
		plan.Covers = caps.account(plan, p.scratch)
	}
	p.group.oomKills = oomKills()
	socket, err := caps.spawn(p, spec, plan)
	if err != nil {
		return fmt.Errorf("starting a bot: %w", err)
	}
	defer socket.Close()
	if err := caps.sendPlan(p.pid, socket, plan, spec.isBuild()); err != nil {
		killGroup(p.pid)
		cleaner.remove(leftover{Group: p.pid})
		reap(p.pid)
		return err
	}
	p.limits = limits{memory: spec.Memory, confined: caps.confine}
	if spec.isBuild() {
		p.limits.buildDir = spec.Write[0]
	}
	watchdog.add(p)
	go p.wait()
	return nil
}

// spawn starts a launcher, which does nothing until a plan is written to the returned socket.
func (caps capabilities) spawn(p *Process, spec Spec, plan *launcher.Plan) (*os.File, error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(ends[1])
	socket := os.NewFile(uintptr(ends[0]), "launcher")

	var fds []uintptr
	for _, file := range slices.Concat([]*os.File{spec.Stdin, spec.Stdout, spec.Stderr}, spec.Files) {
		fds = append(fds, file.Fd())
	}
	defer runtime.KeepAlive(spec)
	args, env := role.Launcher.Command(strconv.Itoa(len(fds)))
	attr := &syscall.ProcAttr{
		Env:   append(env, "GOMAXPROCS=1"),
		Files: append(fds, uintptr(ends[1])),
		// A session of its own has no terminal, so neither keys nor /dev/tty reach it.
		Sys: &syscall.SysProcAttr{Setsid: true},
	}
	if caps.counting == byNamespace {
		attr.Sys.Cloneflags = unix.CLONE_NEWUSER
		// This counts only in the new namespace. The launcher mounts with it, and then gives it up.
		attr.Sys.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN}
	}
	if caps.landlock > 0 {
		ruleset, err := caps.ruleset(spec, p, plan.Covers)
		if err != nil {
			socket.Close()
			return nil, err
		}
		defer unix.Close(ruleset)
		plan.Ruleset = len(attr.Files)
		attr.Files = append(attr.Files, uintptr(ruleset))
	}
	self, _ := ownBinary()
	onLastingThread(func() { p.pid, err = syscall.ForkExec(self, args, attr) })
	if err != nil {
		socket.Close()
		return nil, err
	}
	return socket, nil
}

// sendPlan waits until the launcher has become the program, or failed to.
func (caps capabilities) sendPlan(pid int, socket *os.File, plan *launcher.Plan, build bool) error {
	if err := cleaner.add(leftover{Group: pid}); err != nil {
		return err
	}
	var err error
	if caps.seccomp {
		plan.Filter, err = caps.filter(pid, build)
		if err != nil {
			return fmt.Errorf("confining a bot: %w", err)
		}
	}
	_, err = socket.Write(plan.Marshal())
	err = errors.Join(err, unix.Shutdown(int(socket.Fd()), unix.SHUT_WR))
	answer, readErr := io.ReadAll(socket)
	if err := errors.Join(err, readErr); err != nil {
		return fmt.Errorf("starting a bot: %w", err)
	}
	report := launcher.ParseReport(answer)
	switch {
	case report.Confined && report.Err == 0:
		return nil
	case report.Confined && !shortage(report.Err):
		return &ExecError{Path: plan.Path, Err: report.Err}
	case report.Err != 0:
		return fmt.Errorf("starting a bot: %s: %w", report.Step, report.Err)
	default:
		return errors.New("starting a bot: the launcher died")
	}
}

// shortage reports whether err says that the host has run out of something.
func shortage(err error) bool {
	var errno syscall.Errno
	shortages := []syscall.Errno{unix.EMFILE, unix.ENFILE, unix.ENOMEM, unix.EAGAIN}
	return errors.As(err, &errno) && slices.Contains(shortages, errno)
}

// lastingThread takes work to a thread that never ends. The kernel sends a death signal when
// the thread that forked ends, and Go may end any other thread at any time.
var lastingThread = sync.OnceValue(func() chan<- func() {
	work := make(chan func())
	go func() {
		runtime.LockOSThread()
		for do := range work {
			do()
		}
	}()
	return work
})

func onLastingThread(do func()) {
	done := make(chan struct{})
	lastingThread() <- func() {
		do()
		close(done)
	}
	<-done
}

// wait leaves the dead program unreaped until its group has been killed, so that the group's
// id cannot have passed to a stranger.
func (p *Process) wait() {
	var info unix.Siginfo
	for errors.Is(unix.Waitid(unix.P_PID, p.pid, &info, unix.WEXITED|unix.WNOWAIT, nil), unix.EINTR) {
		continue
	}
	p.end()
	watchdog.remove(p)
	cleaner.remove(leftover{Group: p.pid})
	status := reap(p.pid)
	awaitGroup(p.pid)
	reapOrphans(p.pid)
	if p.killedForMemory(status) {
		p.machineFailure = errNoMemory
	}
	if status.Signaled() {
		p.finish("signal: " + status.Signal().String())
	} else {
		p.finish("exit status " + strconv.Itoa(status.ExitStatus()))
	}
}

func reap(pid int) (status unix.WaitStatus) {
	for {
		if _, err := unix.Wait4(pid, &status, 0, nil); !errors.Is(err, unix.EINTR) {
			return status
		}
	}
}

// reapOrphans matters where the arena is a container's first process, and so inherits them.
func reapOrphans(group int) {
	for {
		if pid, _ := unix.Wait4(-group, nil, unix.WNOHANG, nil); pid <= 0 {
			return
		}
	}
}
