package contest

import (
	"cmp"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/dicearena/dicearena/internal/store"
)

// A job is a piece of work that a scheduler has started.
type job struct {
	kind      jobKind
	tables    map[tableKey]bool // of a tournament
	newcomers []botID           // the bots at them that are not proven
	recovered bool              // what a probe has found; it is read once the job is done

	began   time.Time
	cancel  func()
	resting atomic.Bool
}

type jobKind int

const (
	playing   jobKind = iota // a tournament of the ladder
	examining                // what nobody's rank waits for: coaching, or the exhibition
	probing                  // whether entries that waited for the machine can play
)

func tournamentJob(r *reading, tables [][]entryID) *job {
	j := &job{kind: playing, tables: map[tableKey]bool{}}
	for _, table := range tables {
		j.tables[r.entries.keyOf(table)] = true
		j.newcomers = append(j.newcomers, r.ladder.newcomersAt(table)...)
	}
	slices.Sort(j.newcomers)
	j.newcomers = slices.Compact(j.newcomers)
	return j
}

// resumingJob is that of a stored tournament.
func resumingJob(r *reading, t *store.ContestTournament) *job {
	var tables [][]entryID
	for _, bots := range r.entries.plannedTables(t.Plan) {
		table := make([]entryID, len(bots))
		for i, bot := range bots {
			table[i] = entryID(bot)
		}
		tables = append(tables, table)
	}
	return tournamentJob(r, tables)
}

// hasTurn reports whether a job is a tournament that still keeps the next from starting.
func (j *job) hasTurn() bool { return j.kind == playing && time.Since(j.began) < turnTime }

// A jobSet has the jobs that are not done.
type jobSet map[*job]bool

// count counts some of the jobs that are not resting.
func (s jobSet) count(counts func(*job) bool) (n int) {
	for j := range s {
		if !j.resting.Load() && counts(j) {
			n++
		}
	}
	return n
}

// has reports whether a job of a kind is at work or resting.
func (s jobSet) has(kind jobKind) bool {
	for j := range s {
		if j.kind == kind {
			return true
		}
	}
	return false
}

// claimed gives the tables of all jobs.
func (s jobSet) claimed() map[tableKey]bool {
	tables := map[tableKey]bool{}
	for j := range s {
		maps.Copy(tables, j.tables)
	}
	return tables
}

// overlaps reports whether a job has a table that one of these has.
func (s jobSet) overlaps(other *job) bool {
	for j := range s {
		for key := range other.tables {
			if j.tables[key] {
				return true
			}
		}
	}
	return false
}

// busy gives the newcomers of the jobs that are not resting.
func (s jobSet) busy() map[botID]bool {
	bots := map[botID]bool{}
	for j := range s {
		if j.resting.Load() {
			continue
		}
		for _, bot := range j.newcomers {
			bots[bot] = true
		}
	}
	return bots
}

// cancelUnneeded ends the jobs whose newcomers have all been replaced or removed. Otherwise
// one link could fill every place with versions that hang while they are built or started.
func (s jobSet) cancelUnneeded(needed map[botID]bool) {
	isNeeded := func(bot botID) bool { return needed[bot] }
	for j := range s {
		if len(j.newcomers) > 0 && !slices.ContainsFunc(j.newcomers, isNeeded) {
			j.cancel()
		}
	}
}

// A group is the tables of one tournament that is yet to start.
type group struct {
	tables [][]entryID
	owner  entrantID // of the newcomer whose tables they are, or nobody
}

// groupTables divides missing tables into tournaments, the most urgent first: one for each newcomer, one for
// the tables with none, and one for those with several that have nothing else to play. A busy newcomer gets none.
func groupTables(r *reading, missing [][]entryID, busy map[botID]bool) (groups []group) {
	own := map[botID][][]entryID{}
	var common, shared [][]entryID
	for _, table := range missing {
		newcomers := r.ladder.newcomersAt(table)
		switch {
		case slices.ContainsFunc(newcomers, func(bot botID) bool { return busy[bot] }):
		case len(newcomers) == 0:
			common = append(common, table)
		case len(newcomers) == 1:
			own[newcomers[0]] = append(own[newcomers[0]], table)
		default:
			shared = append(shared, table)
		}
	}
	// Those that have never played go before those that have, and turned out slow.
	byUrgency := func(a, b botID) int {
		byProgress := cmp.Compare(r.ladder.reached[a], r.ladder.reached[b])
		return cmp.Or(byProgress, cmp.Compare(a, b))
	}
	for _, bot := range slices.SortedFunc(maps.Keys(own), byUrgency) {
		groups = append(groups, group{own[bot], r.Entry(entryID(bot)).Entrant})
	}
	hasOwn := func(bot botID) bool { return own[bot] != nil }
	shared = slices.DeleteFunc(shared, func(table []entryID) bool {
		return slices.ContainsFunc(r.ladder.newcomersAt(table), hasOwn)
	})
	groups = append(groups, group{tables: common}, group{tables: shared})
	return slices.DeleteFunc(groups, func(g group) bool { return len(g.tables) == 0 })
}
