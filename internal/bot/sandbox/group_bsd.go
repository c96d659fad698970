//go:build unix && !linux

package sandbox

import (
	"os"
	"syscall"
)

const notAProgram = uintptr(syscall.ENOEXEC)

// group needs no state on these systems.
type group struct{}

func ownBinary() (string, error) { return os.Executable() }

func onlyZombies(int) bool { return false }

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func (p *Process) adopt(Spec) error { return cleaner.add(leftover{Group: p.pid}) }

func (p *Process) release() {
	cleaner.remove(leftover{Group: p.pid})
	awaitGroup(p.pid)
}
