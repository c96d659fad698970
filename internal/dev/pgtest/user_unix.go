//go:build unix

package pgtest

import (
	"os"
	"os/exec"
	"syscall"
)

// unprivileged takes the terminal from a command. It hands the command and its
// folder to nobody if we are root, whom PostgreSQL refuses.
func unprivileged(cmd *exec.Cmd) error {
	const nobody = 65534
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if os.Geteuid() != 0 {
		return nil
	}
	cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	return os.Chown(cmd.Dir, nobody, nobody)
}
