package sandbox

import (
	"errors"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

var errNoMemory = errors.New("this machine ran out of memory, and the system killed the program; " +
	"free some, or lower --workers or --memory")

// oomKills counts the processes that the kernel has ever killed because the machine, or a
// container on it, was out of memory. It is 0 where the kernel does not tell.
func oomKills() int64 {
	counters, _ := os.ReadFile("/proc/vmstat")
	_, rest, _ := strings.Cut(string(counters), "\noom_kill ")
	count, _, _ := strings.Cut(rest, "\n")
	return integer([]byte(count))
}

// killedForMemory reports whether the kernel seems to have killed the ended program, or a child
// of it, for lack of memory. The kernel counts such kills, but does not say whose they are.
func (p *Process) killedForMemory(status unix.WaitStatus) bool {
	const childKilled = 128 + int(unix.SIGKILL) // the status with which a shell reports that
	var suspect bool
	switch {
	case p.killed:
	case p.limits.buildDir != "": // a compiler reports a killed step as any other failure
		suspect = status.ExitStatus() != 0
	default:
		suspect = status.Signal() == unix.SIGKILL || status.ExitStatus() == childKilled
	}
	return suspect && oomKills() > p.group.oomKills
}
