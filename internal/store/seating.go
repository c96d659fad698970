package store

import (
	"encoding/binary"
	"fmt"
	"slices"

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
	if err != nil {
		return err
	}
	damaged := fmt.Errorf("the tables of tournament %d are damaged", p.ID)
	p.Seating = make([]uint16, len(data)/2)
	if _, err := binary.Decode(data, binary.LittleEndian, p.Seating); err != nil {
		return damaged
	}
	if len(p.Seating) > 0 && int(slices.Max(p.Seating)) >= len(p.Entrants) {
		return damaged
	}
	return nil
}
