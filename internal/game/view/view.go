// Package view declares what the player to move may know, in the compact form
// that the referee and the solver work on. Package sdk has the form that bots see.
package view

import "github.com/dicearena/dicearena/internal/game/hand"

// A View is all that the player to move may know. Package wire sends it as it
// lies in memory, so its fields keep their order and sizes.
type View struct {
	Seed      uint64
	Round     uint16
	Seat      uint8
	RollsLeft uint8
	Seats     [hand.MaxPlayers]Seat
}

// A Seat is one player's part of a view.
type Seat struct {
	Score uint16
	Hand  uint8 // means nothing while Rolls is 0
	Rolls uint8 // used in this round
}

// Own is the seat of the player to move.
func (v *View) Own() *Seat { return &v.Seats[v.Seat%hand.MaxPlayers] }

// ToBeat gives the rival with the best hand of this round, the earliest of
// equals, or false if none has played.
func (v *View) ToBeat(ranking *hand.Ranking) (best Seat, ok bool) {
	for i, s := range v.Seats {
		if i != int(v.Seat) && ranking.Strength[s.Rolls][s.Hand] > ranking.Strength[best.Rolls][best.Hand] {
			best = s
		}
	}
	return best, best.Rolls > 0
}

// Shown is the seat's hand, or hand.Unrolled if it has not played this round.
func (s Seat) Shown() uint8 {
	if s.Rolls == 0 {
		return hand.Unrolled
	}
	return s.Hand
}

// A Turn is a seat's rolls and hand as one number, below [Turns].
type Turn uint16

// Turns is the size of a table that a Turn indexes.
const Turns = (hand.MaxRolls + 1) << 8

// Turn gives the seat's.
func (s *Seat) Turn() Turn { return (Turn(s.Hand) | Turn(s.Rolls)<<8) % Turns }
