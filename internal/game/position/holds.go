package position

import (
	"encoding/binary"
	"sync/atomic"
)

// Unknown stands for the hold of a position that has none yet.
const Unknown = 0xff

// Holds has room for a hold in each position. It is safe for concurrent use.
type Holds struct {
	*Index
	// Each hold is a byte, stored plus one.
	words  []atomic.Uint32
	sample atomic.Uint32
}

// NewHolds gives holds that are all unknown, with no view in the sample.
func NewHolds(x *Index) *Holds { return &Holds{Index: x, words: make([]atomic.Uint32, x.End()/4)} }

// Hold gives that of a position, or Unknown.
func (h *Holds) Hold(n Number) uint8 { return uint8(h.words[uint32(n)/4].Load()>>(uint32(n)%4*8)) - 1 }

// Set gives a hold to a position that has none. Only one goroutine may set at a time.
func (h *Holds) Set(n Number, hold uint8) { h.words[n/4].Or(uint32(hold+1) << (n % 4 * 8)) }

// SetAll gives every position its hold, or Unknown, from a list by number. None may have one yet.
func (h *Holds) SetAll(holds []uint8) {
	for i := range h.words {
		var word uint32
		for j, hold := range holds[4*i:][:4] {
			word |= uint32(hold+1) << (8 * j)
		}
		h.words[i].Store(word)
	}
}

// Row gives the holds of all hands, from the position of the first on.
func (h *Holds) Row(first Number) (row [NextRoll]uint8) {
	words := h.words[first/4:][:NextRoll/4]
	for i := range words {
		// This takes one from each byte. Their top bits are free, and keep a 0 from borrowing of its neighbour.
		const ones, tops = 0x01010101, 0x80808080
		lessOne := (words[i].Load() | tops) - ones
		binary.LittleEndian.PutUint32(row[4*i:], lessOne^tops)
	}
	return row
}

// A Sample is the views that a bot is to be asked although their holds are
// known. Its value is their share of all views, in units of 2⁻³².
type Sample uint32

// SetSample puts one view in so many into the sample.
func (h *Holds) SetSample(oneIn uint32) { h.sample.Store(^uint32(0) / oneIn) }

// Sample gives the present one.
func (h *Holds) Sample() Sample { return Sample(h.sample.Load()) }

// Has reports whether the view with this seed is in the sample.
func (s Sample) Has(seed uint64) bool {
	// The seed is mixed, so that a bot which draws on it behaves in the sample as elsewhere.
	return Sample(seed*0xd1342543de82ef95>>32) < s
}
