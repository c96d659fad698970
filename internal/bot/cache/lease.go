package cache

import (
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gofrs/flock"
)

// A lease lists the entries that one process uses. It counts while its lock is
// held, so it costs one open file however many entries there are, and ends with
// the process however that dies.
type lease struct {
	path string // without an extension
	lock *flock.Flock
	pins map[string]int
	// released counts the lines of the list that take a name off it again.
	released int
}

func leaseAt(path string) *lease {
	return &lease{path: path, lock: flock.New(path + ".lock"), pins: map[string]int{}}
}

func (l *lease) list() string    { return l.path + ".txt" }
func (l *lease) tempDir() string { return l.path + ".tmp" }

// clear removes what the lease's last holder left.
func (l *lease) clear() {
	_ = os.Remove(l.list())
	_ = os.RemoveAll(l.tempDir())
}

// takeLease takes the first lease that is free, if the process has none.
func (c *Cache) takeLease() error {
	for n := 0; c.lease == nil; n++ {
		l := leaseAt(filepath.Join(c.Dir, "leases", strconv.Itoa(n)))
		free, err := l.lock.TryLock()
		if err != nil {
			return err
		}
		if free {
			l.clear()
			c.lease = l
		}
	}
	return nil
}

// evictionLock is held exclusively while entries are chosen for eviction, and
// shared while a lease changes.
func (c *Cache) evictionLock() *flock.Flock {
	return flock.New(filepath.Join(c.Dir, "locks", "eviction"))
}

func (c *Cache) pin(name string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.takeLease(); err != nil {
		return err
	}
	if c.lease.pins[name] == 0 {
		if err := c.writeLease(os.O_APPEND, name+"\n"); err != nil {
			return err
		}
	}
	c.lease.pins[name]++
	return nil
}

// Release undoes one call of Find.
func (c *Cache) Release(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lease == nil || c.lease.pins[name] == 0 {
		return
	}
	c.lease.pins[name]--
	if c.lease.pins[name] > 0 {
		return
	}
	delete(c.lease.pins, name)
	// A file system may write a truncated file out at once, so the list is seldom rewritten.
	const mostReleased = 1000
	c.lease.released++
	if c.lease.released <= mostReleased {
		_ = c.writeLease(os.O_APPEND, releasedMark+name+"\n") // at worst the entry stays
		return
	}
	c.lease.released = 0
	var list strings.Builder
	for name := range c.lease.pins {
		list.WriteString(name + "\n")
	}
	_ = c.writeLease(os.O_TRUNC, list.String()) // likewise
}

func (c *Cache) writeLease(mode int, text string) error {
	lock := c.evictionLock()
	if err := lock.RLock(); err != nil {
		return err
	}
	defer lock.Close()
	f, err := os.OpenFile(c.lease.list(), os.O_WRONLY|os.O_CREATE|mode, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = f.WriteString(text)
	return err
}

// leased returns the entries that running processes use, and clears up after
// those that have ended.
func (c *Cache) leased() (map[string]bool, error) {
	files, err := os.ReadDir(filepath.Join(c.Dir, "leases"))
	if err != nil {
		return nil, err
	}
	used := map[string]bool{}
	for _, f := range files {
		name, ok := strings.CutSuffix(f.Name(), ".lock")
		if !ok {
			continue
		}
		l := leaseAt(filepath.Join(c.Dir, "leases", name))
		if free, _ := l.lock.TryLock(); free {
			l.clear()
			_ = l.lock.Close()
			continue
		}
		list, err := os.ReadFile(l.list())
		if err != nil && !os.IsNotExist(err) {
			return nil, err
		}
		maps.Copy(used, pinnedIn(string(list)))
	}
	return used, nil
}

// releasedMark begins a line of a lease's list that takes a name off it.
const releasedMark = "-"

func pinnedIn(list string) map[string]bool {
	pinned := map[string]bool{}
	for line := range strings.FieldsSeq(list) {
		if name, ok := strings.CutPrefix(line, releasedMark); ok {
			delete(pinned, name)
		} else {
			pinned[line] = true
		}
	}
	return pinned
}
