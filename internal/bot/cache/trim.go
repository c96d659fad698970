package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	// Entries under this size go last. They are bots' source, which resuming a
	// tournament needs and which cannot be made again.
	smallEntry = 1 << 20
	// Each file counts as at least this, which also bounds their number.
	fileOverhead = 32 << 10
)

// grew trims the cache at a process's first addition, and again whenever it has
// added a sixteenth of the limit.
func (c *Cache) grew(size int64) {
	c.mu.Lock()
	c.untilTrim -= size
	due := c.untilTrim < 0
	if due {
		c.untilTrim = c.limit / 16
	}
	c.mu.Unlock()
	if due {
		_ = c.trim() // a cache that stays too large is no reason to stop a command
	}
}

type usage struct {
	name string
	size int64
	last time.Time
}

func (c *Cache) trim() error {
	entries, total, err := c.survey()
	if err != nil || total <= c.limit {
		return err
	}
	trash, err := c.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(trash)

	lock := c.evictionLock()
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	used, err := c.leased()
	if err != nil {
		return err
	}
	for _, e := range entries {
		if total > c.limit && !used[e.name] && os.Rename(c.entry(e.name), filepath.Join(trash, e.name)) == nil {
			total -= e.size
		}
	}
	return nil
}

// survey lists the entries in the order in which they would be evicted.
func (c *Cache) survey() (entries []usage, total int64, err error) {
	dirs, err := os.ReadDir(filepath.Join(c.Dir, "entries"))
	for _, d := range dirs {
		if info, err := d.Info(); err == nil {
			e := usage{d.Name(), sizeOf(c.entry(d.Name())), info.ModTime()}
			entries = append(entries, e)
			total += e.size
		}
	}
	slices.SortFunc(entries, func(a, b usage) int {
		switch {
		case a.size >= smallEntry && b.size < smallEntry:
			return -1
		case a.size < smallEntry && b.size >= smallEntry:
			return 1
		}
		return a.last.Compare(b.last)
	})
	return entries, total, err
}

func sizeOf(dir string) (size int64) {
	_ = filepath.WalkDir(dir, func(_ string, d fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		if info, err := d.Info(); err == nil {
			size += max(info.Size(), fileOverhead)
		}
		return nil
	})
	return size
}
