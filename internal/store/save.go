package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/store/record"
)

// Save stores chunks in one transaction, and adds elapsed to the tournament's
// playing time. It leaves out a chunk that has any set in common with a stored
// one, or that was played from the answers of a bot which has since had to play
// live. Given no chunks, it adds only the time. It does nothing to a finished tournament.
func (s Chunks) Save(ctx context.Context, plan *record.Plan, chunks []record.Chunk, elapsed time.Duration) error {
	for i := range chunks {
		c := &chunks[i]
		if !fits(plan, c) {
			return fmt.Errorf("the chunk of %d sets from set %d of table %d does not fit tournament %d", c.Sets, c.First, c.Table, plan.ID)
		}
	}
	return s.store.update(ctx, plan.ID, func(t *Tx) error {
		current, err := t.current(plan)
		if err != nil {
			return err
		}
		fresh, err := t.storeChunks(current, chunks)
		if err != nil {
			return err
		}
		if len(fresh) == 0 && len(chunks) > 0 {
			return nil // the time of a repeat is counted already
		}
		if err := t.storeFaults(current, fresh); err != nil {
			return err
		}
		var matches, decisions, asked int64
		for _, c := range fresh {
			asked += c.Asked
			if current.Counts(c.Bots) {
				matches += c.Sets * int64(plan.Players)
				decisions += c.Decisions
			}
		}
		const query = `UPDATE tournaments
			SET matches = matches + $2, decisions = decisions + $3, asked = asked + $4, playing_ns = playing_ns + $5
			WHERE id = $1`
		return t.exec(query, plan.ID, matches, decisions, asked, int64(elapsed))
	})
}

func fits(plan *record.Plan, c *record.Chunk) bool {
	return plan.Has(c.Key) && len(c.Tallies) == plan.Players && slices.Equal(c.Bots, plan.BotsAt(c.Table))
}

// current gives a plan's tables, with the entrants that are now disqualified or
// live marked. The caller's own plan may be behind.
func (t *Tx) current(plan *record.Plan) (*record.Plan, error) {
	p := &record.Plan{ID: plan.ID, Players: plan.Players, Seating: plan.Seating, Sets: plan.Sets}
	p.Entrants = make([]record.Entrant, len(plan.Entrants))
	var (
		bot  int
		out  bool
		live string
	)
	return p, t.Each(`SELECT entrant, disqualified IS NOT NULL, live FROM entrants WHERE tournament = $1 AND (disqualified IS NOT NULL OR live <> '')`,
		Row{plan.ID}, Row{&bot, &out, &live}, func() error {
			p.Entrants[bot].Live = live
			if out {
				p.Entrants[bot].Disqualified = &record.Disqualification{}
			}
			return nil
		})
}

// storeChunks stores the chunks that bring something new, adds them to their
// tables' totals, and returns them.
func (t *Tx) storeChunks(plan *record.Plan, chunks []record.Chunk) (fresh []*record.Chunk, err error) {
	tables, err := t.totalsOf(plan, chunks)
	if err != nil {
		return nil, err
	}
	var rows []Row
	changed := map[int]bool{}
	isLive := func(bot int) bool { return plan.Entrants[bot].Live != "" }
	for i := range chunks {
		c := &chunks[i]
		if tables[c.Table] == nil {
			tables[c.Table] = newTotals(c.Bots)
		}
		isRepeat := tables[c.Table].played.Overlap(c.Span()) > 0
		if isRepeat || slices.ContainsFunc(c.Tabulated, isLive) {
			continue
		}
		tables[c.Table].add(c)
		changed[c.Table] = true
		fresh = append(fresh, c)
		rows = append(rows, Row{plan.ID, c.Table, c.First, c.Sets, c.Replays})
	}
	if err := t.insert(`chunks (tournament, table_number, first_set, sets, replays)`, rows, ""); err != nil {
		return nil, err
	}
	rows = nil
	for _, table := range slices.Sorted(maps.Keys(changed)) {
		rows = append(rows, Row{plan.ID, table, tables[table].encode()})
	}
	return fresh, t.insert(`tables (tournament, table_number, totals)`, rows,
		`ON CONFLICT (tournament, table_number) DO UPDATE SET totals = excluded.totals`)
}

// totalsOf reads the totals of those of the chunks' tables that have any.
func (t *Tx) totalsOf(plan *record.Plan, chunks []record.Chunk) (map[int]*Totals, error) {
	numbers := make([]int, len(chunks))
	for i := range chunks {
		numbers[i] = chunks[i].Table
	}
	slices.Sort(numbers)
	tables := map[int]*Totals{}
	var table int
	var data []byte
	// One look-up for each run of numbers. Given a list, PostgreSQL scans all of
	// a tournament that is newer than its statistics.
	var runs []Row
	numbers = slices.Compact(numbers)
	first := 0
	for i, number := range numbers {
		endsRun := i+1 == len(numbers) || numbers[i+1] != number+1
		if endsRun {
			runs = append(runs, Row{numbers[first], number})
			first = i + 1
		}
	}
	for some := range slices.Chunk(runs, t.store.batch) {
		queries := make([]string, len(some))
		for i := range queries {
			queries[i] = fmt.Sprintf(`SELECT table_number, totals FROM tables WHERE tournament = $1 AND table_number BETWEEN $%d AND $%d`, 2*i+2, 2*i+3)
		}
		if err := t.Each(strings.Join(queries, " UNION ALL "),
			append(Row{plan.ID}, slices.Concat(some...)...), Row{&table, &data}, func() error {
				tables[table] = newTotals(make([]int, plan.Players))
				return tables[table].decode(data, len(plan.Entrants))
			}); err != nil {
			return nil, err
		}
	}
	return tables, nil
}
