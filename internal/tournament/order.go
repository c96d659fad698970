package tournament

import (
	"cmp"
	"slices"

	"github.com/dicearena/dicearena/internal/store/record"
)

// byBlock orders the tables so that few processes are started: a block of this
// many bots meets each group of later bots in turn.
func byBlock(plan *record.Plan, block int) []int {
	tables := make([]int, plan.TableCount())
	for i := range tables {
		tables[i] = i
	}
	slices.SortStableFunc(tables, func(i, j int) int {
		a := plan.Seating[i*plan.Players:][:plan.Players]
		b := plan.Seating[j*plan.Players:][:plan.Players]
		return cmp.Or(cmp.Compare(int(a[0])/block, int(b[0])/block), slices.Compare(a[1:], b[1:]))
	})
	return tables
}

// spanning picks, in order, each table that seats a new bot or joins bots that
// the tables before it do not connect. Once they are played, every bot has a rating.
func spanning(plan *record.Plan, tables []int) (picked []int) {
	group := make([]int, len(plan.Entrants)) // 0 for a bot that has no table yet
	for _, table := range tables {
		bots := plan.BotsAt(table)
		if !slices.ContainsFunc(bots, func(bot int) bool { return group[bot] == 0 || group[bot] != group[bots[0]] }) {
			continue
		}
		picked = append(picked, table)
		for _, seated := range bots {
			old := group[seated]
			for bot := range group {
				if bot == seated || old != 0 && group[bot] == old {
					group[bot] = len(picked)
				}
			}
		}
	}
	return picked
}
