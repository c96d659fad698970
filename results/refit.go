package results

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
)

// An identity is what a ladder rates.
type identity struct{ name, version string }

// evidence is the finished tournaments of one set of rules.
type evidence struct {
	plans []*record.Plan // from the earliest started
	bots  []identity     // sorted, so that a table's bots stay ascending
	place map[identity]int
}

func (t *tx) evidence(rules string) (*evidence, error) {
	e := &evidence{place: map[identity]int{}}
	var (
		p   record.Plan
		bot identity
		out bool
	)
	err := t.each(`SELECT id, started, seed, players, sets, bot, version, disqualified IS NOT NULL
		FROM tournaments JOIN entrants ON tournament = id WHERE rules = $1 AND finished ORDER BY started, id, entrant`,
		row{rules}, row{&p.ID, &p.Started, &p.Seed, &p.Players, &p.Sets, &bot.name, &bot.version, &out}, func() error {
			if len(e.plans) == 0 || e.plans[len(e.plans)-1].ID != p.ID {
				e.plans = append(e.plans, new(p))
			}
			entrant := record.Entrant{Name: bot.name, Version: bot.version}
			if out {
				entrant.Disqualified = &record.Disqualification{}
			} else {
				e.place[bot] = 0
			}
			plan := e.plans[len(e.plans)-1]
			plan.Entrants = append(plan.Entrants, entrant)
			return nil
		})
	e.bots = slices.SortedFunc(maps.Keys(e.place), func(a, b identity) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.version, b.version))
	})
	for place, bot := range e.bots {
		e.place[bot] = place
	}
	return e, err
}

// eachTable visits the tables that count in the ladder, with the places of
// their bots. It reuses both. The same seed and bots give the same matches, so
// of such tables only the longest counts.
func (e *evidence) eachTable(t *tx, visit func(bots []int, sums *totals)) error {
	bySeed := slices.Clone(e.plans)
	slices.SortStableFunc(bySeed, func(a, b *record.Plan) int {
		return cmp.Or(cmp.Compare(a.Seed, b.Seed), cmp.Compare(b.Sets, a.Sets))
	})
	var seen map[string]bool
	for i, plan := range bySeed {
		if i == 0 || bySeed[i-1].Seed != plan.Seed {
			seen = map[string]bool{}
		}
		repeated := i+1 < len(bySeed) && bySeed[i+1].Seed == plan.Seed
		places := make([]int, len(plan.Entrants))
		for bot, entrant := range plan.Entrants {
			places[bot] = e.place[identity{entrant.Name, entrant.Version}]
		}
		bots := make([]int, plan.Players)
		if err := t.eachTable(plan, func(_ int, sums *totals) {
			for seat, bot := range sums.bots {
				bots[seat] = places[bot]
			}
			if len(seen) > 0 && seen[lineUp(bots)] {
				return
			}
			if repeated {
				seen[lineUp(bots)] = true
			}
			visit(bots, sums)
		}); err != nil {
			return err
		}
	}
	return nil
}

// refit replaces the stored ladder of a set of rules. The arena must be locked.
func (t *tx) refit(rules string) error {
	e, err := t.evidence(rules)
	if err != nil {
		return err
	}
	board, err := newScoreboard(rules)
	if err != nil {
		return err
	}
	for _, bot := range e.bots {
		board.enter(bot.name, bot.version)
	}
	mergeAt := 1 << 16
	if err := e.eachTable(t, func(bots []int, sums *totals) {
		// Memory then grows with the different tables, not with the tournaments.
		if board.add(bots, sums); len(board.tables) > mergeAt {
			board.merge()
			mergeAt = max(mergeAt, 2*len(board.tables))
		}
	}); err != nil {
		return err
	}

	entered, latest := map[int]time.Time{}, map[string]int{}
	for _, plan := range e.plans {
		for _, entrant := range plan.Entrants {
			bot := e.place[identity{entrant.Name, entrant.Version}]
			if entrant.Disqualified != nil || board.bots[bot].sets == 0 {
				continue
			}
			latest[entrant.Name] = bot
			if _, known := entered[bot]; !known {
				entered[bot] = plan.Started.UTC()
			}
		}
	}
	if bot, ok := latest[anchorName]; ok {
		board.anchor = bot
	}
	var ranked ranking
	t.compute(func() { ranked = board.rank() })

	rows := make([]row, len(ranked.bots))
	below := -1 // the next latest version down the ladder
	for i, bot := range slices.Backward(ranked.bots) {
		isLatest := latest[ranked.standings[i].Bot] == bot
		rows[i] = append(ranked.standings[i].row(), rules, entered[bot], isLatest, below < 0 || ranked.separated(bot, below))
		if isLatest {
			below = bot
		}
	}
	if err := t.exec(`DELETE FROM ratings WHERE rules = $1`, rules); err != nil {
		return err
	}
	return t.insert(`ratings (`+standingColumns+`, rules, entered, latest, latest_separated)`, rows, "")
}
