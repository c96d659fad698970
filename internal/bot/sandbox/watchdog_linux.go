package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"time"
)

const (
	watchdogInterval  = 200 * time.Millisecond
	maxScratchEntries = 4096
	maxBuildSize      = 2 << 30
	maxBuildEntries   = 100_000
)

// watchdog kills the groups that pass a limit which the kernel does not hold them to.
// Resource limits apply to one process or one file at a time, and RLIMIT_DATA lets through a
// mapping of any size over address space that is already reserved, which is how Go allocates.
var watchdog = watchList{watched: map[*Process]bool{}}

type watchList struct {
	mu        sync.Mutex
	watched   map[*Process]bool
	scheduled bool
}

func (w *watchList) add(p *Process) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.watched[p] = true
	if !w.scheduled {
		w.scheduled = true
		time.AfterFunc(watchdogInterval, w.check)
	}
}

func (w *watchList) remove(p *Process) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.watched, p)
}

func (w *watchList) check() {
	w.mu.Lock()
	watched := maps.Clone(w.watched)
	w.mu.Unlock()

	groups := processGroups()
	for p := range watched {
		if lacksRoom(p.scratch) {
			noteFullScratch()
		}
		if reason := p.inspect(groups[p.pid]); reason != "" {
			p.killFor(reason)
		}
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	w.scheduled = len(w.watched) > 0
	if w.scheduled {
		time.AfterFunc(watchdogInterval, w.check)
	}
}

// inspect gives the limit that the group, which has these members, is past.
func (p *Process) inspect(members []int) excess {
	var tasks, memory int64
	for _, pid := range members {
		s := readStatus(pid)
		tasks += s.threads
		memory += privateMemory(pid, s)
	}
	switch {
	case p.limits.memory > 0 && memory > p.limits.memory:
		return tooMuchMemory
	case p.limits.confined && tasks > maxTasks:
		return tooManyTasks
	}
	return p.inspectFolders(members)
}

func (p *Process) inspectFolders(members []int) excess {
	if !p.limits.confined {
		return ""
	}
	deleted := deletedSize(members)
	build := p.limits.buildDir
	switch {
	case build == "" && overfull(maxScratchSize-deleted, maxScratchEntries, p.scratch):
		return tooMuchScratch
	case build != "" && overfull(maxBuildSize-deleted, maxBuildEntries, p.scratch, build):
		return tooMuchOutput
	}
	return ""
}

// deletedSize adds up the files that some processes hold open, and that no folder lists.
func deletedSize(pids []int) (total int64) {
	counted := map[uint64]bool{}
	for _, pid := range pids {
		dir := fmt.Sprintf("/proc/%d/fd/", pid)
		for _, fd := range numberedEntries(dir) {
			var file syscall.Stat_t
			err := syscall.Stat(dir+strconv.Itoa(fd), &file)
			if err == nil && file.Nlink == 0 && !counted[file.Ino] {
				counted[file.Ino] = true
				total += file.Size
			}
		}
	}
	return total
}

// overfull reports whether folders hold too much together, or hide what they hold.
func overfull(maxSize int64, maxEntries int, dirs ...string) bool {
	size := int64(0)
	entries := 0
	for ; len(dirs) > 0; dirs = dirs[1:] {
		found, err := someEntries(dirs[0], maxEntries+1)
		if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENAMETOOLONG) {
			return true
		}
		for _, info := range found {
			size += info.Size()
			entries++
			if info.IsDir() {
				dirs = append(dirs, filepath.Join(dirs[0], info.Name()))
			}
		}
		if size > maxSize || entries > maxEntries {
			return true
		}
	}
	return false
}

func someEntries(dir string, n int) ([]fs.FileInfo, error) {
	// The folder may have become a named pipe, and opening that would block.
	file, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Readdir(n)
}
