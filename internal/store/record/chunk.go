package record

import "github.com/dicearena/dicearena/internal/elo"

// A Key names a chunk: a run of sets at one table.
type Key struct {
	Table int
	First int64 // its first set, from 0
	Sets  int64
}

// Span gives the chunk's sets.
func (k Key) Span() Span { return Span{k.First, k.First + k.Sets} }

// A Chunk is the unit of work and of storage.
type Chunk struct {
	Key
	Bots []int // indexes of the table's entrants, ascending

	Decisions int64
	Tallies   []Tally // one for each of Bots
	// Tabulated lists the entrants whose moves came from a table of answers, and
	// Asked counts the views that were sent to bots for this chunk and those played with it.
	Tabulated []int
	Asked     int64

	// Replays holds the moves of the chunk's matches that are among the first
	// Plan.Replays of the table, in the encoding of match.AppendReplay. It is
	// nil if there are none.
	Replays []byte
	Faults  []FaultCount
	// Forfeited holds each bot's first ForfeitsKept forfeits here, and Struck every strike.
	Forfeited, Struck []MatchFault
}

// A Tally is one bot's sums over some sets of one table, as ratings need them.
type Tally = elo.Tally
