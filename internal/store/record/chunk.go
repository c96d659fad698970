package record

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
	Forfeited, Struck []Fault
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
