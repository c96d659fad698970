package contest

import (
	"slices"
	"sync"

	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/results"
)

// A ranking rates the current entries by the tables at which only they sat.
type ranking struct {
	standings []results.Standing
	tables    []seatedTable
	// entries has the current ones of each bot, by name.
	entries map[botID][]entryID
	// scores has those of the bots that are ranked.
	scores map[botID]*score
	// shown and public give the tables as a state has them, under each kind of name. They are worked out once.
	shown, public func() []Table

	// rated and their names are, with the tables, all that it follows from.
	rated              []entryID
	names, publicNames []string
}

// isOf reports whether two rankings follow from the same.
func (k *ranking) isOf(other *ranking) bool {
	same := func(a, b seatedTable) bool {
		samePlace := a.in.ID == b.in.ID && a.number == b.number
		return samePlace && a.weight() == b.weight() && a.isExact() == b.isExact()
	}
	sameNames := slices.Equal(k.names, other.names) && slices.Equal(k.publicNames, other.publicNames)
	sameField := sameNames && slices.Equal(k.rated, other.rated)
	return sameField && slices.EqualFunc(k.tables, other.tables, same)
}

// A score says what a bot's rank rests on.
type score struct {
	standing results.Standing
	// matches are those that its tables count as, of those that they are to have.
	matches, planned int64
	live             bool
}

// rank gives the last ranking again if nothing that bears on it has changed, as with most changes.
func (r *reading) rank() (*ranking, error) {
	k := &ranking{rated: r.lineup.rated()}
	for _, entry := range k.rated {
		k.names = append(k.names, r.entries.nameOf(entry))
		k.publicNames = append(k.publicNames, r.entries.publicNameOf(entry))
	}
	isRated := r.entries.setOf(k.rated)
	k.tables = slices.DeleteFunc(slices.Clone(r.tables().list), func(t seatedTable) bool { return !isRated.hasAll(t.bots) })
	if last := r.lastRanking.Load(); last != nil && last.isOf(k) {
		return last, nil
	}
	if err := k.fit(r); err != nil {
		return nil, err
	}
	entries := r.entries
	k.shown = sync.OnceValue(func() []Table { return k.shownTables(entries.nameOf) })
	k.public = sync.OnceValue(func() []Table { return k.publicTables(entries) })
	r.lastRanking.Store(k)
	return k, nil
}

// fit rates the bots by the tables.
func (k *ranking) fit(r *reading) error {
	rated := k.rated
	k.entries = map[botID][]entryID{}
	k.scores = map[botID]*score{}
	for _, entry := range r.entries.sortedByName(rated) {
		bot := r.entries.botOf(entry)
		k.entries[bot] = append(k.entries[bot], entry)
	}
	seated := r.entries.sortedByName(r.entries.distinct(rated))
	versions := make([]elo.BotVersion, len(seated))
	places := make([]int, len(r.entries.bots))
	for place, entry := range seated {
		versions[place] = elo.BotVersion{Name: r.entries.nameOf(entry), Version: r.entries.versionOf(entry)}
		places[r.entries.botOf(entry)] = place
	}
	board, err := elo.NewBoard(r.Settings.Rules, versions)
	if err != nil {
		return err
	}
	for _, t := range k.tables {
		k.add(board, t, places)
	}
	ranked := board.Rank()
	for i, place := range ranked.Places {
		s := k.scores[r.entries.botOf(seated[place])]
		s.standing = standingOf(ranked.Standings[i])
		s.standing.Tabulated = r.Settings.Tabulate && !s.live
		k.list(r.entries, seated[place], s.standing)
	}
	if r.Settings.SharedRanks {
		k.rankEntrants(r.Settings)
	}
	return nil
}

// add counts a table. The places on the board are by bot.
func (k *ranking) add(board *elo.Board, t seatedTable, places []int) {
	seated := make([]int, len(t.bots))
	for i, bot := range t.bots {
		seated[i] = places[bot]
		if k.scores[bot] == nil {
			k.scores[bot] = new(score)
		}
		s := k.scores[bot]
		s.matches += t.weight()
		s.planned += t.in.MatchesPerTable()
		e := t.entrantAt(i)
		s.live = s.live || e.Live != ""
		if e.IsExact() {
			board.SetAnswers(seated[i], e.Answers)
		}
	}
	if t.isExact() {
		board.AddExact(seated, t.weight(), t.odds)
	} else {
		board.Add(seated, t.sums.Sets(), t.sums.Tallies)
	}
}

// list gives a standing to each entrant who has the bot of an entry.
func (k *ranking) list(entries *catalog, entry entryID, standing results.Standing) {
	twins := k.entries[entries.botOf(entry)]
	for i, twin := range twins {
		own := standing
		own.Bot = entries.nameOf(twin)
		own.Separated = standing.Separated && i == len(twins)-1
		k.standings = append(k.standings, own)
	}
}

// rankEntrants makes each rank one more than the entrants ahead. That of reference is 0.
func (k *ranking) rankEntrants(settings Settings) {
	ranks := map[int]int{} // by the rank among bots
	ahead := 0
	for i := range k.standings {
		s := &k.standings[i]
		if isAnchor(settings, s.Bot) {
			s.Rank = 0
			continue
		}
		if ranks[s.Rank] == 0 {
			ranks[s.Rank] = ahead + 1
		}
		s.Rank = ranks[s.Rank]
		ahead++
	}
}

// shownTables lists a table of one or two for each entrant who shares it. A larger one
// would come too often, so it is listed once.
func (k *ranking) shownTables(nameOf func(entryID) string) []Table {
	namesOf := map[botID][]string{}
	for bot, twins := range k.entries {
		for _, twin := range twins {
			namesOf[bot] = append(namesOf[bot], nameOf(twin))
		}
	}
	tables := make([]Table, 0, len(k.tables))
	for _, t := range k.tables {
		names := make([]string, len(t.bots))
		var fill func(seat int)
		fill = func(seat int) {
			if seat == len(names) {
				tables = append(tables, t.shownAs(names))
				return
			}
			twins := namesOf[t.bots[seat]]
			if len(names) > 2 {
				twins = twins[:1]
			}
			for _, twin := range twins {
				names[seat] = twin
				fill(seat + 1)
			}
		}
		fill(0)
	}
	return sortedTables(tables)
}

// sortedTables orders their numbers first, since a table is large to move.
func sortedTables(tables []Table) []Table {
	order := make([]int, len(tables))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return slices.Compare(tables[a].Bots, tables[b].Bots) })
	sorted := make([]Table, len(tables))
	for i, number := range order {
		sorted[i] = tables[number]
	}
	return sorted
}

// shown gives the table under the names that it was played with.
func (t table) shown() Table {
	shown := Table{Tournament: int64(t.in.ID)}
	shown.Bots = t.in.Names(t.seated)
	shown.Wins = make([]int64, len(t.seated))
	shown.FirstSeatWins = make([]int64, len(t.seated))
	if t.isExact() {
		shown.Exact = true
		shown.Chances = make([]float64, len(t.odds))
		for i, odds := range t.odds {
			shown.Chances[i] = odds.Win
		}
		return shown
	}
	shown.FirstMatch = t.in.FirstMatch(t.number)
	shown.Matches = t.sums.Matches()
	for i, tally := range t.sums.Tallies {
		shown.Wins[i] = tally.Wins()
		shown.FirstSeatWins[i] = tally.SeatWins[0]
	}
	return shown
}

// shownAs gives the table with other names for its bots, and its lists in their order.
func (t table) shownAs(names []string) Table {
	shown := t.shown()
	if slices.Equal(shown.Bots, names) {
		return shown
	}
	shown.PlayedAs = shown.Bots
	shown.Bots = slices.Clone(names)
	for i := range shown.Bots {
		first := slices.Index(shown.Bots, slices.Min(shown.Bots[i:]))
		swap(shown.Bots, i, first)
		swap(shown.PlayedAs, i, first)
		swap(shown.Wins, i, first)
		swap(shown.FirstSeatWins, i, first)
		if shown.Exact {
			swap(shown.Chances, i, first)
		}
	}
	return shown
}

func swap[T any](list []T, i, j int) { list[i], list[j] = list[j], list[i] }

func standingOf(s elo.Standing) results.Standing {
	return results.Standing{
		Rank: s.Rank, Bot: s.Name, Version: s.Version, Separated: s.Separated,
		Rating: (*results.Rating)(s.Rating), Points: (*results.Points)(s.Points), Chips: s.Chips,
		Matches: s.Matches, Wins: s.Wins, Forfeits: s.Forfeits, Strikes: s.Strikes, SeatWins: s.SeatWins,
		Exact: s.Exact, Chances: (*results.Chances)(s.Chances),
	}
}
