package sandbox

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// harmless are the system calls that reach only the caller's own group and descriptors, or
// whose paths Landlock checks. A call that no list names fails as if the kernel lacked it,
// which is the failure that libraries know how to work around.
const harmless = `
	read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek sendfile splice tee
	copy_file_range close close_range dup dup2 dup3 pipe pipe2 fsync fdatasync ftruncate flock fadvise64
	stat fstat lstat newfstatat fstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
	getdents getdents64 getcwd chdir fchdir umask creat mkdir mkdirat rmdir unlink unlinkat
	rename renameat renameat2 link linkat symlink symlinkat mknod mknodat
	poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
	eventfd eventfd2 signalfd signalfd4 timerfd_create timerfd_settime timerfd_gettime
	bind listen accept accept4 shutdown getsockname getpeername getsockopt setsockopt
	sendto sendmsg sendmmsg recvfrom recvmsg recvmmsg
	brk munmap mremap mprotect madvise msync membarrier pkey_alloc pkey_free pkey_mprotect get_mempolicy
	futex futex_waitv set_robust_list set_tid_address rseq arch_prctl restart_syscall
	fork vfork execve execveat exit exit_group wait4 waitid
	rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack pause
	alarm getitimer setitimer timer_create timer_settime timer_gettime timer_getoverrun timer_delete
	nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage
	getpid getppid gettid getpgrp getpgid getsid getuid geteuid getgid getegid getresuid getresgid getgroups
	capget getrlimit setrlimit getpriority getcpu getrandom uname sysinfo
	sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_getattr
	sched_get_priority_max sched_get_priority_min`

// forbidden are the calls that programs expect to exist, and calls whose arguments matched no
// rule. They fail with "operation not permitted".
const forbidden = `
	socket socketpair connect clone mmap prlimit64 fcntl open openat truncate setsid setpgid
	kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo ptrace
	setpriority sched_setaffinity sched_setscheduler sched_setparam sched_setattr
	chmod fchmod fchmodat chown fchown lchown fchownat utime utimes utimensat futimesat
	setuid setgid setreuid setregid setresuid setresgid setgroups`

// unsupported are the calls that some file systems lack too.
const unsupported = `
	fallocate getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr
	setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr`

// ignoredInBuilds are the calls that Landlock cannot restrict, and at whose failure tools such as
// chmod, touch and make stop. In a build they do nothing, and report success.
const ignoredInBuilds = `chmod fchmod fchmodat fchmodat2 utime utimes utimensat futimesat setresuid setresgid`

// filter returns the seccomp program for the group of pid.
func (caps capabilities) filter(pid int, build bool) (string, error) {
	first, err := commonFilter()
	if err != nil {
		return "", err
	}
	last, err := refusalFilter()
	if err != nil {
		return "", err
	}
	own, err := assemble(caps.landlockGaps(uint64(pid))...)
	if err != nil || !build {
		return first + own + last, err
	}
	ignored, err := assemble(answer(fail(0), ignoredInBuilds))
	return first + own + ignored + last, err
}

var commonFilter = sync.OnceValues(func() (string, error) {
	const (
		socketKind = 0xf
		notStream  = socketKind &^ unix.SOCK_STREAM
		namespaces = unix.CLONE_NEWNS | unix.CLONE_NEWCGROUP | unix.CLONE_NEWUTS | unix.CLONE_NEWIPC |
			unix.CLONE_NEWUSER | unix.CLONE_NEWPID | unix.CLONE_NEWNET
		// RLIMIT_DATA counts neither of these, nor shared anonymous memory.
		uncounted = unix.MAP_GROWSDOWN | unix.MAP_HUGETLB
		fionread  = unix.TIOCINQ
		fionbio   = 0x5421
		fionclex  = 0x5450
		fioclex   = 0x5451
	)
	return assemble(
		answer(seccomp.ActionAllow, harmless),
		// A unix stream that cannot connect can only be connected to. Datagrams need no connect.
		allowIf("socket", all(is(0, unix.AF_UNIX), lacks(1, notStream))),
		allowIf("socketpair", all(is(0, unix.AF_UNIX), lacks(1, notStream)),
			all(is(0, unix.AF_UNIX), is(1, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC))),
		allowIf("clone", all(lacks(0, namespaces|unix.CLONE_PARENT))),
		allowIf("mmap", all(lacks(3, uncounted|unix.MAP_SHARED)), all(lacks(3, uncounted|unix.MAP_ANONYMOUS))),
		allowIf("prlimit64", all(is(0, 0))),
		// Left out: owners and leases, which signal and stall other processes, and pipe sizes.
		allowIf("fcntl", oneOf(1, unix.F_DUPFD, unix.F_DUPFD_CLOEXEC, unix.F_GETFD, unix.F_SETFD, unix.F_GETFL,
			unix.F_SETFL, unix.F_GETLK, unix.F_SETLK, unix.F_SETLKW, unix.F_GETPIPE_SZ)...),
		allowIf("ioctl", oneOf(1, fionread, fionbio, fionclex, fioclex)...),
		allowIf("prctl", oneOf(0, unix.PR_SET_NAME, unix.PR_GET_NAME, unix.PR_SET_VMA, unix.PR_CAPBSET_READ)...),
	)
})

var refusalFilter = sync.OnceValues(func() (string, error) {
	program, err := assemble(
		answer(fail(unix.EPERM), forbidden),
		answer(fail(unix.EOPNOTSUPP), unsupported),
		answer(fail(unix.ENOTTY), "ioctl"),
		answer(fail(unix.EINVAL), "prctl"),
	)
	if err != nil {
		return "", err
	}
	rest, err := encode([]bpf.Instruction{bpf.RetConstant{Val: uint32(fail(unix.ENOSYS))}})
	return program + rest, err
})

// landlockGaps allows signals and truncation: freely where Landlock restricts them, and
// otherwise as far as their arguments prove them harmless.
func (caps capabilities) landlockGaps(pid uint64) []seccomp.SyscallGroup {
	var groups []seccomp.SyscallGroup
	if caps.landlock >= landlockSignals || caps.counting == byOwnUser {
		groups = append(groups, answer(seccomp.ActionAllow, "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo"))
	} else {
		groups = append(groups, allowIf("kill", oneOf(0, 0, pid)...), allowIf("tkill", oneOf(0, pid)...),
			allowIf("tgkill", oneOf(0, pid)...))
	}
	if caps.landlock >= landlockTruncate {
		return append(groups, answer(seccomp.ActionAllow, "open openat truncate"))
	}
	// Landlock asks for the right to write only if the file is opened for writing.
	safe := func(flags uint32) []seccomp.ArgumentConditions {
		return []seccomp.ArgumentConditions{
			all(lacks(flags, unix.O_TRUNC)),
			all(has(flags, unix.O_WRONLY), lacks(flags, unix.O_RDWR)),
			all(has(flags, unix.O_RDWR), lacks(flags, unix.O_WRONLY)),
		}
	}
	return append(groups, allowIf("open", safe(1)...), allowIf("openat", safe(2)...))
}

// assemble returns a program that tries the groups in turn and then runs off its end.
//
// Each group is assembled alone. Within one policy, the library goes on from a failed test of
// an argument to compare that argument, not the call's number, with the calls that follow.
func assemble(groups ...seccomp.SyscallGroup) (string, error) {
	var program []bpf.Instruction
	for _, group := range groups {
		if len(group.Names)+len(group.NamesWithCondtions) == 0 {
			continue
		}
		policy := seccomp.Policy{DefaultAction: seccomp.ActionErrno, Syscalls: []seccomp.SyscallGroup{group}}
		part, err := policy.Assemble()
		if err != nil {
			return "", err
		}
		for _, instruction := range part[:len(part)-1] { // all but the default action
			if instruction == (bpf.RetConstant{Val: uint32(fail(unix.EPERM))}) && group.Action == fail(0) {
				instruction = bpf.RetConstant{Val: uint32(fail(0))} // the library takes an errno of 0 for none given
			}
			program = append(program, instruction)
		}
	}
	return encode(program)
}

func encode(program []bpf.Instruction) (string, error) {
	raw, err := bpf.Assemble(program)
	if err != nil {
		return "", err
	}
	data, err := binary.Append(nil, binary.NativeEndian, raw)
	return string(data), err
}

func fail(errno unix.Errno) seccomp.Action { return seccomp.ActionErrno | seccomp.Action(errno) }

// absent reports whether this architecture lacks a call.
func absent(name string) bool {
	info, err := arch.GetInfo("")
	if err != nil {
		return true
	}
	_, ok := info.SyscallNames[name]
	return !ok
}

func answer(action seccomp.Action, names string) seccomp.SyscallGroup {
	return seccomp.SyscallGroup{Action: action, Names: slices.DeleteFunc(strings.Fields(names), absent)}
}

// allowIf allows a call whose arguments fit any one of the cases.
func allowIf(name string, cases ...seccomp.ArgumentConditions) seccomp.SyscallGroup {
	group := seccomp.SyscallGroup{Action: seccomp.ActionAllow}
	if absent(name) {
		return group
	}
	for _, c := range cases {
		group.NamesWithCondtions = append(group.NamesWithCondtions, seccomp.NameWithConditions{Name: name, Conditions: c})
	}
	return group
}

func all(conditions ...seccomp.Condition) seccomp.ArgumentConditions { return conditions }

func oneOf(argument uint32, values ...uint64) []seccomp.ArgumentConditions {
	var cases []seccomp.ArgumentConditions
	for _, value := range values {
		cases = append(cases, all(is(argument, value)))
	}
	return cases
}

func is(argument uint32, value uint64) seccomp.Condition {
	return seccomp.Condition{Argument: argument, Operation: seccomp.Equal, Value: value}
}

func has(argument uint32, bits uint64) seccomp.Condition {
	return seccomp.Condition{Argument: argument, Operation: seccomp.BitsSet, Value: bits}
}

func lacks(argument uint32, bits uint64) seccomp.Condition {
	return seccomp.Condition{Argument: argument, Operation: seccomp.BitsNotSet, Value: bits}
}
