package sandbox

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"sync"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"golang.org/x/sys/unix"

	"github.com/dicearena/dicearena/internal/bot/sandbox/launcher"
)

const (
	maxTasks     = 128 // processes and threads in a group
	maxOpenFiles = 1024
	maxFileSize  = 64 << 20
	maxStack     = 64 << 20

	// sharedTasks is the room for new processes and threads where a bot's cannot be counted
	// apart from those of its user and of the other bots.
	sharedTasks = 2048

	// No convention gives out user ids in this range.
	firstSpareUser, spareUsers = 0x7000_0000, 0x0F00_0000
)

// capabilities is what a system offers to confine with. The zero value confines nothing.
type capabilities struct {
	confine  bool
	landlock int // the ABI version, or 0
	seccomp  bool
	counting counting
}

// counting is how the kernel is made to count a group's tasks. RLIMIT_NPROC counts those of
// a user within a user namespace, and never root's.
type counting int

const (
	withUser    counting = iota // among all of the arena's user
	byOwnUser                   // root gives each group a user id
	byNamespace                 // others give each a user namespace
)

var probed struct {
	sync.Mutex
	capabilities capabilities
}

// systemCapabilities probes the system once. A failure is not remembered, as it may pass.
func systemCapabilities() (capabilities, error) {
	probed.Lock()
	defer probed.Unlock()
	if !probed.capabilities.confine {
		caps, err := probeSystem()
		if err != nil {
			return capabilities{}, err
		}
		probed.capabilities = caps
	}
	return probed.capabilities, nil
}

func probeSystem() (capabilities, error) {
	caps := capabilities{confine: true, landlock: landlockVersion()}
	caps.seccomp = (runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64") && seccomp.Supported()

	// Containers and security modules forbid these in many ways, so only a trial tells.
	best := caps
	switch {
	case os.Geteuid() == 0 && rootMay(unix.CAP_KILL) && rootMay(unix.CAP_DAC_OVERRIDE):
		best.counting = byOwnUser
	case os.Geteuid() != 0 && kernelAtLeast(5, 14):
		best.counting = byNamespace
	default:
		return caps, nil
	}
	p, err := startWith(Spec{Builtin: true}, best.start)
	if shortage(err) {
		return capabilities{}, err
	}
	if err != nil {
		return caps, nil
	}
	p.Kill()
	return best, nil
}

func systemGaps() ([]string, error) {
	caps, err := systemCapabilities()
	if err != nil {
		return nil, err
	}
	return caps.gaps(), nil
}

func (caps capabilities) gaps() []string {
	var gaps []string
	if caps.landlock == 0 {
		gaps = append(gaps, "without Landlock (Linux 5.13 or later, with it enabled) they can read and write your files")
	}
	if !caps.seccomp {
		gaps = append(gaps, "without seccomp (on x86-64 or ARM64) they can use the network and disturb other processes")
	}
	if caps.counting == withUser && os.Getuid() == 0 {
		gaps = append(gaps, "as root cannot change user, the kernel may not limit how many processes they start")
	}
	return gaps
}

// plan returns all of the launcher's plan but the ruleset and the filter.
func (caps capabilities) plan(spec Spec, scratch string) (*launcher.Plan, error) {
	plan := &launcher.Plan{Path: spec.Path, Dir: spec.Dir, Args: spec.Args, Env: spec.Env, Confine: caps.confine}
	limit := func(resource int, most int64) {
		plan.Limits = append(plan.Limits, launcher.Limit{Resource: resource, Max: most})
	}
	if caps.confine {
		tasks, err := caps.taskLimit()
		if err != nil {
			return nil, err
		}
		limit(unix.RLIMIT_NPROC, tasks)
		limit(unix.RLIMIT_NOFILE, maxOpenFiles)
		if spec.isBuild() {
			limit(unix.RLIMIT_FSIZE, maxBuildSize)
		} else {
			limit(unix.RLIMIT_FSIZE, maxFileSize)
		}
		limit(unix.RLIMIT_STACK, maxStack)
		limit(unix.RLIMIT_CORE, 1) // unlike 0, this also keeps dumps from a crash reporter
	}
	if spec.Memory > 0 {
		limit(unix.RLIMIT_DATA, spec.Memory)
	}
	if caps.counting != byOwnUser {
		return plan, nil
	}
	// The new user must still reach what root has granted, such as an interpreter under /root.
	// Landlock decides what that is; the capability only gets it past the owner's permissions.
	plan.User = firstSpareUser + rand.IntN(spareUsers)
	plan.Keep = unix.CAP_DAC_OVERRIDE
	for _, file := range []*os.File{spec.Stdin, spec.Stdout, spec.Stderr} {
		// Scripts open their pipes again, as /dev/stderr and the like.
		var system unix.Statfs_t
		if unix.Fstatfs(int(file.Fd()), &system) == nil && system.Type == unix.PIPEFS_MAGIC {
			if err := file.Chown(plan.User, plan.User); err != nil {
				return nil, err
			}
		}
	}
	return plan, os.Chown(scratch, plan.User, plan.User)
}

func (caps capabilities) taskLimit() (int64, error) {
	if caps.counting != withUser {
		return maxTasks, nil
	}
	var info unix.Sysinfo_t
	err := unix.Sysinfo(&info)
	return int64(info.Procs) + sharedTasks, err
}

func rootMay(capability int) bool {
	var sets [2]unix.CapUserData
	err := unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0])
	return err == nil && sets[0].Effective&(1<<capability) != 0
}

func kernelAtLeast(major, minor int) bool {
	var name unix.Utsname
	if unix.Uname(&name) != nil {
		return false
	}
	var x, y int
	_, err := fmt.Sscanf(unix.ByteSliceToString(name.Release[:]), "%d.%d", &x, &y)
	return err == nil && (x > major || x == major && y >= minor)
}
