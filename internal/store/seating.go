package store

import (
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/dicearena/dicearena/internal/store/record"
)

func (t *Tx) insertSeating(id record.TournamentID, seating []uint16) error {
	data, err := binary.Append(nil, binary.LittleEndian, seating)
	if err != nil {
		return err
	}
	return t.insert(`seatings (tournament, entrants)`, []Row{{id, data}}, "")
}

// readSeating fills in the tables of a plan that has its entrants.
func (t *Tx) readSeating(p *record.Plan) error {
	var data []byte
	err := t.One(`SELECT entrants FROM seatings WHERE tournament = $1`, Row{p.ID}, &data)
	if errors.Is(err, sql.ErrNoRows) {
		seatAsSchema1(p)
		return nil
	} else if err != nil {
		return err
	}
	p.Seating = make([]uint16, len(data)/2)
	if _, err := binary.Decode(data, binary.LittleEndian, p.Seating); err != nil || len(data) > 0 && int(slices.Max(p.Seating)) >= len(p.Entrants) {
		return fmt.Errorf("the tables of tournament %d are damaged", p.ID)
	}
	return nil
}

// seatAsSchema1 lists the tables that schema 1 left implied: every combination
// in lexicographic order, or in a gauntlet every combination of the others.
func seatAsSchema1(p *record.Plan) {
	var fixed, others []uint16
	for i, e := range p.Entrants {
		if slices.Contains(p.Gauntlets, e.Name) {
			fixed = append(fixed, uint16(i))
		} else {
			others = append(others, uint16(i))
		}
	}
	for all := combin.NewCombinationGenerator(len(others), p.Players-len(fixed)); all.Next(); {
		table := slices.Clone(fixed)
		for _, i := range all.Combination(nil) {
			table = append(table, others[i])
		}
		slices.Sort(table)
		p.Seating = append(p.Seating, table...)
	}
}
