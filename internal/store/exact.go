package store

import (
	"context"
	"encoding/binary"
	"time"

	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/internal/store/record"
)

// A row for each exact table would cost many times what computing it does. So they are
// packed, as varints: the table's number, its bots, and the odds of each in the order of oddsFields.
const packedBytes = 1 << 20

func oddsFields(o *elo.Odds) [4]*float64 {
	return [4]*float64{&o.Win, &o.FirstSeat, &o.Forfeit, &o.Points}
}

// packOdds gives the parts for a plan's exact tables.
func packOdds(plan *record.Plan, odds []elo.Odds) (parts [][]byte) {
	var part []byte
	for table, bots := range plan.Tables() {
		if !plan.IsExact(bots) {
			continue
		}
		part = binary.AppendVarint(part, int64(table))
		for seat, bot := range bots {
			part = binary.AppendVarint(part, int64(bot))
			for _, field := range oddsFields(&odds[table*plan.Players+seat]) {
				part = binary.AppendVarint(part, record.PackFloat(*field))
			}
		}
		if len(part) >= packedBytes {
			parts = append(parts, part)
			part = make([]byte, 0, cap(part))
		}
	}
	if len(part) > 0 {
		parts = append(parts, part)
	}
	return parts
}

// SaveComputation stores a tournament's exact tables in one transaction, and adds elapsed to its playing
// time. It does nothing if another process has done so. A disqualification that is stored already stands.
func (s Tournaments) SaveComputation(ctx context.Context, plan *record.Plan, c record.Computation, elapsed time.Duration) error {
	computed := *plan
	computed.Entrants = c.Entrants
	parts := packOdds(&computed, c.Odds)
	return s.store.update(ctx, plan.ID, func(t *Tx) error {
		var done bool
		if err := t.One(`SELECT computed FROM tournaments WHERE id = $1`, Row{plan.ID}, &done); err != nil || done {
			return err
		}
		for i, part := range parts {
			if err := t.exec(`INSERT INTO odds (tournament, part, packed) VALUES ($1, $2, $3)`, plan.ID, i, part); err != nil {
				return err
			}
		}
		if err := t.insertFailings(plan.ID, c.Failings); err != nil {
			return err
		}
		if err := t.updateSurveyed(plan.ID, c.Entrants); err != nil {
			return err
		}
		const query = `UPDATE tournaments SET computed = TRUE, asked = asked + $2, playing_ns = playing_ns + $3 WHERE id = $1`
		if err := t.exec(query, plan.ID, c.Asked, int64(elapsed)); err != nil {
			return err
		}
		stored, err := t.Plan(plan.ID)
		if err != nil {
			return err
		}
		return t.recount(stored)
	})
}

func (t *Tx) updateSurveyed(id record.TournamentID, entrants []record.Entrant) error {
	rows := make([]Row, len(entrants))
	for bot, e := range entrants {
		rows[bot] = Row{id, bot, e.Answers, AsText(e.Live), e.ChunkSets}
		if e.Disqualified == nil {
			continue
		}
		if err := t.disqualify(id, bot, *e.Disqualified); err != nil {
			return err
		}
	}
	return t.repeat(`UPDATE entrants SET answers = $3, live = $4, chunk_sets = $5 WHERE tournament = $1 AND entrant = $2`, rows, 1)
}

func (t *Tx) insertFailings(id record.TournamentID, failings []record.Failing) error {
	rows := make([]Row, len(failings))
	for i, f := range failings {
		rows[i] = Row{id, f.Bot, f.Reason, f.Positions, f.Share, AsText(f.Detail), f.View}
	}
	return t.insert(`failings (tournament, entrant, reason, positions, share, detail, view_line)`, rows, "")
}

// Failings lists those of the exact entrants that count, by entrant.
func (t *Tx) Failings(plan *record.Plan) (failings []record.Failing, err error) {
	var f record.Failing
	const query = `SELECT entrant, reason, positions, share, detail, view_line FROM failings
		WHERE tournament = $1 ORDER BY entrant, reason`
	err = t.Each(query, Row{plan.ID}, Row{&f.Bot, &f.Reason, &f.Positions, &f.Share, &f.Detail, &f.View}, func() error {
		if e := plan.Entrants[f.Bot]; e.IsExact() && e.Disqualified == nil {
			failings = append(failings, f)
		}
		return nil
	})
	return failings, err
}

// An ExactTable is one that was computed. Its lists are in the order of its bots.
type ExactTable struct {
	Number int
	Bots   []int
	Odds   []elo.Odds
}

// EachExact visits in order the exact tables that count. It reuses the table.
func (t *Tx) EachExact(plan *record.Plan, visit func(*ExactTable)) error {
	if !plan.Computed {
		return nil
	}
	table := &ExactTable{Bots: make([]int, plan.Players), Odds: make([]elo.Odds, plan.Players)}
	var packed []byte
	return t.Each(`SELECT packed FROM odds WHERE tournament = $1 ORDER BY part`, Row{plan.ID}, Row{&packed}, func() error {
		for numbers := (&varints{rest: packed}); len(numbers.rest) > 0; {
			if err := table.decode(numbers, len(plan.Entrants)); err != nil {
				return err
			}
			// A bot that has since had to play live has taken its tables with it.
			if plan.Counts(table.Bots) && plan.IsExact(table.Bots) {
				visit(table)
			}
		}
		return nil
	})
}

func (t *ExactTable) decode(numbers *varints, entrants int) error {
	t.Number = int(numbers.next())
	previous := int64(-1)
	for seat := range t.Bots {
		bot := numbers.next()
		if bot <= previous || bot >= int64(entrants) {
			return errDamaged
		}
		t.Bots[seat] = int(bot)
		previous = bot
		for _, field := range oddsFields(&t.Odds[seat]) {
			value, finite := record.UnpackFloat(numbers.next())
			if !finite {
				return errDamaged
			}
			*field = value
		}
	}
	if numbers.damaged {
		return errDamaged
	}
	return nil
}
