package manifest

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/disk"
)

// The cache lists the versions that were played from each path, and under each
// name. A list is an entry like any other, so the oldest are evicted.

const (
	historyFile = "history.json"
	maxHistory  = 200
)

// A Past is one version of a bot's files, with no options. Its JSON is kept in the cache.
type Past struct {
	Version string `json:"version"`
	Origin  string `json:"origin"`
}

func historyOfPath(path string) string { return "history-" + cache.Key("path", disk.RealPath(path)) }
func historyOfName(name string) string { return "history-" + cache.Key("name", name) }

// PlayedFrom lists the versions that were played from an absolute path, the latest first.
func PlayedFrom(c *cache.Cache, path string) []Past { return readHistory(c, historyOfPath(path)) }

// PlayedAs lists the versions that were played under a name, the latest first.
func PlayedAs(c *cache.Cache, name string) []Past { return readHistory(c, historyOfName(name)) }

// readHistory gives a list, the latest first. One that cannot be read is empty.
func readHistory(c *cache.Cache, list string) (history []Past) {
	text, err := c.ReadFile(list, historyFile)
	if err != nil || json.Unmarshal(text, &history) != nil {
		return nil
	}
	return history
}

// changeHistory rewrites a list. A failure only makes a version harder to find.
func changeHistory(c *cache.Cache, list string, change func([]Past) []Past) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	// Lists whose hashes begin alike share a lock, so that few lock files are left.
	unlock, err := c.Lock(ctx, list[:len("history-")+1])
	if err != nil {
		return
	}
	defer unlock()
	before := readHistory(c, list)
	after := change(slices.Clone(before))
	if slices.Equal(before, after) {
		return
	}
	dir, found, err := c.Find(list)
	if err != nil {
		return
	}
	defer c.Release(list)
	if !found {
		_ = c.Add(list, func(string) error { return nil })
	}
	text, _ := json.Marshal(after[:min(len(after), maxHistory)]) // strings always encode
	draft := filepath.Join(dir, "draft")
	if err := os.WriteFile(draft, text, 0o600); err == nil {
		_ = os.Rename(draft, filepath.Join(dir, historyFile))
	}
}

func withoutVersion(history []Past, version string) []Past {
	return slices.DeleteFunc(history, func(p Past) bool { return p.Version == version })
}

// asPlayed is the record of a user's bot.
func (m Manifest) asPlayed() Past {
	m.Record.Warnings = nil
	bare := m.WithOptions(nil)
	return Past{Version: bare.Version, Origin: bare.Origin()}
}

func (p Past) putFirst(history []Past) []Past {
	return slices.Insert(withoutVersion(history, p.Version), 0, p)
}

// isAtPath reports whether the bot is what lay at a path when a user named it.
func (m Manifest) isAtPath() bool { return m.Snapshot != nil && m.At != "" }

// remember lists a bot that is about to play. A version that has played
// before may not be started again, if its answers are known.
func (m Manifest) remember() {
	if m.Arg == "" {
		return
	}
	name, _, _ := strings.Cut(cmp.Or(m.Stem, m.Name), "@")
	p := m.asPlayed()
	changeHistory(m.Snapshot.Cache, historyOfName(name), p.putFirst)
	if !m.isAtPath() {
		return
	}
	history := PlayedFrom(m.Snapshot.Cache, m.At)
	if slices.ContainsFunc(history, func(old Past) bool { return old.Version == p.Version }) {
		m.Played()
	}
}

// Played makes the bot the last version that was played from its path. It is
// for a bot that has started, so that @previous is never a draft that cannot.
func (m Manifest) Played() {
	if m.isAtPath() {
		changeHistory(m.Snapshot.Cache, historyOfPath(m.At), m.asPlayed().putFirst)
	}
}
