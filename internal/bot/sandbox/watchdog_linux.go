package sandbox

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"
)

const (
	watchdogInterval  = 200 * time.Millisecond
	maxScratchSize    = 256 << 20
	maxScratchEntries = 4096
	maxBuildSize      = 2 << 30
	maxBuildEntries   = 100_000
)

// watchdog kills the groups that pass a limit which the kernel does not hold them to.
// Resource limits apply to one process or one file at a time, and RLIMIT_DATA lets through a
// mapping of any size over address space that is already reserved, which is how Go allocates.
var watchdog = watchList{watched: map[*Process]limits{}}

type watchList struct {
	mu        sync.Mutex
	watched   map[*Process]limits
	scheduled bool
}

type limits struct {
	memory   int64
	confined bool
	buildDir string // "" unless the group is a build
}

func (w *watchList) add(p *Process, l limits) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.watched[p] = l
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
	for p, l := range watched {
		if reason := l.inspect(groups[p.pid], p.scratch); reason != "" {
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

func (l limits) inspect(members []int, scratch string) excess {
	var tasks, memory int64
	for _, pid := range members {
		s := readStatus(pid)
		tasks += s.threads
		memory += privateMemory(pid, s)
	}
	switch {
	case l.memory > 0 && memory > l.memory:
		return tooMuchMemory
	case l.confined && tasks > maxTasks:
		return tooManyTasks
	case l.confined && l.buildDir == "" && overfull(maxScratchSize, maxScratchEntries, scratch):
		return tooMuchScratch
	case l.confined && l.buildDir != "" && overfull(maxBuildSize, maxBuildEntries, scratch, l.buildDir):
		return tooMuchOutput
	}
	return ""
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
			size = size + info.Size()
			entries = entries + 1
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
