package contest

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/results"
)

// standings rates the current entries by the tables at which only they sat.
func (r *reading) standings() ([]results.Standing, []Table, error) {
	played := slices.Collect(maps.Values(r.ladder))
	if r.final != nil {
		played = r.tablesOf(r.final)
	}
	entries := r.field(r.current)
	r.sortByName(entries)
	bots := make([]store.BotVersion, len(entries))
	places := map[int]int{}
	for place, entry := range entries {
		bots[place] = store.BotVersion{Name: r.nameOf(entry), Version: r.versionOf(entry)}
		places[r.botOf[entry]] = place
	}

	var rated []store.RatedTable
	tables := []Table{}
	live := map[string]bool{}
	for _, t := range played {
		at := store.RatedTable{Sums: t.sums}
		for _, bot := range t.bots {
			if place, ok := places[bot]; ok {
				at.Bots = append(at.Bots, place)
			}
		}
		if len(at.Bots) < len(t.bots) {
			continue
		}
		rated = append(rated, at)
		tables = append(tables, r.describeTable(t))
		for i, bot := range t.bots {
			if t.in.Entrants[t.sums.Bots[i]].Live != "" {
				live[r.nameOf(bot)] = true
			}
		}
	}
	slices.SortFunc(tables, func(a, b Table) int { return slices.Compare(a.Bots, b.Bots) })
	rows, err := store.RankTables(r.Settings.Rules, bots, rated)
	standings := make([]results.Standing, len(rows))
	for i, row := range rows {
		standings[i] = standingOf(row)
		standings[i].Tabulated = r.Settings.Tabulate && !live[row.Bot]
	}
	return standings, tables, err
}

func (r *reading) sortByName(entries []int) {
	slices.SortFunc(entries, func(a, b int) int { return strings.Compare(r.nameOf(a), r.nameOf(b)) })
}

func (r *reading) versionOf(entry int) string {
	if entry == anchor {
		version, _ := builtin.Version(builtin.Anchor)
		return version
	}
	return r.entry(entry).Version
}

func (r *reading) describeTable(t table) Table {
	d := Table{Tournament: t.in.ID, Table: results.Table{FirstMatch: t.in.FirstMatch(t.number), Matches: t.sums.Matches()}}
	bots := slices.Clone(t.bots)
	r.sortByName(bots)
	for _, bot := range bots {
		i := slices.Index(t.bots, bot)
		var wins int64
		for _, inSeat := range t.sums.Tallies[i].SeatWins {
			wins += inSeat
		}
		d.Bots, d.PlayedAs = append(d.Bots, r.nameOf(bot)), append(d.PlayedAs, t.in.Entrants[t.sums.Bots[i]].Name)
		d.Wins = append(d.Wins, wins)
		d.FirstSeatWins = append(d.FirstSeatWins, t.sums.Tallies[i].SeatWins[0])
	}
	if slices.Equal(d.Bots, d.PlayedAs) {
		d.PlayedAs = nil
	}
	return d
}

func standingOf(row store.StandingRow) results.Standing {
	s := results.Standing{Rank: row.Rank, Bot: row.Bot, Version: row.Version, Matches: row.Matches, Wins: row.Wins, Forfeits: row.Forfeits}
	s.Chips = row.Chips
	s.Separated = row.Separated
	s.Strikes = row.Strikes
	_ = json.Unmarshal([]byte(row.SeatWins), &s.SeatWins) // it has just been encoded
	if row.Elo != nil {
		s.Rating = &results.Rating{Elo: *row.Elo, EloLow: *row.EloLow, EloHigh: *row.EloHigh, Anchored: *row.Anchored, Prior: *row.Prior}
	}
	if row.Points != nil {
		s.Points = &results.Points{MeanPoints: *row.Points, MeanPointsLow: *row.PointsLow, MeanPointsHigh: *row.PointsHigh, BestPoints: *row.BestPoints}
	}
	return s
}
