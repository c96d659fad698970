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
// then the numbers in the order in which walk visits them.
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
	for i := range t.Tallies {
		visit(&t.Tallies[i].Strikes)
	}
}

func (t *Totals) encode() []byte {
	data := binary.AppendVarint(make([]byte, 0, 64), int64(len(t.Bots)))
	data = binary.AppendVarint(data, int64(len(t.played)))
	for _, bot := range t.Bots {
		data = binary.AppendVarint(data, int64(bot))
	}
	t.walk(func(n *int64) { data = binary.AppendVarint(data, *n) })
	return data
}

var errDamaged = errors.New("the stored results of a table are damaged")

// varints reads numbers one after another.
type varints struct {
	rest    []byte
	damaged bool
}

func (v *varints) next() int64 {
	number, size := binary.Varint(v.rest)
	if size <= 0 {
		v.damaged = true
		return 0
	}
	v.rest = v.rest[size:]
	return number
}

// decode replaces t, which has a place for each seat, by stored totals.
func (t *Totals) decode(data []byte, entrants int) error {
	numbers := varints{rest: data}
	if numbers.next() != int64(len(t.Bots)) {
		return errDamaged
	}
	spans := numbers.next()
	if spans < 1 || spans > int64(len(data)) {
		return errDamaged
	}
	previous := int64(-1)
	for i := range t.Bots {
		bot := numbers.next()
		if bot <= previous || bot >= int64(entrants) {
			return errDamaged
		}
		t.Bots[i] = int(bot)
		previous = bot
	}
	t.played = slices.Grow(t.played[:0], int(spans))[:spans]
	t.walk(func(n *int64) { *n = numbers.next() })
	if numbers.damaged || len(numbers.rest) > 0 || t.Sets() < 1 {
		return errDamaged
	}
	for _, tally := range t.Tallies {
		if slices.Min(tally.SeatWins) < 0 {
			return errDamaged
		}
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
