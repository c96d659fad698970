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

// Recorded gives the keys of the stored chunks, true for the split ones.
func (s *Store) Recorded(ctx context.Context, id int64) (recorded map[record.Key]bool, err error) {
	err = s.transact(ctx, reading, s.NoTournament(id), func(t *Tx) error {
		recorded = map[record.Key]bool{}
		var key record.Key
		var split bool
		return t.Each(`SELECT table_number, first_set, sets, split FROM chunks WHERE tournament = $1`,
			Row{id}, Row{&key.Table, &key.First, &key.Sets, &split}, func() error {
				recorded[key] = split
				return nil
			})
	})
	return recorded, err
}

// Save stores, in one transaction, those chunks whose keys are new, and
// adds elapsed to the tournament's playing time. It does nothing to a
// finished tournament. It counts no set twice, even where one process split a
// chunk that another played whole.
func (s *Store) Save(ctx context.Context, plan *record.Plan, chunks []record.Chunk, elapsed time.Duration) error {
	for i := range chunks {
		if c := &chunks[i]; !fits(plan, c) {
			return fmt.Errorf("the chunk of %d sets from set %d of table %d does not fit tournament %d", c.Sets, c.First, c.Table, plan.ID)
		}
	}
	return s.update(ctx, plan.ID, false, func(t *Tx) error {
		fresh, err := t.storeChunks(plan, chunks)
		if err != nil {
			return err
		}
		if len(fresh) == 0 && slices.ContainsFunc(chunks, func(c record.Chunk) bool { return !c.Split }) {
			return nil // a repeat, whose time is counted already
		}
		current, err := t.withDisqualified(plan)
		if err != nil {
			return err
		}
		if err := t.storeFaults(current, fresh); err != nil {
			return err
		}
		var matches, decisions int64
		for _, c := range fresh {
			if current.Counts(c.Bots) {
				matches += c.Sets * int64(plan.Players)
				decisions += c.Decisions
			}
		}
		return t.exec(`UPDATE tournaments SET matches = matches + $2, decisions = decisions + $3, playing_ns = playing_ns + $4
			WHERE id = $1`, plan.ID, matches, decisions, int64(elapsed))
	})
}

func fits(plan *record.Plan, c *record.Chunk) bool {
	if c.Table < 0 || c.Table >= plan.TableCount() || c.First < 0 || c.Sets < 1 || c.First+c.Sets > plan.Sets {
		return false
	}
	return c.Split || len(c.Tallies) == plan.Players && slices.Equal(c.Bots, plan.BotsAt(c.Table))
}

// withDisqualified gives a plan's tables with the disqualifications that are
// stored now. The caller's own plan may be behind, or changing.
func (t *Tx) withDisqualified(plan *record.Plan) (*record.Plan, error) {
	out, err := column[int](t, `SELECT entrant FROM entrants WHERE tournament = $1 AND disqualified IS NOT NULL`, plan.ID)
	current := &record.Plan{
		ID: plan.ID, Players: plan.Players, Seating: plan.Seating, Sets: plan.Sets,
		Entrants: make([]record.Entrant, len(plan.Entrants)),
	}
	for i := range current.Entrants {
		current.Entrants[i].Name = plan.Entrants[i].Name
	}
	for _, bot := range out {
		current.Entrants[bot].Disqualified = &record.Disqualification{}
	}
	return current, err
}

// storeChunks stores the chunks that bring something new, adds them to their
// tables' totals, and returns those that were played.
func (t *Tx) storeChunks(plan *record.Plan, chunks []record.Chunk) (fresh []*record.Chunk, err error) {
	tables, err := t.totalsOf(plan, chunks)
	if err != nil {
		return nil, err
	}
	var rows []Row
	placeOf, changed := map[record.Key]int{}, map[int]bool{}
	for i := range chunks {
		c := &chunks[i]
		var overlap int64
		if sums := tables[c.Table]; sums != nil {
			overlap = sums.overlap(c.Key)
		}
		if overlap == c.Sets {
			continue
		}
		// If part of it is stored, the rest has to be played in halves.
		r := Row{plan.ID, c.Table, c.First, c.Sets, true, nil}
		if !c.Split && overlap == 0 {
			r = Row{plan.ID, c.Table, c.First, c.Sets, false, c.Replays}
			if tables[c.Table] == nil {
				tables[c.Table] = newTotals(c.Bots)
			}
			tables[c.Table].add(c)
			changed[c.Table] = true
			fresh = append(fresh, c)
		}
		if place, again := placeOf[c.Key]; again {
			rows[place] = r
		} else {
			placeOf[c.Key] = len(rows)
			rows = append(rows, r)
		}
	}
	// Only a split chunk's row can be in the way.
	if err := t.insert(`chunks (tournament, table_number, first_set, sets, split, replays)`, rows,
		`ON CONFLICT (tournament, table_number, first_set, sets) DO UPDATE SET split = excluded.split, replays = excluded.replays`); err != nil {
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
	for _, number := range slices.Compact(numbers) {
		if n := len(runs); n > 0 && runs[n-1][1] == number-1 {
			runs[n-1][1] = number
		} else {
			runs = append(runs, Row{number, number})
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
