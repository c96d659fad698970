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
	patrolInterval    = 200 * time.Millisecond
	maxScratchSize    = 256 << 20
	maxScratchEntries = 4096
)

// patrol kills the families that pass a limit which the kernel does not hold them to.
// Resource limits apply to one process or one file at a time, and RLIMIT_DATA lets through a
// mapping of any size over address space that is already reserved, which is how Go allocates.
var patrol = rounds{families: map[*Process]allowance{}}

type rounds struct {
	mu       sync.Mutex
	families map[*Process]allowance
	due      bool
}

type allowance struct {
	memory   int64
	confined bool
}

func (r *rounds) add(p *Process, a allowance) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.families[p] = a
	if !r.due {
		r.due = true
		time.AfterFunc(patrolInterval, r.walk)
	}
}

func (r *rounds) remove(p *Process) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.families, p)
}

func (r *rounds) walk() {
	r.mu.Lock()
	families := maps.Clone(r.families)
	r.mu.Unlock()

	groups := processGroups()
	for p, a := range families {
		if reason := a.inspect(groups[p.pid], p.scratch); reason != "" {
			p.killFor(reason)
		}
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	if r.due = len(r.families) > 0; r.due {
		time.AfterFunc(patrolInterval, r.walk)
	}
}

func (a allowance) inspect(members []int, scratch string) excess {
	var tasks, memory int64
	for _, pid := range members {
		s := readStatus(pid)
		tasks += s.threads
		memory += privateMemory(pid, s)
	}
	switch {
	case a.memory > 0 && memory > a.memory:
		return tooMuchMemory
	case a.confined && tasks > maxTasks:
		return tooManyTasks
	case a.confined && overfull(scratch):
		return tooMuchScratch
	}
	return ""
}

// overfull reports whether a scratch folder holds too much, or hides what it holds.
func overfull(scratch string) bool {
	var size, entries int64
	for dirs := []string{scratch}; len(dirs) > 0; dirs = dirs[1:] {
		found, err := someEntries(dirs[0])
		if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENAMETOOLONG) {
			return true
		}
		for _, info := range found {
			size, entries = size+info.Size(), entries+1
			if info.IsDir() {
				dirs = append(dirs, filepath.Join(dirs[0], info.Name()))
			}
		}
		if size > maxScratchSize || entries > maxScratchEntries {
			return true
		}
	}
	return false
}

func someEntries(dir string) ([]fs.FileInfo, error) {
	// The folder may have become a named pipe, and opening that would block.
	file, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Readdir(maxScratchEntries + 1)
}
