package contest

import (
	"maps"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/elo"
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
	bots := make([]elo.BotVersion, len(entries))
	places := map[int]int{}
	for place, entry := range entries {
		bots[place] = elo.BotVersion{Name: r.nameOf(entry), Version: r.versionOf(entry)}
		places[r.botOf[entry]] = place
	}

	board, err := elo.NewBoard(r.Settings.Rules, bots)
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
		tables = append(tables, r.describeTable(t))
		for i, bot := range t.bots {
			if t.in.Entrants[t.sums.Bots[i]].Live != "" {
				live[r.nameOf(bot)] = true
			}
		}
	}
	slices.SortFunc(tables, func(a, b Table) int { return slices.Compare(a.Bots, b.Bots) })
	rows := board.Rank().Standings
	standings := make([]results.Standing, len(rows))
	for i, row := range rows {
		standings[i] = standingOf(row)
		standings[i].Tabulated = r.Settings.Tabulate && !live[row.Name]
	}
	return standings, tables, nil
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
	d := Table{Tournament: int64(t.in.ID), Table: results.Table{FirstMatch: t.in.FirstMatch(t.number), Matches: t.sums.Matches()}}
	bots := slices.Clone(t.bots)
	r.sortByName(bots)
	for _, bot := range bots {
		i := slices.Index(t.bots, bot)
		d.Bots, d.PlayedAs = append(d.Bots, r.nameOf(bot)), append(d.PlayedAs, t.in.Entrants[t.sums.Bots[i]].Name)
		d.Wins = append(d.Wins, t.sums.Tallies[i].Wins())
		d.FirstSeatWins = append(d.FirstSeatWins, t.sums.Tallies[i].SeatWins[0])
	}
	if slices.Equal(d.Bots, d.PlayedAs) {
		d.PlayedAs = nil
	}
	return d
}

func standingOf(s elo.Standing) results.Standing {
	return results.Standing{
		Rank: s.Rank, Bot: s.Name, Version: s.Version, Separated: s.Separated,
		Rating: (*results.Rating)(s.Rating), Points: (*results.Points)(s.Points), Chips: s.Chips,
		Matches: s.Matches, Wins: s.Wins, Forfeits: s.Forfeits, Strikes: s.Strikes, SeatWins: s.SeatWins,
	}
}
