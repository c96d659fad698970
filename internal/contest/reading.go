package contest

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

// Entrants and entries are known by their numbers, from 1. An entry's bot is the
// first entry of the same entrant with the same version: they share their tables.
const (
	anchor = 0  // the entry, and the bot, of reference
	none   = -1 // no entry
)

// A reading is a contest at one moment, with what follows from it. It never changes.
type reading struct {
	*store.ContestResults
	rules hand.Rules

	entries  map[int][]int   // by entrant, the latest first
	botOf    []int           // by entry
	verdicts map[int]verdict // by entry, from the ladder
	progress map[int]progress
	ladder   map[string]table // by tableKey

	// final is nil until one has finished, and exhibition until one follows that.
	final, exhibition *store.ContestTournament

	state func() (State, error)
}

// A verdict is why an entry does not play.
type verdict struct {
	record.Disqualification
	tournament int64 // 0 for an entry that was refused as it came
	time       time.Time
}

// progress says how far a bot has come on the ladder.
type progress int

const (
	unplayed progress = iota
	begun             // it has played some matches
	tried             // in a tournament that has finished
	proven            // it has played a table to its end, and so is neither broken nor very slow
)

// A table is one that a tournament has begun, and that counts there.
type table struct {
	in     *store.ContestTournament
	number int
	sums   *store.Totals
	bots   []int // in the order of the sums
}

func (t table) complete() bool { return t.sums.Matches() == t.in.MatchesPerTable() }

// tableKey is the same for the same bots in any order.
func tableKey(bots []int) string { return store.TableKey(slices.Sorted(slices.Values(bots))) }

func newReading(stored *store.ContestResults) (*reading, error) {
	rules, err := hand.ParseRules(stored.Settings.Rules)
	if err != nil {
		return nil, fmt.Errorf("the contest %q needs a newer release: %w", stored.Name, err)
	}
	r := &reading{
		ContestResults: stored, rules: rules, entries: map[int][]int{}, botOf: []int{anchor},
		verdicts: map[int]verdict{}, progress: map[int]progress{anchor: proven}, ladder: map[string]table{},
	}
	r.state = sync.OnceValues(r.describe)
	r.readEntries()
	for _, t := range r.Tournaments {
		switch {
		case t.Stage == record.Ladder:
			r.readLadder(t)
		case t.Stage == record.Final && t.Finished:
			r.final = t
			r.exhibition = nil
		case t.Stage == record.Exhibition && t.Finished:
			r.exhibition = t
		}
	}
	return r, nil
}

func (r *reading) readEntries() {
	type identity struct {
		entrant int
		version string
	}
	first := map[identity]int{}
	for i, e := range r.Entries {
		entry := i + 1
		key := identity{e.Entrant, e.Version}
		if first[key] == 0 {
			first[key] = entry
		}
		r.botOf = append(r.botOf, first[key])
		r.entries[e.Entrant] = append(r.entries[e.Entrant], entry)
		if e.Refused != "" {
			r.verdicts[entry] = verdict{Disqualification: record.Disqualification{Reason: e.Refused, Detail: e.Detail}}
		}
	}
	for _, entries := range r.entries {
		slices.Reverse(entries)
	}
}

func (r *reading) readLadder(t *store.ContestTournament) {
	for _, e := range t.Entrants {
		switch why := e.Disqualified; {
		case e.Entry == anchor, r.broken(e.Entry):
		case why == nil:
			delete(r.verdicts, e.Entry) // it waits no longer
		case why.Reason != process.Withdrawn:
			r.verdicts[e.Entry] = verdict{*why, int64(t.ID), t.Started}
		}
	}
	for _, played := range r.tablesOf(t) {
		// Two processes may have played one table. Its dice were the same, so the longer counts.
		if key := tableKey(played.bots); r.ladder[key].in == nil || played.sums.Matches() > r.ladder[key].sums.Matches() {
			r.ladder[key] = played
		}
		reached := begun
		if played.complete() {
			reached = proven
		} else if t.Finished {
			reached = tried
		}
		for _, bot := range played.bots {
			r.progress[bot] = max(r.progress[bot], reached)
		}
	}
}

func (r *reading) tablesOf(t *store.ContestTournament) (tables []table) {
	for number, sums := range t.Totals {
		tables = append(tables, table{t, number, sums, r.botsAt(t.Plan, sums.Bots)})
	}
	return tables
}

// botsAt gives the bots of some of a plan's entrants.
func (r *reading) botsAt(plan *record.Plan, seated []int) []int {
	bots := make([]int, len(seated))
	for i, index := range seated {
		bots[i] = r.botOf[plan.Entrants[index].Entry]
	}
	return bots
}

func (r *reading) entry(number int) record.Entry { return r.Entries[number-1] }

// nameOf gives the present name of an entry's entrant.
func (r *reading) nameOf(entry int) string {
	if entry == anchor {
		return builtin.Anchor
	}
	return r.Entrants[r.entry(entry).Entrant-1].Name
}

// broken reports whether an entry is out by its own fault.
func (r *reading) broken(entry int) bool {
	v, ok := r.verdicts[entry]
	return ok && v.Reason != record.Waiting
}

// latest gives an entrant's latest entry that is not broken and of which holds is true, or none.
func (r *reading) latest(entrant int, holds func(entry int) bool) int {
	for _, entry := range r.entries[entrant] {
		if !r.broken(entry) && holds(entry) {
			return entry
		}
	}
	return none
}

// newest gives the entry with which an entrant means to play, or none.
func (r *reading) newest(entrant int) int { return r.latest(entrant, func(int) bool { return true }) }

// current gives the entry by which an entrant is rated, or none. A new one
// takes the place of an earlier one only when it has been seen to work.
func (r *reading) current(entrant int) int {
	if r.final != nil {
		if e := r.finalist(entrant); e != nil {
			return e.Entry
		}
		return none
	}
	for _, least := range [...]progress{tried, begun} {
		if entry := r.latest(entrant, func(entry int) bool { return r.progress[r.botOf[entry]] >= least }); entry != none {
			return entry
		}
	}
	return none
}

// finalist gives an entrant's part in the finished final, or nil.
func (r *reading) finalist(entrant int) *record.Entrant {
	for i, e := range r.final.Entrants {
		if e.Entry != anchor && r.entry(e.Entry).Entrant == entrant {
			return &r.final.Entrants[i]
		}
	}
	return nil
}

// field gives the anchor and the entry that choose gives for each entrant, in the order of the entrants.
func (r *reading) field(choose func(entrant int) int) (entries []int) {
	if !r.Settings.NoReference {
		entries = append(entries, anchor)
	}
	for _, entrant := range entrantsOf(r.Contest) {
		if entry := choose(entrant); entry != none {
			entries = append(entries, entry)
		}
	}
	return entries
}

// unfinished gives the tournaments of a stage that are being played, or were interrupted.
func (r *reading) unfinished(stage record.Stage) []*store.ContestTournament {
	return slices.DeleteFunc(slices.Clone(r.Tournaments), func(t *store.ContestTournament) bool { return t.Finished || t.Stage != stage })
}
