package sandbox

import (
	"syscall"
	"time"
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

// detached also holds the program back until it is in its job. A virtual environment's
// Python starts another at once, which would otherwise escape the job's limit.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_SUSPENDED}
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
	const access = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	process, err := windows.OpenProcess(access, false, uint32(p.pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process)
	if err := windows.AssignProcessToJobObject(p.group.job, process); err != nil {
		return err
	}
	status, _, _ := resumeProcess.Call(uintptr(process))
	if status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// resumeProcess needs no handle of a thread, which os/exec does not keep.
var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

func (p *Process) killAll() { _ = windows.TerminateJobObject(p.group.job, 1) }

// release waits for the job's processes to end, since Windows removes no folder that one still uses.
func (p *Process) release() {
	deadline := time.Now().Add(longestEnd)
	for p.group.isActive() && time.Now().Before(deadline) {
		time.Sleep(time.Millisecond)
	}
	_ = windows.CloseHandle(p.group.job)
}

// longestEnd is how long killed processes are waited for.
const longestEnd = 5 * time.Second

func (g group) isActive() bool {
	// This is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION.
	var accounts struct {
		times                                 [4]int64
		pageFaults, total, active, terminated uint32
	}
	err := windows.QueryInformationJobObject(g.job, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&accounts)), uint32(unsafe.Sizeof(accounts)), nil)
	return err == nil && accounts.active > 0
}
