package process

import (
	"os/exec"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

func coresOf(t *testing.T, thread int) (cores unix.CPUSet) {
	t.Helper()
	if err := unix.SchedGetaffinity(thread, &cores); err != nil {
		t.Fatal(err)
	}
	return cores
}

// sleepers stands for a program of several threads.
type sleepers struct {
	processGroup
	ids []int
}

func (s sleepers) Threads() []int { return s.ids }

func TestAWorkerSharesItsCoreWithItsBotsAlone(t *testing.T) {
	workers := runtime.NumCPU()
	if TakeCore(workers+1) != nil || TakeCore(workers-1) != nil {
		t.Fatal("a core was taken though there is not one for each worker")
	}
	if workers == 1 {
		return
	}
	var program sleepers
	for range 2 {
		cmd := exec.CommandContext(t.Context(), "sleep", "60")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = cmd.Wait() })
		program.ids = append(program.ids, cmd.Process.Pid)
	}
	runtime.LockOSThread() // so that the thread can be looked at afterwards
	defer runtime.UnlockOSThread()
	bot := &child{group: program}
	free := coresOf(t, 0)
	seen := map[unix.CPUSet]bool{}

	var held []*Core
	for range workers {
		core := TakeCore(workers)
		core.bring(bot)
		own := coresOf(t, 0)
		if own.Count() != 1 || seen[own] {
			t.Errorf("the worker has %d cores, or another's", own.Count())
		}
		for _, thread := range program.ids {
			if coresOf(t, thread) != own {
				t.Error("a thread of the bot is not on its worker's core")
			}
		}
		held = append([]*Core{core}, held...)
		seen[own] = true
	}
	if TakeCore(workers) != nil {
		t.Error("a core was taken twice")
	}
	for _, core := range held {
		core.Leave()
	}
	if coresOf(t, 0) != free || len(freeCores) != workers {
		t.Error("the worker is still bound, or a core was not given back")
	}
}
