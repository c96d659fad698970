package record

import "iter"

// ForfeitsKept is how many of a bot's forfeited matches a tournament keeps for
// replay: those with the lowest numbers.
const ForfeitsKept = 100

// A Key names a chunk: a run of sets at one table.
type Key struct {
	Table int
	First int64 // its first set, from 0
	Sets  int64
}

// Halves gives the two chunks that replace a split one.
func (k Key) Halves() [2]Key {
	half := k.Sets / 2
	return [2]Key{{k.Table, k.First, half}, {k.Table, k.First + half, k.Sets - half}}
}

// Keys yields the planned chunks of a table, before any is split.
func (p *Plan) Keys(table int, bots []int) iter.Seq[Key] {
	size := p.Sets
	for _, bot := range bots {
		size = min(size, max(1, p.Entrants[bot].ChunkSets))
	}
	return func(yield func(Key) bool) {
		for first := int64(0); first < p.Sets; first += size {
			if !yield(Key{table, first, min(size, p.Sets-first)}) {
				return
			}
		}
	}
}

// A Chunk is the unit of work and of storage.
type Chunk struct {
	Key
	Bots []int // indexes of the table's entrants, ascending

	// Split marks a chunk that was given up: its halves are played instead,
	// and the fields below are empty.
	Split bool

	Decisions int64
	Tallies   []Tally // one for each of Bots
	Faults    []Fault
	// Replays holds the moves of the chunk's matches that are among the first
	// Plan.Replays of the table, in the encoding of match.AppendReplay. It is
	// nil if there are none.
	Replays []byte
	// Forfeited holds each bot's first ForfeitsKept forfeited matches here.
	Forfeited []Forfeit
}

// A Tally is one bot's sums over some sets of one table.
type Tally struct {
	SeatWins []int64 // matches won from each seat
	// Products has, for each bot of the table, the sum over sets of this bot's
	// wins in the set times that bot's. Intervals need it.
	Products []int64
	Forfeits int64
	Strikes  int64

	Points       int64 // Pointy
	PointSquares int64 // the sum over sets of the square of the set's points
	BestPoints   int64 // in one match
	Chips        int64 // net
}

// A Fault counts one bot's forfeits for one reason, and describes the first.
type Fault struct {
	Bot    int // index of the entrant
	Reason string
	Count  int64
	Match  int64 // the lowest number among them
	Detail string
}

// A Forfeit is one seat's forfeit, with the moves of its whole match.
type Forfeit struct {
	Match  int64
	Bot    int // index of the entrant
	Seat   int
	Reason string
	Detail string
	Moves  []byte
}
