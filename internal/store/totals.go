package store

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/dicearena/dicearena/internal/store/record"
)

// Totals are the sums of one table's stored chunks.
type Totals struct {
	Bots      []int
	played    record.Spans
	decisions int64
	Tallies   []record.Tally
}

func newTotals(bots []int) *Totals {
	t := &Totals{Bots: bots, Tallies: make([]record.Tally, len(bots))}
	for i := range t.Tallies {
		t.Tallies[i].SeatWins = make([]int64, len(bots))
		t.Tallies[i].Products = make([]int64, len(bots))
	}
	return t
}

// Sets counts the sets played.
func (t *Totals) Sets() int64 { return t.played.Sets() }

// Matches counts the matches played.
func (t *Totals) Matches() int64 { return t.Sets() * int64(len(t.Bots)) }

// add takes in a chunk that has no overlap.
func (t *Totals) add(c *record.Chunk) {
	t.played = t.played.With(c.Span())
	t.decisions += c.Decisions
	t.addTallies(c.Tallies)
}

func (t *Totals) addTallies(tallies []record.Tally) {
	for i, more := range tallies {
		t.Tallies[i].Add(more)
	}
}

// Stored totals are varints: the number of bots and of spans, the bots, and
// then the numbers in the order of walk. Each bot's strikes follow, but not in
// totals that schema 1 stored.
func (t *Totals) walk(visit func(*int64)) {
	for i := range t.played {
		visit(&t.played[i].First)
		visit(&t.played[i].End)
	}
	visit(&t.decisions)
	for i := range t.Tallies {
		tally := &t.Tallies[i]
		for j := range t.Bots {
			visit(&tally.SeatWins[j])
			visit(&tally.Products[j])
		}
		for _, n := range [...]*int64{&tally.Forfeits, &tally.Points, &tally.PointSquares, &tally.BestPoints, &tally.Chips} {
			visit(n)
		}
	}
}

func (t *Totals) encode() []byte {
	data := binary.AppendVarint(make([]byte, 0, 64), int64(len(t.Bots)))
	data = binary.AppendVarint(data, int64(len(t.played)))
	for _, bot := range t.Bots {
		data = binary.AppendVarint(data, int64(bot))
	}
	t.walk(func(n *int64) { data = binary.AppendVarint(data, *n) })
	for _, tally := range t.Tallies {
		data = binary.AppendVarint(data, tally.Strikes)
	}
	return data
}

var errDamaged = errors.New("the totals of a table are damaged")

// decode replaces t, which has a place for each seat, by stored totals.
func (t *Totals) decode(data []byte, entrants int) error {
	sound := true
	next := func() int64 {
		n, size := binary.Varint(data)
		sound = sound && size > 0
		data = data[max(size, 0):]
		return n
	}
	seats := next()
	spans := next()
	if seats != int64(len(t.Bots)) || spans < 1 || spans > int64(len(data)) {
		return errDamaged
	}
	for i := range t.Bots {
		bot := next()
		sound = sound && bot >= 0 && bot < int64(entrants) && (i == 0 || int(bot) > t.Bots[i-1])
		t.Bots[i] = int(bot)
	}
	t.played = slices.Grow(t.played[:0], int(spans))[:spans]
	t.walk(func(n *int64) { *n = next() })
	hasStrikes := len(data) > 0
	for i := range t.Tallies {
		tally := &t.Tallies[i]
		tally.Strikes = 0
		if hasStrikes {
			tally.Strikes = next()
		}
		sound = sound && slices.Min(tally.SeatWins) >= 0
	}
	if !sound || len(data) > 0 || t.played.Sets() < 1 {
		return errDamaged
	}
	return nil
}

// EachTable visits in order the tables that count. It reuses the totals.
func (t *Tx) EachTable(plan *record.Plan, visit func(table int, sums *Totals)) error {
	var (
		table int
		data  []byte
		sums  = newTotals(make([]int, plan.Players))
	)
	return t.Each(`SELECT table_number, totals FROM tables WHERE tournament = $1 ORDER BY table_number`,
		Row{plan.ID}, Row{&table, &data}, func() error {
			if err := sums.decode(data, len(plan.Entrants)); err != nil {
				return err
			}
			if plan.Counts(sums.Bots) {
				visit(table, sums)
			}
			return nil
		})
}
