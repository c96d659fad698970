package wire

import (
	"encoding/binary"
	"unsafe"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

// A packed view is the fields of view.View in order, little-endian, with only the
// table's seats.
const (
	seatsOffset = 12
	seatSize    = 4
	handOffset  = 2 // in a seat
	wholeSize   = seatsOffset + seatSize*hand.MaxPlayers
)

// ViewSize is the length of a packed view at a table of this many players.
func ViewSize(players int) int { return seatsOffset + seatSize*players }

var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// Pack writes a view into a buffer whose length is its ViewSize.
func Pack(packed []byte, v *view.View) { copy(packed, Whole(v)[:]) }

// Whole gives a view packed with all eight seats, of which that of a smaller
// table is the start. It may share the view's memory.
func Whole(v *view.View) *[wholeSize]byte {
	// On most processors a view in memory is already in its packed form.
	if littleEndian {
		return (*[wholeSize]byte)(unsafe.Pointer(v))
	}
	return reordered(v)
}

//go:noinline
func reordered(v *view.View) *[wholeSize]byte {
	whole, _ := binary.Append(nil, binary.LittleEndian, *v) // its fields have fixed sizes
	return (*[wholeSize]byte)(whole)
}

// Packed is one packed view. Its methods work on it in place.
type Packed []byte

// Head reads the fields that come before the seats.
func (p Packed) Head() (seed uint64, round, seat, rollsLeft int) {
	_ = p[seatsOffset-1]
	return binary.LittleEndian.Uint64(p), int(binary.LittleEndian.Uint16(p[8:])), int(p[10]), int(p[11])
}

// SetSeed changes the view's seed.
func (p Packed) SetSeed(seed uint64) { binary.LittleEndian.PutUint64(p, seed) }

// SetHand changes the hand of one seat.
func (p Packed) SetHand(seat, h uint8) { p[seatsOffset+seatSize*int(seat)+handOffset] = h }

// A SeatWord is one packed seat.
type SeatWord uint32

// SeatWord reads one seat.
func (p Packed) SeatWord(i int) SeatWord {
	at := seatsOffset + seatSize*i
	return SeatWord(binary.LittleEndian.Uint32(p[at : at+seatSize : at+seatSize]))
}

// Score is the seat's score.
func (s SeatWord) Score() int { return int(uint16(s)) }

// Hand is the seat's hand, which means nothing until it has rolled.
func (s SeatWord) Hand() uint8 { return uint8(s >> 16) }

// Rolls is the number of rolls that the seat has used.
func (s SeatWord) Rolls() int { return int(s >> 24) }

// Shown is Hand, or hand.Unrolled if the seat has not rolled.
func (s SeatWord) Shown() uint8 {
	if s.Rolls() == 0 {
		return hand.Unrolled
	}
	return s.Hand()
}

// Unpack reads the whole view.
func (p Packed) Unpack(players int) view.View {
	seed, round, seat, rollsLeft := p.Head()
	v := view.View{Seed: seed, Round: uint16(round), Seat: uint8(seat), RollsLeft: uint8(rollsLeft)}
	for i := range players {
		s := p.SeatWord(i)
		v.Seats[i] = view.Seat{Score: uint16(s.Score()), Hand: s.Hand(), Rolls: uint8(s.Rolls())}
	}
	return v
}
