package elo

// A Standing is one bot's line in a ranking. Package results documents its fields.
type Standing struct {
	Rank int // from 1; exact ties share one
	BotVersion

	Rating *RoundedRating // nil in solitaire
	Points *Points        // nil but in Pointy
	Chips  *int64         // nil without an ante

	Matches, Wins, Forfeits, Strikes int64
	SeatWins                         []int64
	Separated                        bool // from the next in the list

	Exact   bool     // all its tables are
	Chances *Chances // nil unless one is
}

// Chances are a bot's in one match, over all its tables. They convert to results.Chances.
type Chances struct {
	Chance        float64
	SeatChances   []float64
	ForfeitChance float64
}

// A RoundedRating is a rating with its 95% interval. It converts to a results.Rating.
type RoundedRating struct {
	Elo, EloLow, EloHigh float64
	Anchored, Prior      bool
}

// Points are a bot's scores in one match. They convert to results.Points.
type Points struct {
	MeanPoints, MeanPointsLow, MeanPointsHigh float64
	BestPoints                                int64
}

// score is what standings are ordered by.
func (s *Standing) score() float64 {
	if s.Rating != nil {
		return s.Rating.Elo
	}
	return s.Points.MeanPoints
}

// SetRanks numbers standings that are in order. Exact ties have the rank of the first of them.
func SetRanks(standings []Standing) {
	for i := range standings {
		standings[i].Rank = i + 1
		if i > 0 && standings[i].score() == standings[i-1].score() {
			standings[i].Rank = standings[i-1].Rank
		}
	}
}
