//go:build unix

package lang

import (
	"os/exec"
	"syscall"
)

// killTreeOnCancel makes a cancelled go command take its compilers with it.
func killTreeOnCancel(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
