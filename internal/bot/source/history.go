package source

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
)

// The cache lists the versions that were played from each path, and under each
// name. A list is an entry like any other, so the oldest are evicted.

const (
	historyFile = "history.json"
	maxHistory  = 200
)

// A played is one version of a bot's files, with no options. Its JSON is kept in the cache.
type played struct {
	Version string `json:"version"`
	Origin  string `json:"origin"`

	name string // in a database
}

func historyOfPath(path string) string { return "history-" + cache.Key("path", realPath(path)) }
func historyOfName(name string) string { return "history-" + cache.Key("name", name) }

// readHistory gives a list, the latest first. One that cannot be read is empty.
func readHistory(c *cache.Cache, list string) (history []played) {
	dir, _, err := c.Find(list)
	if err != nil {
		return nil
	}
	defer c.Release(list)
	if text, err := os.ReadFile(filepath.Join(dir, historyFile)); err != nil || json.Unmarshal(text, &history) != nil {
		return nil
	}
	return history
}

// changeHistory rewrites a list. A failure only makes a version harder to find.
func changeHistory(c *cache.Cache, list string, change func([]played) []played) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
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
	if draft := filepath.Join(dir, "draft"); os.WriteFile(draft, text, 0o600) == nil {
		_ = os.Rename(draft, filepath.Join(dir, historyFile))
	}
}

func withoutVersion(history []played, version string) []played {
	return slices.DeleteFunc(history, func(p played) bool { return p.Version == version })
}

// asPlayed is the record of a user's bot.
func (e Entrant) asPlayed() played {
	e.origin.Warnings = nil
	bare := e.WithOptions(nil)
	return played{Version: bare.Version, Origin: bare.Origin()}
}

func (p played) putFirst(history []played) []played {
	return slices.Insert(withoutVersion(history, p.Version), 0, p)
}

// isAtPath reports whether the entrant is what lay at a path when a user named it.
func (e Entrant) isAtPath() bool { return e.snap != nil && e.path != "" && e.earlier == nil }

// remember lists an entrant that is about to play. A version that has played
// before may not be started again, if its answers are known.
func (e Entrant) remember() {
	if e.Arg == "" {
		return
	}
	name, _, _ := strings.Cut(cmp.Or(e.stem, e.Name), "@")
	p := e.asPlayed()
	changeHistory(e.snap.Cache, historyOfName(name), p.putFirst)
	if e.isAtPath() && slices.ContainsFunc(readHistory(e.snap.Cache, historyOfPath(e.path)), func(old played) bool { return old.Version == p.Version }) {
		e.Played()
	}
}

// Played makes the entrant the last version that was played from its path. It is
// for a bot that has started, so that @previous is never a draft that cannot.
func (e Entrant) Played() {
	if e.isAtPath() {
		changeHistory(e.snap.Cache, historyOfPath(e.path), e.asPlayed().putFirst)
	}
}
