package host

import (
	"cmp"

	"github.com/dicearena/dicearena/internal/bot/cache"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/sandbox"
)

// AdmitEntries fails where other people's bots cannot be fully confined, unless the user chose to
// run them all the same. [Host.Prepare] asks it for each entry. A command that is about to run
// entries asks it first, so that it refuses before it stores anything.
func (h *Host) AdmitEntries() error {
	warning, err := sandbox.Check(cmp.Or(h.given.Sandbox, sandbox.Require))
	if warning != "" {
		h.Notice(warningPrefix + warning)
	}
	return err
}

// admit decides whether a bot may run with the confinement that this system has.
func (h *Host) admit(m manifest.Manifest) error {
	if m.IsEntry() {
		return h.AdmitEntries()
	}
	if m.Builtin {
		return nil
	}
	// A bot that the user names is most often their own, so once is enough to tell them.
	warning, err := sandbox.Check(h.Limits.Sandbox)
	if warning != "" && isNews(warning) {
		h.Notice(warningPrefix + warning)
	}
	return err
}

// isNews reports whether no earlier command has given this text, and notes in the cache that one has now.
func isNews(text string) bool {
	c, err := cache.Open()
	if err != nil {
		return true
	}
	name := "told-" + cache.Key(text)
	_, told, err := c.Find(name)
	if err != nil {
		return true
	}
	defer c.Release(name)
	if !told {
		_ = c.Add(name, func(string) error { return nil }) // at worst it is told again
	}
	return !told
}
