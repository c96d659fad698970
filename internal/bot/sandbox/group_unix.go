//go:build unix

package sandbox

import (
	"syscall"
	"time"
)

func (p *Process) killAll() { killGroup(p.pid) }

func killGroup(group int) {
	_ = syscall.Kill(-group, syscall.SIGKILL) // fails only where nobody is left
}

// awaitGroup waits for a killed group to die. It gives up on one that is stuck in the kernel.
func awaitGroup(group int) {
	for pause := 100 * time.Microsecond; pause < time.Second; pause *= 2 {
		if syscall.Kill(-group, 0) != nil || onlyZombies(group) {
			return
		}
		time.Sleep(pause)
	}
}
