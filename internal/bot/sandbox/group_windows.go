package sandbox

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

const notAProgram = uintptr(windows.ERROR_BAD_EXE_FORMAT)

// group is a job object, which Windows ends when its last handle closes.
type group struct{ job windows.Handle }

// cleaner has nothing to do where the system ends groups itself.
var cleaner noCleaner

type noCleaner struct{}

func (noCleaner) add(leftover) error { return nil }

func (noCleaner) remove(leftover) {}

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
}

func (p *Process) adopt(spec Spec) (err error) {
	p.group.job, err = windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			p.release()
		}
	}()
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if spec.Memory > 0 {
		limits.BasicLimitInformation.LimitFlags |= windows.JOB_OBJECT_LIMIT_JOB_MEMORY
		limits.JobMemoryLimit = uintptr(spec.Memory)
	}
	if _, err := windows.SetInformationJobObject(p.group.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	const access = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.SYNCHRONIZE
	process, err := windows.OpenProcess(access, false, uint32(p.pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process)
	err = windows.AssignProcessToJobObject(p.group.job, process)
	if state, _ := windows.WaitForSingleObject(process, 0); state == windows.WAIT_OBJECT_0 {
		return nil // a program that has already ended cannot join, and need not
	}
	return err
}

func (p *Process) killAll() { _ = windows.TerminateJobObject(p.group.job, 1) }

func (p *Process) release() { _ = windows.CloseHandle(p.group.job) }
