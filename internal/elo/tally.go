package elo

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

// Wins counts the matches won from any seat.
func (t *Tally) Wins() (wins int64) {
	for _, inSeat := range t.SeatWins {
		wins += inSeat
	}
	return wins
}

// Add takes in the tally of further sets.
func (t *Tally) Add(more Tally) {
	addEach(t.SeatWins, more.SeatWins)
	addEach(t.Products, more.Products)
	t.Forfeits += more.Forfeits
	t.Strikes += more.Strikes
	t.Points += more.Points
	t.PointSquares += more.PointSquares
	t.BestPoints = max(t.BestPoints, more.BestPoints)
	t.Chips += more.Chips
}

func addEach(to, from []int64) {
	for i, n := range from {
		to[i] += n
	}
}
