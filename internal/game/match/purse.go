package match

import "github.com/dicearena/dicearena/internal/game/hand"

// A Purse follows the chips of one match. It counts in rounds, each worth one
// ante from every seat.
type Purse struct {
	paid  uint16 // rounds paid for
	taken uint16 // of those, rounds whose antes have left the pot
	won   [hand.MaxPlayers]uint16
}

// Settle accounts for a round that has just ended, or has ended the match.
func (p *Purse) Settle(r *Referee, s *State, round uint16) {
	if !r.RollOff(round) {
		p.paid = round
		p.award(s.Taker)
	}
	p.award(s.Winner)
}

func (p *Purse) award(seat int8) {
	if seat != Nobody {
		p.won[seat] += p.paid - p.taken
		p.taken = p.paid
	}
}

// Chips gives a seat's winnings less its antes, over the settled rounds.
func (p *Purse) Chips(r *Referee, seat int) int {
	return (int(p.won[seat])*r.players - int(p.paid)) * r.Rules.Ante()
}

// Pot gives the chips that settled rounds have left on the table.
func (p *Purse) Pot(r *Referee) int { return int(p.paid-p.taken) * r.players * r.Rules.Ante() }
