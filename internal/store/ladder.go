package store

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/internal/store/record"
)

// A Ladder is the finished tournaments of one set of rules, from which its ratings follow.
type Ladder struct {
	plans []*record.Plan         // from the earliest started
	Bots  []elo.BotVersion       // sorted, so that a table's bots stay ascending
	place map[elo.BotVersion]int // index in Bots
}

// Ladder loads the tournaments of a set of rules, written in canonical form.
func (t *Tx) Ladder(rules string) (*Ladder, error) {
	l := &Ladder{place: map[elo.BotVersion]int{}}
	var (
		p       record.Plan
		bot     elo.BotVersion
		out     bool
		answers string
	)
	const query = `SELECT id, started, seed, players, sets, computed, bot, version, disqualified IS NOT NULL,
		CASE WHEN live = '' THEN answers ELSE '' END
		FROM tournaments JOIN entrants ON tournament = id
		WHERE rules = $1 AND finished AND contest IS NULL ORDER BY started, id, entrant`
	into := Row{&p.ID, &p.Started, &p.Seed, &p.Players, &p.Sets, &p.Computed, &bot.Name, &bot.Version, &out, &answers}
	err := t.Each(query, Row{rules}, into, func() error {
		if len(l.plans) == 0 || l.plans[len(l.plans)-1].ID != p.ID {
			l.plans = append(l.plans, new(p))
		}
		entrant := record.Entrant{Name: bot.Name, Version: bot.Version, Answers: answers}
		if out {
			entrant.Disqualified = &record.Disqualification{}
		} else {
			l.place[bot] = 0 // until all are known, and sorted
		}
		plan := l.plans[len(l.plans)-1]
		plan.Entrants = append(plan.Entrants, entrant)
		return nil
	})
	l.Bots = slices.SortedFunc(maps.Keys(l.place), func(a, b elo.BotVersion) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Version, b.Version))
	})
	for place, bot := range l.Bots {
		l.place[bot] = place
	}
	return l, err
}

// EachTable visits the played tables that count in the ladder, with their bots as indexes
// in Bots. It reuses both arguments. The same seed and bots give the same matches, so
// of such tables only the longest counts.
func (l *Ladder) EachTable(t *Tx, visit func(bots []int, sums *Totals)) error {
	bySeed := map[string][]*record.Plan{}
	for _, plan := range l.plans {
		bySeed[plan.Seed] = append(bySeed[plan.Seed], plan)
	}
	for _, seed := range slices.Sorted(maps.Keys(bySeed)) {
		plans := bySeed[seed]
		counted := visit
		if len(plans) > 1 {
			longest := map[string]int64{}
			if err := l.eachTableOf(t, plans, func(bots []int, sums *Totals) {
				key := TableKey(bots)
				longest[key] = max(longest[key], sums.Matches())
			}); err != nil {
				return err
			}
			counted = func(bots []int, sums *Totals) {
				if key := TableKey(bots); longest[key] == sums.Matches() {
					delete(longest, key)
					visit(bots, sums)
				}
			}
		}
		if err := l.eachTableOf(t, plans, counted); err != nil {
			return err
		}
	}
	return nil
}

func (l *Ladder) eachTableOf(t *Tx, plans []*record.Plan, visit func(bots []int, sums *Totals)) error {
	for _, plan := range plans {
		places := l.placesOf(plan)
		bots := make([]int, plan.Players)
		if err := t.EachTable(plan, func(_ int, sums *Totals) {
			for seat, bot := range sums.Bots {
				bots[seat] = places[bot]
			}
			visit(bots, sums)
		}); err != nil {
			return err
		}
	}
	return nil
}

func (l *Ladder) placesOf(plan *record.Plan) []int {
	places := make([]int, len(plan.Entrants))
	for bot, entrant := range plan.Entrants {
		places[bot] = l.place[versionOf(entrant)]
	}
	return places
}

// EachExact is [Ladder.EachTable] for the exact tables, each with the matches that it weighs as. The
// same bots always give the same table, so only the latest counts.
func (l *Ladder) EachExact(t *Tx, visit func(bots []int, matches int64, odds []elo.Odds)) error {
	var seen []bool // by the table's first bot and its last
	for _, plan := range slices.Backward(l.plans) {
		if plan.Computed && seen == nil {
			seen = make([]bool, len(l.Bots)*len(l.Bots))
		}
		places := l.placesOf(plan)
		bots := make([]int, plan.Players)
		err := t.EachExact(plan, func(table *ExactTable) {
			for seat, bot := range table.Bots {
				bots[seat] = places[bot]
			}
			key := bots[0]*len(l.Bots) + bots[len(bots)-1]
			if !seen[key] {
				seen[key] = true
				visit(bots, plan.MatchesPerTable(), table.Odds)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// setAnswers gives a board the latest fingerprint of each version that has one.
func (l *Ladder) setAnswers(board *elo.Board) {
	for _, plan := range l.plans {
		for _, e := range plan.Entrants {
			if e.IsExact() && e.Disqualified == nil {
				board.SetAnswers(l.place[versionOf(e)], e.Answers)
			}
		}
	}
}

// TableKey is a map key for the bots of a table.
func TableKey(bots []int) string {
	var key []byte
	for _, bot := range bots {
		key = binary.AppendUvarint(key, uint64(bot))
	}
	return string(key)
}

// history gives when each version on the board first played, and the version of each name that last did.
func (l *Ladder) history(board *elo.Board) (entered map[int]time.Time, latest map[string]int) {
	entered = map[int]time.Time{}
	latest = map[string]int{}
	for _, plan := range l.plans {
		for _, entrant := range plan.Entrants {
			bot := l.place[versionOf(entrant)]
			if entrant.Disqualified != nil || !board.IsRanked(bot) {
				continue
			}
			latest[entrant.Name] = bot
			if _, known := entered[bot]; !known {
				entered[bot] = plan.Started.UTC()
			}
		}
	}
	return entered, latest
}

// refit replaces the stored ladder of a set of rules. The arena must be locked.
func (t *Tx) refit(rules string) error {
	l, err := t.Ladder(rules)
	if err != nil {
		return err
	}
	board, err := elo.NewBoard(rules, l.Bots)
	if err != nil {
		return err
	}
	err = l.EachTable(t, func(bots []int, sums *Totals) { board.Add(bots, sums.Sets(), sums.Tallies) })
	if err != nil {
		return err
	}
	if err := l.EachExact(t, board.AddExact); err != nil {
		return err
	}
	l.setAnswers(board)
	entered, latest := l.history(board)
	if bot, ok := latest[elo.AnchorName]; ok {
		board.Anchor = bot
	}
	var ranking elo.Ranking
	t.keepAlive(func() { ranking = board.Rank() })

	rows := make([]Row, len(ranking.Places))
	below := -1 // the next latest version down the ladder
	for i, bot := range slices.Backward(ranking.Places) {
		standing := ranking.Standings[i]
		isLatest := latest[standing.Name] == bot
		separated := below < 0 || ranking.Separated(bot, below)
		rows[i] = append(standingRow(i, standing), rules, entered[bot], isLatest, separated)
		if isLatest {
			below = bot
		}
	}
	if err := t.exec(`DELETE FROM ratings WHERE rules = $1`, rules); err != nil {
		return err
	}
	return t.insert(`ratings (`+StandingColumns+`, rules, entered, latest, latest_separated)`, rows, "")
}
