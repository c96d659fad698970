//go:build !linux

package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

func systemGaps() ([]string, error) {
	return []string{"confinement needs Linux, and on " + runtime.GOOS + " a bot can do all that you can"}, nil
}

func (p *Process) usage() (cpu, waiting time.Duration, ok bool) { return 0, 0, false }

// Threads returns nothing, since only Linux places them.
func (p *Process) Threads() []int { return nil }

func start(p *Process, spec Spec) error {
	cmd := &exec.Cmd{
		Path: spec.Path, Args: spec.Args, Dir: spec.Dir, Env: spec.Env,
		Stdin: spec.Stdin, Stdout: spec.Stdout, Stderr: spec.Stderr, ExtraFiles: spec.Files,
		SysProcAttr: detached(),
	}
	if err := cmd.Start(); err != nil {
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) ||
			errors.Is(err, exec.ErrNotFound) || errors.Is(err, syscall.Errno(notAProgram)) {
			return &ExecError{Path: spec.Path, Err: errors.Unwrap(err)}
		}
		return fmt.Errorf("starting a bot: %w", err)
	}
	p.pid = cmd.Process.Pid
	if err := p.adopt(spec); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return fmt.Errorf("starting a bot: %w", err)
	}
	go func() {
		_ = cmd.Wait() // the state says it all
		p.end()
		p.release()
		p.finish(cmd.ProcessState.String())
	}()
	return nil
}
