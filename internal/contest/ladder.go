package contest

import (
	"iter"
	"maps"
	"slices"

	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

// A table is one that a tournament has computed or begun, and that counts there.
type table struct {
	in     *store.ContestTournament
	number int
	seated []int // its bots, as the tournament's entrants

	// A table has one of these, in the order of its bots.
	sums *store.Totals
	odds []elo.Odds
}

func (t table) isExact() bool { return t.odds != nil }

// weight is the matches that the table counts as.
func (t table) weight() int64 {
	if t.isExact() {
		return t.in.MatchesPerTable()
	}
	return t.sums.Matches()
}

func (t table) complete() bool { return t.weight() == t.in.MatchesPerTable() }

// entrantAt gives the tournament's record of one of the table's bots.
func (t table) entrantAt(i int) *record.Entrant { return &t.in.Entrants[t.seated[i]] }

// tablesOf yields a tournament's tables, in the same order every time.
func tablesOf(t *store.ContestTournament) iter.Seq[table] {
	return func(yield func(table) bool) {
		for _, number := range slices.Sorted(maps.Keys(t.Totals)) {
			sums := t.Totals[number]
			if !yield(table{in: t, number: number, seated: sums.Bots, sums: sums}) {
				return
			}
		}
		for _, exact := range t.Exacts {
			if !yield(table{in: t, number: exact.Number, seated: exact.Bots, odds: exact.Odds}) {
				return
			}
		}
	}
}

// A seatedTable is a table with its bots, in the order of its sums or odds.
type seatedTable struct {
	table
	bots []botID
}

// A tableSet has one table for each group of bots.
type tableSet struct {
	list   []seatedTable
	places map[tableKey]int
}

func (s tableSet) find(key tableKey) (seatedTable, bool) {
	place, found := s.places[key]
	if !found {
		return seatedTable{}, false
	}
	return s.list[place], true
}

// add keeps the longer of two tables of the same bots. They come of a top-up, or of two processes.
func (s *tableSet) add(t seatedTable) {
	key := keyOfBots(t.bots)
	place, found := s.places[key]
	if !found {
		s.places[key] = len(s.list)
		s.list = append(s.list, t)
	} else if t.weight() > s.list[place].weight() {
		s.list[place] = t
	}
}

// A ladder is the tables of some tournaments, less those that an amendment has outdated.
type ladder struct {
	entries     *catalog
	tournaments []*store.ContestTournament
	seated      botSet // those that have a table
}

func newLadder(entries *catalog, tournaments []*store.ContestTournament) *ladder {
	l := &ladder{entries: entries, tournaments: tournaments, seated: entries.setOf(nil)}
	for t := range l.tables() {
		for _, bot := range t.bots {
			l.seated[bot] = true
		}
	}
	return l
}

// tables yields them all. It reuses the list of bots.
func (l *ladder) tables() iter.Seq[seatedTable] {
	return func(yield func(seatedTable) bool) {
		var bots []botID
		for _, t := range l.tournaments {
			outdated := make([]bool, len(t.Entrants))
			for i, e := range t.Entrants {
				outdated[i] = t.AsOf < judgedSince(l.entries.contest, e.Version)
			}
			for found := range tablesOf(t) {
				bots = bots[:0]
				for _, index := range found.seated {
					if !outdated[index] {
						bots = append(bots, l.entries.botOf(t.Entrants[index].Entry))
					}
				}
				if len(bots) == len(found.seated) && !yield(seatedTable{found, bots}) {
					return
				}
			}
		}
	}
}

// among gives the tables at which only some bots sat.
func (l *ladder) among(bots botSet) tableSet {
	count := 0
	for t := range l.tables() {
		if bots.hasAll(t.bots) {
			count++
		}
	}
	// To grow these as they fill would be most of the work.
	set := tableSet{list: make([]seatedTable, 0, count), places: make(map[tableKey]int, count)}
	for t := range l.tables() {
		if bots.hasAll(t.bots) {
			t.bots = slices.Clone(t.bots)
			set.add(t)
		}
	}
	return set
}

func (l *ladder) hasTable(entry entryID) bool { return l.seated[l.entries.botOf(entry)] }

// judgedSince gives the change before which no verdict or table of a version counts.
func judgedSince(r *record.Contest, version string) record.ChangeID {
	return max(r.Amendments.Limits, r.Amendments.Rejudged[version])
}
