//go:build unix && !linux

package sandbox

import (
	"os"
	"syscall"
)

const notAProgram = uintptr(syscall.ENOEXEC)

// family needs no state here: it is the process group.
type family struct{}

func ownBinary() (string, error) { return os.Executable() }

func onlyZombies(int) bool { return false }

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func (p *Process) adopt(Spec) error { return janitor.add(chore{Group: p.pid}) }

func (p *Process) release() {
	janitor.remove(chore{Group: p.pid})
	awaitGroup(p.pid)
}
