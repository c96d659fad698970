package contest

import (
	"maps"
	"slices"

	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/results"
)

// standings rates the current entries by the tables at which only they sat.
func (d describer) standings() ([]results.Standing, []Table, error) {
	played := slices.Collect(maps.Values(d.ladder.tables))
	if d.final != nil {
		played = d.entries.begunTables(d.final)
	}
	entries := d.entries.sortedByName(d.lineup.rated())
	bots := make([]elo.BotVersion, len(entries))
	places := map[botID]int{}
	for place, entry := range entries {
		bots[place] = elo.BotVersion{Name: d.entries.nameOf(entry), Version: d.entries.versionOf(entry)}
		places[d.entries.botOf(entry)] = place
	}

	board, err := elo.NewBoard(d.Settings.Rules, bots)
	if err != nil {
		return nil, nil, err
	}
	tables := []Table{}
	live := map[string]bool{}
	for _, t := range played {
		var seated []int
		for _, bot := range t.bots {
			if place, ok := places[bot]; ok {
				seated = append(seated, place)
			}
		}
		if len(seated) < len(t.bots) {
			continue
		}
		board.Add(seated, t.sums.Sets(), t.sums.Tallies)
		tables = append(tables, d.table(t))
		for i, place := range seated {
			if t.entrantAt(i).Live != "" {
				live[bots[place].Name] = true
			}
		}
	}
	slices.SortFunc(tables, func(a, b Table) int { return slices.Compare(a.Bots, b.Bots) })
	rows := board.Rank().Standings
	standings := make([]results.Standing, len(rows))
	for i, row := range rows {
		standings[i] = standingOf(row)
		standings[i].Tabulated = d.Settings.Tabulate && !live[row.Name]
	}
	return standings, tables, nil
}

func (d describer) table(t table) Table {
	shown := Table{Tournament: int64(t.in.ID)}
	shown.FirstMatch = t.in.FirstMatch(t.number)
	shown.Matches = t.sums.Matches()
	entries := make([]entryID, len(t.bots))
	for i, bot := range t.bots {
		entries[i] = entryID(bot)
	}
	for _, entry := range d.entries.sortedByName(entries) {
		i := slices.Index(entries, entry)
		shown.Bots = append(shown.Bots, d.entries.nameOf(entry))
		shown.PlayedAs = append(shown.PlayedAs, t.entrantAt(i).Name)
		shown.Wins = append(shown.Wins, t.sums.Tallies[i].Wins())
		shown.FirstSeatWins = append(shown.FirstSeatWins, t.sums.Tallies[i].SeatWins[0])
	}
	if slices.Equal(shown.Bots, shown.PlayedAs) {
		shown.PlayedAs = nil
	}
	return shown
}

func standingOf(s elo.Standing) results.Standing {
	return results.Standing{
		Rank: s.Rank, Bot: s.Name, Version: s.Version, Separated: s.Separated,
		Rating: (*results.Rating)(s.Rating), Points: (*results.Points)(s.Points), Chips: s.Chips,
		Matches: s.Matches, Wins: s.Wins, Forfeits: s.Forfeits, Strikes: s.Strikes, SeatWins: s.SeatWins,
	}
}
