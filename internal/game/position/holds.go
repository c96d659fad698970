package position

import "sync/atomic"

// Unknown stands for the hold of a position that has none yet.
const Unknown = 0xff

// Holds has room for a hold in each position. It is safe for concurrent use.
type Holds struct {
	*Index
	rows []Row
	// sampled is the share of views that are in the sample, in units of 2⁻³².
	sampled atomic.Uint32
}

// A Row is the holds of one situation. Each is a byte, stored plus one.
type Row [rowSize / 4]atomic.Uint32

// NewHolds gives holds that are all unknown, with no view in the sample.
func NewHolds(x *Index) *Holds { return &Holds{Index: x, rows: make([]Row, x.Situations())} }

// Row gives the holds of a situation.
func (h *Holds) Row(situation int) *Row { return &h.rows[situation] }

// Hold gives the hold of a hand after one or two rolls, or Unknown.
func (r *Row) Hold(rolls, hand uint8) uint8 {
	return uint8(r[uint(rolls-1)%2*64+uint(hand/4)].Load()>>(hand%4*8)) - 1
}

// Hold gives that of a position, or Unknown.
func (h *Holds) Hold(n Number) uint8 { return h.rows[n/rowSize].Hold(uint8(n%rowSize/256)+1, uint8(n)) }

// Set gives a hold to a position that has none. Only one goroutine may set at a time.
func (h *Holds) Set(n Number, hold uint8) {
	h.rows[n/rowSize][n%rowSize/4].Or(uint32(hold+1) << (n % 4 * 8))
}

// Sample puts one view in so many into the sample: those that a bot is to be
// asked although their holds are known.
func (h *Holds) Sample(oneIn uint32) { h.sampled.Store(^uint32(0) / oneIn) }

// InSample reports whether the view with this seed is in the sample.
func (h *Holds) InSample(seed uint64) bool {
	// The seed is mixed, so that a bot which draws on it behaves in the sample as elsewhere.
	return uint32(seed*0xd1342543de82ef95>>32) < h.sampled.Load()
}
