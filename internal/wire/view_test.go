package wire

import (
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

// Pack copies memory, so it depends on the fields having no gaps between them.
func TestAPackedViewIsItsFieldsInOrder(t *testing.T) {
	v := view.View{Seed: 0x0102030405060708, Round: 0x090a, Seat: 0, RollsLeft: 2}
	for players := 1; players <= hand.MaxPlayers; players++ {
		v.Seats[players-1] = view.Seat{Score: uint16(300 + players), Hand: uint8(200 + players), Rolls: uint8(players % 4)}
		want, err := binary.Append(nil, binary.LittleEndian, v)
		packed := make(Packed, ViewSize(players))
		Pack(packed, &v)
		if err != nil || !bytes.Equal(packed, want[:len(packed)]) {
			t.Errorf("%d players: got %x, want the start of %x (%v)", players, packed, want, err)
		}
		if got := packed.Unpack(players); got != v {
			t.Errorf("%d players: got %+v, want %+v", players, got, v)
		}
	}
}
