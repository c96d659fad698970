package contest

import (
	"slices"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/internal/tournament/pairing"
)

// A planner works out the tournaments that a contest has yet to play.
type planner struct{ *reading }

// emptyPlan gives a plan that lacks its seed, its entrants and its tables.
func emptyPlan(s Settings, rules hand.Rules) *record.Plan {
	plan := &record.Plan{
		Rules: rules.String(), Players: rules.Players(), Tabulate: s.Tabulate, Exact: s.Exact,
		PerBot: s.PerBot, Lenient: true,
	}
	tournament.SetLength(plan, s.Matches, s.Replays)
	return plan
}

// unseated gives a plan of some entries that lacks only its tables.
func (p planner) unseated(stage record.Stage, seed string, rules hand.Rules, entries []entryID) *record.Plan {
	plan := emptyPlan(p.Settings, rules)
	plan.Contest = p.ID
	plan.Stage = stage
	plan.AsOf = p.LastChange()
	plan.Seed = seed
	plan.Title = p.Name + ": " + string(stage)
	for _, entry := range p.entries.sortedByName(entries) {
		entrant := record.Entrant{Name: p.entries.nameOf(entry), Version: p.entries.versionOf(entry), Entry: entry}
		plan.Entrants = append(plan.Entrants, entrant)
	}
	return plan
}

// pair chooses the format for some entries, as a tournament with a time limit would.
// It sets the plan's gauntlets to those among them, and gives nil if they fill no table.
func (p planner) pair(plan *record.Plan, entries []entryID) (pairing.Pairing, error) {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = p.entries.nameOf(entry)
		if p.entries.isGauntlet(entry) {
			plan.Gauntlets = append(plan.Gauntlets, names[i])
		}
	}
	anchorAlone := slices.Equal(entries, []entryID{anchor})
	if len(entries) < plan.Players || anchorAlone {
		return nil, nil
	}
	size := p.Settings.Tables
	if size > 0 { // a class may outgrow it
		size = max(size, pairing.Sample{}.Least(len(names), plan.Players))
	}
	format, err := tournament.Pair(plan, names, size, true, func(string) {})
	if err != nil {
		return nil, err
	}
	return format, tournament.CheckSize(plan, len(names), format)
}

// fillsTable reports whether the ladder has a table for some entries.
func (p planner) fillsTable(entries []entryID) bool {
	anchorAlone := slices.Equal(entries, []entryID{anchor})
	gauntletsAbsent := len(p.Settings.Gauntlets) > 0 && !slices.ContainsFunc(entries, p.entries.isGauntlet)
	return len(entries) >= p.rules.Players() && !anchorAlone && !gauntletsAbsent
}

// missingTables lists each table of some entries that the ladder lacks, or has only cut short.
// It leaves out those of unfinished tournaments.
func (p planner) missingTables(entries []entryID) (tables [][]entryID, err error) {
	if !p.fillsTable(entries) {
		return nil, nil
	}
	plan := emptyPlan(p.Settings, p.rules)
	plan.Seed = string(p.ID)
	format, err := p.pair(plan, entries)
	if err != nil {
		return nil, err
	}
	coming := p.comingTables()
	seats := make([]int, len(entries))
	for seated := range format.Tables(len(entries), plan.Players) {
		table := make([]entryID, len(seated))
		for i, index := range seated {
			table[i] = entries[index]
			seats[index]++
		}
		key := p.entries.keyOf(table)
		known, found := p.tables().find(key)
		if coming[key] == nil && (!found || !known.complete()) {
			tables = append(tables, table)
		}
	}
	if _, sampled := format.(pairing.Sample); !sampled {
		return tables, nil
	}
	// Each new entrant changes the sample, which is no reason for the others to play again.
	has := p.seatsAt(coming, p.entries.setOf(entries))
	enough := slices.Min(seats)
	lacksSeats := func(entry entryID) bool { return has[p.entries.botOf(entry)] < enough }
	return slices.DeleteFunc(tables, func(table []entryID) bool { return !slices.ContainsFunc(table, lacksSeats) }), nil
}

// comingTables gives the bots of each table of the ladder's unfinished tournaments.
func (p planner) comingTables() map[tableKey][]botID {
	coming := map[tableKey][]botID{}
	for _, t := range p.unfinished(record.Ladder) {
		for _, table := range plannedTables(t.Plan) {
			bots := p.entries.botsOf(table)
			coming[keyOfBots(bots)] = bots
		}
	}
	return coming
}

// seatsAt counts for each bot its tables, complete or coming, at which only some bots sit.
func (p planner) seatsAt(coming map[tableKey][]botID, present botSet) map[botID]int {
	seats := map[botID]int{}
	count := func(bots []botID) {
		if present.hasAll(bots) {
			for _, bot := range bots {
				seats[bot]++
			}
		}
	}
	for _, bots := range coming {
		count(bots)
	}
	for _, t := range p.tables().list {
		if t.complete() && coming[keyOfBots(t.bots)] == nil {
			count(t.bots)
		}
	}
	return seats
}

// ladderPlan gives the plan of some tables of entries.
func (p planner) ladderPlan(tables [][]entryID) *record.Plan {
	entries := slices.Concat(tables...)
	slices.Sort(entries)
	entries = slices.Compact(entries)
	seed := record.SeedOf(p.Secret, string(record.Ladder))
	plan := p.unseated(record.Ladder, seed, p.rules, entries)
	indexes := map[entryID]int{}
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

// finalSeed follows from the secret and from the version of each entrant who has one.
func (p planner) finalSeed() string {
	var versions []string
	for _, entry := range p.lineup.chosen(p.lineup.described) {
		versions = append(versions, p.entries.versionOf(entry))
	}
	return record.SeedOf(p.Secret, versions...)
}

// finalPlan gives the plan of the final, or nil if too few can play. An entry that has no verdict yet is in it as waiting.
func (p planner) finalPlan() (*record.Plan, error) {
	entries := p.lineup.finalists()
	plan := p.unseated(record.Final, p.finalSeed(), p.rules, entries)
	for i, entry := range entries {
		if !p.lineup.mayPlay(entry) {
			plan.Entrants[i].Disqualified = &record.Disqualification{Reason: record.Waiting, Detail: "it was not judged in time for the final"}
		}
	}
	format, err := p.pair(plan, entries)
	if format == nil || err != nil {
		return nil, err
	}
	plan.Seat(format.Tables(len(entries), plan.Players))
	return plan, nil
}

// exhibitionPlan has a set for every pair of some entries, so that the knockout is played at one go.
func (p planner) exhibitionPlan(entries []entryID) (*record.Plan, error) {
	rules, err := p.rules.WithPlayers(2)
	if err != nil {
		return nil, err
	}
	seed := record.SeedOf(p.final.Seed, string(record.Exhibition))
	plan := p.unseated(record.Exhibition, seed, rules, entries)
	plan.Sets = 1
	plan.Replays = 2
	plan.Tabulate = false
	plan.Exact = false
	plan.Seat(pairing.RoundRobin{}.Tables(len(entries), 2))
	return plan, nil
}
