//go:build unix

package source

import (
	"os/exec"
	"syscall"
)

// holdForks keeps this process from forking until the result is called. A child
// that inherited a program still open for writing would make it fail to start
// with "text file busy".
func holdForks() (release func()) {
	syscall.ForkLock.RLock()
	return syscall.ForkLock.RUnlock
}

// killTreeOnCancel makes a cancelled go command take its compilers with it.
func killTreeOnCancel(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
