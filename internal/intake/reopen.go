package intake

import (
	"cmp"
	"fmt"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/disk"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/snapshot"
)

// Reopen finds the files of a stored manifest: in the cache, or else at its
// path, if what is there now is the same version.
func Reopen(name, version, origin string) (manifest.Manifest, error) {
	m, err := manifest.Parse(name, version, origin)
	if err != nil || !m.Record.HasFiles() {
		return m, err
	}
	c, err := cache.Open()
	if err != nil {
		return manifest.Manifest{}, err
	}
	if cached, err := snapshot.Open(c, m.Record.SnapshotID); err == nil {
		if m.Record.Version(cached.Files) == version {
			m.Snapshot = cached
			return m, nil
		}
		cached.Release()
	}
	return readAgain(m)
}

// readAgain reads a bot from where it once came.
func readAgain(m manifest.Manifest) (manifest.Manifest, error) {
	from := cmp.Or(m.Record.Class, m.Record.Source)
	if !disk.Exists(from) && m.Record.Commit == "" {
		return manifest.Manifest{}, fmt.Errorf("the bot %q is no longer in the cache, and %s is gone", m.Name, cmp.Or(from, m.Shown))
	}
	d := draft{Manifest: m, former: &m.Record.Layout}
	var err error
	switch {
	case m.Record.Class != "":
		d, err = d.reloadFromClass()
	case m.Record.Commit != "":
		d, err = d.loadCommit(m.Record.Commit)
	default:
		d, err = d.load()
	}
	if err != nil {
		return manifest.Manifest{}, fmt.Errorf("the bot %q is no longer in the cache: %w", m.Name, err)
	}
	if d.Version != m.Version {
		d.Release()
		return manifest.Manifest{}, fmt.Errorf("the bot %q has changed (%s), and the version that was entered is no longer in the cache", m.Name, from)
	}
	// The same files are run as they were, whatever today's rules would choose.
	d.Record.Kind = m.Record.Kind
	d.Record.Entry = m.Record.Entry
	return d.Manifest, nil
}
