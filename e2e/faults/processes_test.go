//go:build linux

package faults

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/dev/clitest"
)

type process struct {
	pid, parent int
	name        string
}

// processes lists those that are alive.
func processes() []process {
	entries, _ := os.ReadDir("/proc")
	var pids []int
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return alive(pids)
}

func alive(pids []int) (found []process) {
	for _, pid := range pids {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // it may have ended
		open := strings.IndexByte(string(stat), '(')
		end := strings.LastIndexByte(string(stat), ')')
		if open < 0 {
			continue
		}
		p := process{pid: pid, name: string(stat[open+1 : end])}
		var state string
		if _, err := fmt.Sscan(string(stat[end+1:]), &state, &p.parent); err == nil && state != "Z" {
			found = append(found, p)
		}
	}
	return found
}

func descendants(pid int) []int {
	family := []int{pid}
	all := processes()
	for i := 0; i < len(family); i++ {
		for _, p := range all {
			if p.parent == family[i] {
				family = append(family, p.pid)
			}
		}
	}
	return family[1:]
}

func awaitEnd(t *testing.T, pids []int) {
	t.Helper()
	for deadline := time.Now().Add(clitest.Patience); len(alive(pids)) > 0; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("these remain: %+v", alive(pids))
		}
	}
}

var sleepers atomic.Int64

// newSleeper returns an argument for sleep that no other has, and a way to recognise it.
func newSleeper() (seconds string, is func(process) bool) {
	seconds = fmt.Sprintf("600.%d0%d", os.Getpid(), sleepers.Add(1))
	return seconds, func(p process) bool {
		if p.name != "sleep" {
			return false
		}
		line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", p.pid))
		return string(line) == "sleep\x00"+seconds+"\x00"
	}
}

func TestChildrenDoNotOutliveATournament(t *testing.T) {
	t.Parallel()
	for name, withHabit := range map[string]func(string) bot{"go": goBot, "python": pythonBot} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			seconds, isChild := newSleeper()
			same(t, "result", play(t, withHabit("first breed "+seconds)), blameless(t))
			if slices.ContainsFunc(processes(), isChild) {
				t.Error("a child remains")
			}
		})
	}
}

func TestAHungBotAndItsChildrenEndWithTheArena(t *testing.T) {
	t.Parallel()
	for signal, status := range map[os.Signal]int{os.Interrupt: 130, os.Kill: -1} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			seconds, isChild := newSleeper()
			u := newUser(t)
			entry := fileBot("run", "#!/bin/sh\ntrap '' INT TERM HUP\n(sleep "+seconds+" &)\nkill -STOP $$\n")(t, u)
			run := u.Start(runArgs(entry, "--start-time", "1h")...)
			run.Until("the bot has a child", func() bool { return slices.ContainsFunc(processes(), isChild) })
			family := descendants(run.Pid())
			run.Signal(signal)
			run.Wait().Expect(status)
			awaitEnd(t, family)
			for _, p := range processes() {
				if isChild(p) {
					awaitEnd(t, []int{p.pid})
				}
			}
		})
	}
}
