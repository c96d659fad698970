package contest

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

type (
	entrantID = record.EntrantID
	entryID   = record.EntryID
)

// A botID stands for all entries of one entrant that have the same version: they
// share their tables. It is the number of the first of them.
type botID entryID

const (
	anchor  entryID = 0 // the entry of reference
	noEntry entryID = -1

	nobody entrantID = 0
)

// A tableKey is the same for the same bots in any order.
type tableKey string

func keyOfBots(bots []botID) tableKey {
	var key []byte
	for _, bot := range slices.Sorted(slices.Values(bots)) {
		key = strconv.AppendInt(key, int64(bot), 10)
		key = append(key, ' ')
	}
	return tableKey(key)
}

// A table is one that a tournament has begun, and that counts there.
type table struct {
	in     *store.ContestTournament
	number int
	sums   *store.Totals
	bots   []botID // in the order of the sums
}

func (t table) complete() bool { return t.sums.Matches() == t.in.MatchesPerTable() }

// entrantAt gives the tournament's record of one of the table's bots.
func (t table) entrantAt(i int) record.Entrant { return t.in.Entrants[t.sums.Bots[i]] }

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
		key := identity{e.Entrant, e.Version}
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

// keyOf gives the key of a table of entries.
func (c *catalog) keyOf(entries []entryID) tableKey {
	bots := make([]botID, len(entries))
	for i, entry := range entries {
		bots[i] = c.botOf(entry)
	}
	return keyOfBots(bots)
}

// botsAt gives the bots of some of a plan's entrants.
func (c *catalog) botsAt(plan *record.Plan, seated []int) []botID {
	bots := make([]botID, len(seated))
	for i, index := range seated {
		bots[i] = c.botOf(plan.Entrants[index].Entry)
	}
	return bots
}

// begunTables gives the tables of a tournament that have matches and count.
func (c *catalog) begunTables(t *store.ContestTournament) (tables []table) {
	for number, sums := range t.Totals {
		tables = append(tables, table{t, number, sums, c.botsAt(t.Plan, sums.Bots)})
	}
	return tables
}

// plannedTables gives the bots at each of a plan's tables that counts.
func (c *catalog) plannedTables(plan *record.Plan) map[tableKey][]botID {
	tables := map[tableKey][]botID{}
	for _, seated := range plan.Tables() {
		if plan.Counts(seated) {
			bots := c.botsAt(plan, seated)
			tables[keyOfBots(bots)] = bots
		}
	}
	return tables
}
