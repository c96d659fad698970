package contest

import (
	"context"
	"strings"

	"github.com/dicearena/dicearena/internal/store/record"
)

// Going back to a version is a new entry that repeats the old one. So the latest
// entry that works counts as ever, and a later upload takes its place.

// GoBack makes one of a link's earlier versions count, until its deadline. The version must not be
// disqualified. Its refusals are [ErrNoLink], [ErrClosed], [ErrTooOften] and [ErrCannot].
func (c *Contest) GoBack(ctx context.Context, token, version string) error {
	entrant, err := c.paced(ctx, token)
	if err != nil {
		return err
	}
	before, err := c.read(ctx)
	if err != nil {
		return err
	}
	entry, err := before.entries.find(entrant, version)
	if err != nil {
		return err
	}
	if before.lineup.broken(entry) {
		return refuse(ErrCannot, "version %s is disqualified, so it cannot count", short(before.Entry(entry).Version))
	}
	return c.repeatEntry(ctx, before, entry, func(r *record.Contest, again *record.Entry) error {
		if _, err := admit(r, token, again.Entered); err != nil {
			return err
		}
		c.log(r, "%s goes back to version %s", r.Entrant(entrant).Name, short(again.Version))
		return checkQuota(r, *again)
	})
}

// Use makes one of an entrant's versions count, whatever the deadline, and however often it forfeits.
func (c *Contest) Use(ctx context.Context, name, version string) error {
	before, err := c.read(ctx)
	if err != nil {
		return err
	}
	if before.Closed {
		return errReopenFirst(c, before.Contest)
	}
	if _, err := entrantNamed(before.Contest, name); err != nil {
		return err
	}
	entry, err := before.entries.find(named(before.Contest, name), version)
	if err == nil {
		err = before.checkPlayable(entry)
	}
	if err != nil {
		return asUsage(err)
	}
	return c.repeatEntry(ctx, before, entry, func(r *record.Contest, again *record.Entry) error {
		again.Forced = true
		c.log(r, "the organiser makes version %s count for %s", short(again.Version), r.Entrant(again.Entrant).Name)
		if against := before.lineup.against(entry); against != nil && against.key.Occasion != record.HandIn {
			outdate(r, again.Version) // so that it can be measured once more
		}
		return nil
	})
}

// checkPlayable refuses an entry that is known to answer no view.
func (r *reading) checkPlayable(entry entryID) error {
	e := r.Entry(entry)
	why := e.Detail
	if j := r.lineup.against(entry); j != nil && !starts(j.Judgement) {
		why = j.Reason
	}
	if why == "" {
		return nil
	}
	return refuse(ErrCannot, "version %s cannot play at all, so it cannot count: %s", short(e.Version), why)
}

// repeatEntry enters an entry again as allow leaves it, unless that would change nothing.
func (c *Contest) repeatEntry(ctx context.Context, before *reading, entry entryID, allow func(*record.Contest, *record.Entry) error) error {
	err := c.change(ctx, func(r *record.Contest) error {
		again := r.Entry(entry)
		again.Repeats = before.entries.original(entry)
		again.Entered = c.now()
		logged := len(r.Log)
		if err := allow(r, &again); err != nil {
			return err
		}
		own := entriesOf(r, again.Entrant)
		last := own[len(own)-1]
		if last.Version == again.Version && last.Forced == again.Forced && !before.lineup.broken(entry) {
			r.Log = r.Log[:logged]
		} else {
			r.Entries = append(r.Entries, again)
		}
		return nil
	})
	c.wake()
	return err
}

// find gives an entrant's latest entry whose version begins so. Its refusal is [ErrCannot].
func (c *catalog) find(entrant entrantID, version string) (entryID, error) {
	const shortest = 4
	start := strings.ToLower(strings.TrimSpace(version))
	found := noEntry
	var all []string
	seen := map[string]bool{}
	for _, entry := range c.of(entrant) {
		whole := c.versionOf(entry)
		if seen[whole] {
			continue
		}
		seen[whole] = true
		all = append(all, short(whole))
		if len(start) < shortest || !strings.HasPrefix(whole, start) {
			continue
		}
		if found != noEntry {
			return noEntry, refuse(ErrCannot, "several versions begin with %s; give more of it", start)
		}
		found = entry
	}
	name := c.contest.Entrant(entrant).Name
	if len(all) == 0 {
		return noEntry, refuse(ErrCannot, "%s has handed in nothing", name)
	}
	if found == noEntry {
		return noEntry, refuse(ErrCannot, "%s has no version %.70q; from the latest, they are %.400s", name, version, strings.Join(all, ", "))
	}
	return found, nil
}
