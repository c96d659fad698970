package sandbox

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// group is what the kernel has said of a process group.
type group struct {
	// threads has their times when they were last read, so that the time of those that end stays in the total.
	threads map[int]threadTime
	total   threadTime

	oomKills int64 // on the whole machine, before the group started
}

type threadTime struct{ cpu, waiting time.Duration }

func (p *Process) usage() (cpu, waiting time.Duration, ok bool) {
	g := &p.group
	threads := map[int]threadTime{}
	for _, pid := range processGroups()[p.pid] {
		for _, tid := range threadsOf(pid) {
			fields := bytes.Fields(readProc(fmt.Sprintf("/proc/%d/task/%d/schedstat", pid, tid)))
			if len(fields) >= 2 {
				threads[tid] = threadTime{time.Duration(integer(fields[0])), time.Duration(integer(fields[1]))}
			}
		}
	}
	if len(threads) == 0 {
		return 0, 0, false
	}
	for tid, now := range threads {
		g.total.cpu += max(0, now.cpu-g.threads[tid].cpu)
		g.total.waiting += max(0, now.waiting-g.threads[tid].waiting)
	}
	g.threads = threads
	return g.total.cpu, g.total.waiting, true
}

// Threads returns the ids of the program's threads, without those of its children.
func (p *Process) Threads() []int {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ended {
		return nil
	}
	return threadsOf(p.pid)
}

func threadsOf(pid int) []int { return numberedEntries(fmt.Sprintf("/proc/%d/task", pid)) }

// processGroups returns the system's processes by group.
func processGroups() map[int][]int {
	groups := map[int][]int{}
	for _, pid := range numberedEntries("/proc") {
		if group, err := unix.Getpgid(pid); err == nil {
			groups[group] = append(groups[group], pid)
		}
	}
	return groups
}

func onlyZombies(group int) bool {
	for _, pid := range processGroups()[group] {
		if alive(pid) {
			return false
		}
	}
	return true
}

func alive(pid int) bool {
	s := readStatus(pid)
	return s.threads > 1 || s.threads == 1 && !s.zombie
}

// status is the state of a process, and zero for one that is gone.
type status struct {
	zombie  bool // its first thread has ended
	threads int64
}

func readStatus(pid int) status {
	// The fields that follow the name, which may hold anything.
	const stateField, threadsField = 0, 17
	line := readProc(fmt.Sprintf("/proc/%d/stat", pid))
	fields := bytes.Fields(line[bytes.LastIndexByte(line, ')')+1:])
	if len(fields) <= threadsField {
		return status{}
	}
	return status{zombie: fields[stateField][0] == 'Z', threads: integer(fields[threadsField])}
}

// privateMemory returns the bytes that a process holds in memory and that no file backs.
func privateMemory(pid int, s status) int64 {
	const residentField, sharedField = 1, 2
	tids := []int{pid}
	if s.zombie { // only its other threads can tell
		tids = threadsOf(pid)
	}
	for _, tid := range tids {
		fields := bytes.Fields(readProc(fmt.Sprintf("/proc/%d/task/%d/statm", pid, tid)))
		if len(fields) > sharedField && integer(fields[residentField]) > 0 {
			return (integer(fields[residentField]) - integer(fields[sharedField])) * int64(os.Getpagesize())
		}
	}
	return 0
}

// readProc returns a short file of /proc, or nothing if its process has just ended.
func readProc(path string) []byte {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	buffer := make([]byte, 512)
	n, _ := unix.Read(fd, buffer)
	return buffer[:max(n, 0)]
}

func numberedEntries(dir string) []int {
	file, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer file.Close()
	names, _ := file.Readdirnames(0) // a process may end while it is listed
	var numbers []int
	for _, name := range names {
		if n, err := strconv.Atoi(name); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

func integer(field []byte) int64 {
	n, _ := strconv.ParseInt(string(field), 10, 64) // the kernel wrote it
	return n
}
