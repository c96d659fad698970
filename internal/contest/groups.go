package contest

import (
	"maps"
	"slices"

	"github.com/dicearena/dicearena/internal/store/record"
)

// A grouping says which of the ladder's tables share a tournament, so that none waits for a slower one.
type grouping struct {
	*reading
	speeds map[entryID]speed // filled in as they are needed
}

func newGrouping(r *reading) grouping { return grouping{r, map[entryID]speed{}} }

// speedOf gives that of a table's slowest bot.
func (g grouping) speedOf(table []entryID) (slowest speed) {
	if !g.Settings.Exact || g.rules.Players() > 2 {
		slowest = ordinary
	}
	for _, entry := range table {
		if _, known := g.speeds[entry]; !known {
			g.speeds[entry] = g.lineup.speedOf(entry)
		}
		slowest = max(slowest, g.speeds[entry])
	}
	return slowest
}

// divide gives the tournaments to start for some tables, the quickest first: the exact
// tables, the ordinary ones, those of each slow bot, and those of several slow bots. A slow
// bot is in one at a time, since each may begin by asking it every position.
func (g grouping) divide(tables [][]entryID) [][][]entryID {
	busy := g.entries.setOf(nil)
	for _, t := range g.unfinished(record.Ladder) {
		for _, e := range t.Entrants {
			busy[g.entries.botOf(e.Entry)] = true
		}
	}
	isBusy := func(entry entryID) bool { return busy[g.entries.botOf(entry)] }
	groups := make([][][]entryID, slow) // by speed
	own := map[entryID][][]entryID{}
	var shared [][]entryID
	for _, table := range tables {
		speed := g.speedOf(table)
		if speed < slow {
			groups[speed] = append(groups[speed], table)
			continue
		}
		slowBots := g.slowAt(table)
		switch {
		case slices.ContainsFunc(slowBots, isBusy):
		case len(slowBots) == 1:
			own[slowBots[0]] = append(own[slowBots[0]], table)
		default:
			shared = append(shared, table)
		}
	}
	for _, entry := range slices.Sorted(maps.Keys(own)) {
		groups = append(groups, own[entry])
	}
	hasOwn := func(entry entryID) bool { return own[entry] != nil }
	shared = slices.DeleteFunc(shared, func(table []entryID) bool { return slices.ContainsFunc(table, hasOwn) })
	groups = append(groups, shared)
	return slices.DeleteFunc(groups, func(group [][]entryID) bool { return len(group) == 0 })
}

// slowAt gives the slow entries of a table whose speed is known.
func (g grouping) slowAt(table []entryID) []entryID {
	return slices.DeleteFunc(slices.Clone(table), func(entry entryID) bool { return g.speeds[entry] != slow })
}
