package contest

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/store/record"
)

type (
	entrantID = record.EntrantID
	entryID   = record.EntryID
)

// A botID stands for all entries that have the same version: they share their
// tables. It is the number of the first of them.
type botID entryID

const (
	anchor  entryID = 0 // the entry of reference
	noEntry entryID = -1

	nobody entrantID = 0
)

// A tableKey is the same for the same bots in any order.
type tableKey string

func keyOfBots(bots []botID) tableKey {
	sorted := append(make([]botID, 0, 8), bots...)
	slices.Sort(sorted)
	key := make([]byte, 0, 32)
	for _, bot := range sorted {
		key = binary.AppendUvarint(key, uint64(bot))
	}
	return tableKey(key)
}

// A catalog looks up a contest's entries: whose they are, and as which bots they play.
type catalog struct {
	contest   *record.Contest
	byEntrant map[entrantID][]entryID // the latest first
	bots      []botID                 // by entry
}

func newCatalog(contest *record.Contest) *catalog {
	type identity struct {
		entrant entrantID
		version string
	}
	c := &catalog{contest: contest, byEntrant: map[entrantID][]entryID{}, bots: []botID{botID(anchor)}}
	first := map[identity]botID{}
	for i, e := range contest.Entries {
		entry := entryID(i + 1)
		key := identity{version: e.Version}
		if !contest.Settings.SharedRanks {
			key.entrant = e.Entrant
		}
		if _, seen := first[key]; !seen {
			first[key] = botID(entry)
		}
		c.bots = append(c.bots, first[key])
		c.byEntrant[e.Entrant] = append(c.byEntrant[e.Entrant], entry)
	}
	for _, entries := range c.byEntrant {
		slices.Reverse(entries)
	}
	return c
}

// of gives an entrant's entries, the latest first.
func (c *catalog) of(entrant entrantID) []entryID { return c.byEntrant[entrant] }

// handedIn gives an entrant's entries, the latest first, less those that only go back to another.
func (c *catalog) handedIn(entrant entrantID) []entryID {
	return slices.DeleteFunc(slices.Clone(c.of(entrant)), func(entry entryID) bool { return c.original(entry) != entry })
}

// original gives the entry to which one goes back, or else that one.
func (c *catalog) original(entry entryID) entryID {
	if earlier := c.contest.Entry(entry).Repeats; earlier != 0 {
		return earlier
	}
	return entry
}

func (c *catalog) botOf(entry entryID) botID { return c.bots[entry] }

// nameOf gives the present name of an entry's entrant.
func (c *catalog) nameOf(entry entryID) string {
	if entry == anchor {
		return builtin.Anchor
	}
	entrant := c.contest.Entry(entry).Entrant
	return c.contest.Entrant(entrant).Name
}

func (c *catalog) versionOf(entry entryID) string {
	if entry == anchor {
		version, _ := builtin.Version(builtin.Anchor)
		return version
	}
	return c.contest.Entry(entry).Version
}

func (c *catalog) sortedByName(entries []entryID) []entryID {
	byName := func(a, b entryID) int { return strings.Compare(c.nameOf(a), c.nameOf(b)) }
	return slices.SortedFunc(slices.Values(entries), byName)
}

// distinct keeps one of some entries for each bot: the first, or else one that is a gauntlet.
func (c *catalog) distinct(entries []entryID) (kept []entryID) {
	places := map[botID]int{}
	for _, entry := range entries {
		place, seen := places[c.botOf(entry)]
		if !seen {
			places[c.botOf(entry)] = len(kept)
			kept = append(kept, entry)
		} else if c.isGauntlet(entry) {
			kept[place] = entry
		}
	}
	return kept
}

func (c *catalog) isGauntlet(entry entryID) bool {
	return slices.Contains(c.contest.Settings.Gauntlets, c.nameOf(entry))
}

// setOf gives the bots of some entries.
func (c *catalog) setOf(entries []entryID) botSet {
	set := make(botSet, len(c.bots))
	for _, entry := range entries {
		set[c.botOf(entry)] = true
	}
	return set
}

// A botSet is indexed by the bot.
type botSet []bool

func (s botSet) hasAll(bots []botID) bool {
	return !slices.ContainsFunc(bots, func(bot botID) bool { return !s[bot] })
}

// botsOf gives that of each of some entries.
func (c *catalog) botsOf(entries []entryID) []botID {
	bots := make([]botID, 0, 8)
	for _, entry := range entries {
		bots = append(bots, c.botOf(entry))
	}
	return bots
}

// keyOf gives the key of a table of entries.
func (c *catalog) keyOf(entries []entryID) tableKey { return keyOfBots(c.botsOf(entries)) }

// plannedTables gives the entries at each of a plan's tables that counts.
func plannedTables(plan *record.Plan) (tables [][]entryID) {
	for _, seated := range plan.Tables() {
		if plan.Counts(seated) {
			tables = append(tables, entriesAt(plan, seated))
		}
	}
	return tables
}

// entriesAt gives those of some of a plan's entrants.
func entriesAt(plan *record.Plan, seated []int) []entryID {
	entries := make([]entryID, len(seated))
	for i, index := range seated {
		entries[i] = plan.Entrants[index].Entry
	}
	return entries
}
