// Package cache keeps snapshots and builds of bots between commands.
//
// An entry is a folder, named after its content, that appears whole or not at
// all. Any number of processes may share the cache. It stays near its size
// limit by dropping what was used longest ago, but never an entry that a
// running process has asked for.
package cache

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/gofrs/flock"
)

const defaultLimit = 1 << 30

// A Cache is one cache folder, as this process uses it.
type Cache struct {
	// Dir is the folder's real, absolute path.
	Dir   string
	limit int64

	mu        sync.Mutex
	lease     *lease
	untilTrim int64 // bytes that may be added before the size is checked again
}

// opened holds one Cache per folder, since a lease belongs to the process.
var opened sync.Map

// Open returns the cache in DICEARENA_CACHE, or else in the user's cache folder.
func Open() (*Cache, error) {
	dir, err := Locate()
	if err == nil {
		dir, err = prepare(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the cache of bots: %w; set DICEARENA_CACHE to a folder that you can write", err)
	}
	limit := uint64(defaultLimit)
	if text := os.Getenv("DICEARENA_CACHE_SIZE"); text != "" {
		limit, err = humanize.ParseBytes(text)
		if err != nil {
			return nil, fmt.Errorf("DICEARENA_CACHE_SIZE is %q, which is not a size such as 2GiB", text)
		}
	}
	c, _ := opened.LoadOrStore(dir, &Cache{Dir: dir, limit: int64(min(limit, 1<<62))})
	return c.(*Cache), nil
}

// Locate gives the folder that [Open] uses.
func Locate() (string, error) {
	if dir := os.Getenv("DICEARENA_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	if base, err := os.UserCacheDir(); err == nil {
		if dir := filepath.Join(base, "dicearena"); os.MkdirAll(dir, 0o700) == nil {
			return dir, nil
		}
	}
	// Anyone can write in the temporary folder, so the name may have been taken.
	dir := filepath.Join(os.TempDir(), fmt.Sprintf("dicearena-cache-%d", os.Getuid()))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || !isPrivate(info) {
		return "", fmt.Errorf("%s is not a private folder", dir)
	}
	return filepath.Abs(dir)
}

func prepare(dir string) (string, error) {
	for _, sub := range []string{"entries", "leases", "locks"} {
		if err := os.MkdirAll(filepath.Join(dir, sub), 0o700); err != nil {
			return "", err
		}
	}
	return filepath.EvalSymlinks(dir)
}

// Find returns an entry's folder and whether it exists. From now on the entry
// is safe from eviction, until the process ends or calls Release as often.
func (c *Cache) Find(name string) (dir string, found bool, err error) {
	if err := c.pin(name); err != nil {
		return "", false, fmt.Errorf("cannot use the cache of bots: %w", err)
	}
	return c.entry(name), c.markUsed(name), nil
}

// ReadFile reads one file of an entry. It needs no Find, since eviction takes nothing from a file that is open.
func (c *Cache) ReadFile(name, file string) ([]byte, error) {
	c.markUsed(name)
	return os.ReadFile(filepath.Join(c.entry(name), file))
}

// markUsed puts an entry last in the order of eviction, and reports whether it exists.
func (c *Cache) markUsed(name string) bool {
	now := time.Now()
	return os.Chtimes(c.entry(name), now, now) == nil
}

// Has reports whether an entry exists just now. It may be evicted at any time.
func (c *Cache) Has(name string) bool {
	_, err := os.Stat(c.entry(name))
	return err == nil
}

// Add makes an entry, for which Find has been called, from what fill puts in an
// empty folder. If another process was quicker, that one's entry stays.
func (c *Cache) Add(name string, fill func(dir string) error) error {
	dir, err := c.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := fill(dir); err != nil {
		return err
	}
	size := sizeOf(dir)
	if err := os.Rename(dir, c.entry(name)); err != nil {
		if _, gone := os.Stat(c.entry(name)); gone != nil {
			return err
		}
	}
	c.grew(size)
	return nil
}

// Discard removes an entry, if there is one.
func (c *Cache) Discard(name string) error {
	if !c.Has(name) { // to remove even an empty folder may wait for the disk
		return nil
	}
	trash, err := c.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(trash)
	if err := os.Rename(c.entry(name), filepath.Join(trash, name)); !os.IsNotExist(err) {
		return err
	}
	return nil
}

// TempDir makes a folder for the caller to remove. If the process dies first, a
// later one removes it.
func (c *Cache) TempDir() (string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.takeLease(); err != nil {
		return "", err
	}
	if err := os.MkdirAll(c.lease.tempDir(), 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(c.lease.tempDir(), "")
}

// Lock waits until no other goroutine or process holds the lock of this name.
// Locks are files that stay, so callers keep to a small set of names.
func (c *Cache) Lock(ctx context.Context, name string) (unlock func(), err error) {
	lock := flock.New(filepath.Join(c.Dir, "locks", name))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

func (c *Cache) entry(name string) string { return filepath.Join(c.Dir, "entries", name) }

// Key is a short hash of the parts, with which to name an entry after its content.
func Key(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:16])
}
