package launcher

import (
	"errors"
	"strconv"
	"syscall"
	"unsafe"

	"github.com/dicearena/dicearena/internal/bot/role"
)

// What package syscall lacks. These numbers are the same on every architecture but MIPS.
const (
	sysCloseRange           = 436
	sysLandlockRestrictSelf = 446

	closeRangeCloexec   = 1 << 2
	prSetNoNewPrivs     = 38
	prCapAmbient        = 47
	prCapAmbientRaise   = 2
	seccompModeFilter   = 2
	secureNoSetuidFixup = 1 << 2
	capabilityVersion3  = 0x20080522
)

// Initialisation is locked to the main thread. Credentials, Landlock and seccomp are set for
// that thread alone, which is enough: executing a program ends the others.
func init() {
	role.Launcher.Take(func(value string) {
		if fd, err := strconv.Atoi(value); err == nil {
			socket(fd).launch()
		}
	})
}

// socket is the launcher's connection to the arena.
type socket int

func (s socket) launch() {
	parent := syscall.Getppid()
	plan := s.receive()
	path, err := syscall.BytePtrFromString(plan.Path)
	s.must("reading the program's path", err)
	args, err := syscall.SlicePtrFromStrings(plan.Args)
	s.must("reading the arguments", err)
	env, err := syscall.SlicePtrFromStrings(plan.Env)
	s.must("reading the environment", err)
	mount(plan.Covers)
	s.must("entering "+plan.Dir, syscall.Chdir(plan.Dir))
	s.closeRestOnExec()

	if plan.Confine {
		s.dropPrivileges(plan.User, plan.Keep)
	}
	// A change of user clears the death signal.
	s.call("asking for a death signal", syscall.SYS_PRCTL, syscall.PR_SET_PDEATHSIG, uintptr(syscall.SIGKILL), 0)
	if syscall.Getppid() != parent {
		syscall.Exit(1)
	}
	if plan.Ruleset != 0 {
		s.call("applying Landlock", sysLandlockRestrictSelf, uintptr(plan.Ruleset), 0, 0)
	}
	// From here on nothing allocates or blocks: the runtime may be refused memory and threads.
	for _, limit := range plan.Limits {
		s.lower(limit)
	}
	if plan.Filter != "" {
		s.applyFilter(plan.Filter)
	}
	mark := byte(ready)
	_, _, errno := syscall.RawSyscall(syscall.SYS_WRITE, uintptr(s), uintptr(unsafe.Pointer(&mark)), 1)
	if errno != 0 || plan.Path == "" {
		syscall.Exit(0)
	}
	s.check("executing", execute(path, args, env))
}

// mount does what it can: containers and security modules often forbid it.
func mount(covers []Cover) {
	if len(covers) == 0 || syscall.Unshare(syscall.CLONE_NEWNS) != nil {
		return
	}
	// Without this step, the new mounts would spread to the rest of the system.
	if syscall.Mount("", "/", "", syscall.MS_REC|syscall.MS_SLAVE, "") != nil {
		return
	}
	for _, cover := range covers {
		_ = syscall.Mount(cover.With, cover.Path, "", syscall.MS_BIND, "")
	}
}

// execute waits out a program that is busy: one that the arena has just written stays open in
// any child forked meanwhile, until that child executes.
func execute(path *byte, args, env []*byte) (errno syscall.Errno) {
	pause := syscall.NsecToTimespec(5e6)
	for range 200 {
		_, _, errno = syscall.RawSyscall(syscall.SYS_EXECVE,
			uintptr(unsafe.Pointer(path)), uintptr(unsafe.Pointer(&args[0])), uintptr(unsafe.Pointer(&env[0])))
		if errno != syscall.ETXTBSY {
			break
		}
		_, _, _ = syscall.RawSyscall(syscall.SYS_NANOSLEEP, uintptr(unsafe.Pointer(&pause)), 0, 0)
	}
	return errno
}

func (s socket) receive() *Plan {
	var data []byte
	for buffer := make([]byte, 16<<10); ; {
		n, err := syscall.Read(int(s), buffer)
		if err == syscall.EINTR {
			continue
		}
		s.must("reading the plan", err)
		if n == 0 {
			break
		}
		data = append(data, buffer[:n]...)
	}
	plan, ok := unmarshal(data)
	if !ok {
		s.check("reading the plan", syscall.EBADMSG)
	}
	return plan
}

// closeRestOnExec keeps from the program the socket and all above it, which includes whatever
// the arena itself inherited.
func (s socket) closeRestOnExec() {
	if _, _, errno := syscall.RawSyscall(sysCloseRange, uintptr(s), uintptr(^uint32(0)), closeRangeCloexec); errno != 0 {
		for fd := int(s); fd < 4096; fd++ {
			syscall.CloseOnExec(fd)
		}
	}
}

func (s socket) dropPrivileges(user, keep int) {
	header := struct{ version, pid uint32 }{version: capabilityVersion3}
	var sets [2]struct{ effective, permitted, inheritable uint32 }
	if user != 0 {
		id := uintptr(user)
		s.call("keeping a capability", syscall.SYS_PRCTL, syscall.PR_SET_SECUREBITS, secureNoSetuidFixup, 0)
		s.call("leaving root's groups", syscall.SYS_SETGROUPS, 0, 0, 0)
		s.call("changing group", syscall.SYS_SETRESGID, id, id, id)
		s.call("changing user", syscall.SYS_SETRESUID, id, id, id)
		sets[0].effective = 1 << keep
		sets[0].permitted = 1 << keep
		sets[0].inheritable = 1 << keep
	}
	_, _, errno := syscall.RawSyscall(syscall.SYS_CAPSET, uintptr(unsafe.Pointer(&header)), uintptr(unsafe.Pointer(&sets)), 0)
	s.check("dropping capabilities", errno)
	if user != 0 {
		s.call("passing on a capability", syscall.SYS_PRCTL, prCapAmbient, prCapAmbientRaise, uintptr(keep))
	}
	s.call("giving up new privileges", syscall.SYS_PRCTL, prSetNoNewPrivs, 1, 0)
}

func (s socket) lower(limit Limit) {
	var now syscall.Rlimit
	s.must("reading a limit", syscall.Getrlimit(limit.Resource, &now))
	now.Max = min(now.Max, uint64(limit.Max))
	now.Cur = min(now.Cur, now.Max)
	s.must("setting a limit", syscall.Setrlimit(limit.Resource, &now))
}

func (s socket) applyFilter(filter string) {
	program := syscall.SockFprog{
		Len:    uint16(len(filter) / syscall.SizeofSockFilter),
		Filter: (*syscall.SockFilter)(unsafe.Pointer(unsafe.StringData(filter))),
	}
	_, _, errno := syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_SECCOMP, seccompModeFilter,
		uintptr(unsafe.Pointer(&program)))
	s.check("applying seccomp", errno)
}

func (s socket) call(step string, trap, a, b, c uintptr) {
	_, _, errno := syscall.RawSyscall6(trap, a, b, c, 0, 0, 0)
	s.check(step, errno)
}

func (s socket) must(step string, err error) {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		s.check(step, errno)
	}
}

// check reports a failed step and exits.
func (s socket) check(step string, errno syscall.Errno) {
	if errno != 0 {
		_, _ = syscall.Write(int(s), []byte(step+"\x00"+strconv.Itoa(int(errno))))
		syscall.Exit(1)
	}
}
