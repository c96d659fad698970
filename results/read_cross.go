package results

import (
	"cmp"
	"slices"

	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/internal/store"
)

// A crossing sums the tables at which only a ladder's listed bots sat.
type crossing struct {
	bots         []elo.BotVersion
	listed       []bool // by bot
	withVersions bool
	tables       []Table
	placeOf      map[string]int // of the played tables
}

// tableOf gives that of some bots, which is valid until the next call, or nil if one is not listed.
func (c *crossing) tableOf(bots []int) *Table {
	if slices.ContainsFunc(bots, func(bot int) bool { return !c.listed[bot] }) {
		return nil
	}
	if place, known := c.placeOf[store.TableKey(bots)]; known {
		return &c.tables[place]
	}
	table := newTable(make([]string, len(bots)))
	for i, bot := range bots {
		table.Bots[i] = c.bots[bot].Name
		if c.withVersions {
			table.Versions = append(table.Versions, c.bots[bot].Version)
		}
	}
	c.tables = append(c.tables, table)
	return &c.tables[len(c.tables)-1]
}

func (c *crossing) addPlayed(bots []int, sums *store.Totals) {
	next := len(c.tables)
	table := c.tableOf(bots)
	if table == nil {
		return
	}
	table.add(sums)
	// An exact table comes once, and after all played ones, so only these need finding again.
	isNew := len(c.tables) > next
	if isNew {
		c.placeOf[store.TableKey(bots)] = next
	}
}

func (c *crossing) addExact(bots []int, _ int64, odds []elo.Odds) {
	if table := c.tableOf(bots); table != nil {
		table.setOdds(odds)
	}
}

func crossTables(t *store.Tx, ladder Ladder, withVersions bool) ([]Table, error) {
	stored, err := t.Ladder(ladder.Rules)
	if err != nil {
		return nil, err
	}
	listed := map[elo.BotVersion]bool{}
	for _, s := range ladder.Standings {
		listed[elo.BotVersion{Name: s.Bot, Version: s.Version}] = true
	}
	c := crossing{bots: stored.Bots, withVersions: withVersions, tables: []Table{}, placeOf: map[string]int{}}
	for _, bot := range stored.Bots {
		c.listed = append(c.listed, listed[bot])
	}
	if err := stored.EachTable(t, c.addPlayed); err != nil {
		return nil, err
	}
	err = stored.EachExact(t, c.addExact)
	tables := c.tables
	slices.SortFunc(tables, func(a, b Table) int {
		return cmp.Or(slices.Compare(a.Bots, b.Bots), slices.Compare(a.Versions, b.Versions))
	})
	return tables, err
}
