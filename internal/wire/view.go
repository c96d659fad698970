package wire

import (
	"encoding/binary"
	"unsafe"

	"github.com/dicearena/dicearena/internal/game/hand"
)

// A View is all that the player to move may know, in the form that is packed.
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

// A packed view is the fields of View in order, little-endian, with only the
// table's seats.
const (
	seatsOffset = 12
	seatSize    = 4
)

// ViewSize is the length of a packed view at a table of this many players.
func ViewSize(players int) int { return seatsOffset + seatSize*players }

// Own is the seat of the player to move.
func (v *View) Own() *Seat { return &v.Seats[v.Seat%hand.MaxPlayers] }

var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// Pack writes the view into a buffer whose length is its ViewSize.
func (v *View) Pack(packed []byte) {
	// On most processors a view in memory is already in its packed form.
	whole := (*[seatsOffset + seatSize*hand.MaxPlayers]byte)(unsafe.Pointer(v))[:]
	if !littleEndian {
		whole, _ = binary.Append(nil, binary.LittleEndian, *v) // its fields have fixed sizes
	}
	copy(packed, whole)
}

// Packed is one packed view. Its methods read it in place.
type Packed []byte

// Head reads the fields that come before the seats.
func (p Packed) Head() (seed uint64, round, seat, rollsLeft int) {
	_ = p[seatsOffset-1]
	return binary.LittleEndian.Uint64(p), int(binary.LittleEndian.Uint16(p[8:])), int(p[10]), int(p[11])
}

// Seat reads one seat.
func (p Packed) Seat(i int) Seat {
	at := seatsOffset + seatSize*i
	s := binary.LittleEndian.Uint32(p[at : at+seatSize : at+seatSize])
	return Seat{uint16(s), uint8(s >> 16), uint8(s >> 24)}
}

// Unpack reads the whole view.
func (p Packed) Unpack(players int) View {
	seed, round, seat, rollsLeft := p.Head()
	v := View{Seed: seed, Round: uint16(round), Seat: uint8(seat), RollsLeft: uint8(rollsLeft)}
	for i := range players {
		v.Seats[i] = p.Seat(i)
	}
	return v
}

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
