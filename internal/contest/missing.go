package contest

import (
	"maps"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/internal/tournament/pairing"
)

// wanted gives the entry with which an entrant plays on the ladder, or none: its newest,
// less any that this machine has been found unable to run since some time.
func (r *reading) wanted(entrant int, since time.Time) int {
	return r.latest(entrant, func(entry int) bool { return r.verdicts[entry].time.Before(since) })
}

// pair chooses the format for some entries, as a tournament with a time limit would.
// It sets the plan's gauntlets to those among them, and gives nil if they fill no table.
func (r *reading) pair(plan *record.Plan, entries []int) (pairing.Pairing, error) {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = r.nameOf(entry)
		if slices.Contains(r.Settings.Gauntlets, names[i]) {
			plan.Gauntlets = append(plan.Gauntlets, names[i])
		}
	}
	if len(entries) < plan.Players || !slices.ContainsFunc(entries, func(entry int) bool { return entry != anchor }) {
		return nil, nil
	}
	size := r.Settings.Tables
	if size > 0 { // a class may outgrow it
		size = max(size, pairing.Sample{}.Least(len(names), plan.Players))
	}
	p, err := tournament.Pair(plan, names, size, true, func(string) {})
	if err != nil {
		return nil, err
	}
	return p, tournament.CheckSize(plan, len(names), p)
}

// missing lists the entries of each table that the ladder lacks. It leaves out those
// of unfinished tournaments, and those whose keys are claimed.
func (r *reading) missing(since time.Time, claimed map[string]bool) (tables [][]int, err error) {
	entries := r.field(func(entrant int) int { return r.wanted(entrant, since) })
	plan := newPlan(r.Settings, r.rules)
	plan.Seed = r.ID
	p, err := r.pair(plan, entries)
	if p == nil || err != nil || len(plan.Gauntlets) == 0 && len(r.Settings.Gauntlets) > 0 {
		return nil, err
	}
	covered := map[string][]int{}
	for key, t := range r.ladder {
		covered[key] = t.bots
	}
	for _, t := range r.unfinished(record.Ladder) {
		maps.Copy(covered, r.tablesIn(t.Plan))
	}
	seats := make([]int, len(entries))
	for seated := range p.Tables(len(entries), plan.Players) {
		table := make([]int, len(seated))
		for i, index := range seated {
			table[i] = entries[index]
			seats[index]++
		}
		if key := r.keyOf(table); covered[key] == nil && !claimed[key] {
			tables = append(tables, table)
		}
	}
	if _, sampled := p.(pairing.Sample); sampled {
		// Each new entrant changes the sample, which is no reason for the others to play again.
		has := r.seatsAt(covered, entries)
		enough := slices.Min(seats)
		tables = slices.DeleteFunc(tables, func(table []int) bool {
			return !slices.ContainsFunc(table, func(entry int) bool { return has[r.botOf[entry]] < enough })
		})
	}
	return tables, nil
}

// keyOf gives the key of a table of entries.
func (r *reading) keyOf(entries []int) string {
	bots := make([]int, len(entries))
	for i, entry := range entries {
		bots[i] = r.botOf[entry]
	}
	return tableKey(bots)
}

// tablesIn gives the bots of a plan's tables that count, by key.
func (r *reading) tablesIn(plan *record.Plan) map[string][]int {
	tables := map[string][]int{}
	for _, seated := range plan.Tables() {
		if bots := r.botsAt(plan, seated); plan.Counts(seated) {
			tables[tableKey(bots)] = bots
		}
	}
	return tables
}

// seatsAt counts for each bot those of some tables at which only these entries sit.
func (r *reading) seatsAt(tables map[string][]int, entries []int) map[int]int {
	seats := map[int]int{}
	for _, entry := range entries {
		seats[r.botOf[entry]] = 0
	}
	for _, bots := range tables {
		if !slices.ContainsFunc(bots, func(bot int) bool { _, in := seats[bot]; return !in }) {
			for _, bot := range bots {
				seats[bot]++
			}
		}
	}
	return seats
}

// ladderPlan gives the plan of some tables of entries.
func (r *reading) ladderPlan(tables [][]int) *record.Plan {
	entries := slices.Compact(slices.Sorted(slices.Values(slices.Concat(tables...))))
	plan := r.plan(record.Ladder, record.SeedOf(r.Secret, string(record.Ladder)), r.rules, entries)
	indexes := map[int]int{}
	for i, e := range plan.Entrants {
		indexes[e.Entry] = i
	}
	seated := make([][]int, len(tables))
	for i, table := range tables {
		for _, entry := range table {
			seated[i] = append(seated[i], indexes[entry])
		}
		slices.Sort(seated[i])
	}
	slices.SortFunc(seated, slices.Compare)
	plan.Seat(slices.Values(seated))
	return plan
}
