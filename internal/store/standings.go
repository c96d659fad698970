package store

import "github.com/dicearena/dicearena/internal/store/record"

// StandingColumns are those that the tables standings and ratings share.
const StandingColumns = `rank, bot, version, elo, elo_low, elo_high, anchored, prior, matches, wins, forfeits, seat_wins,
	mean_points, mean_points_low, mean_points_high, best_points, chips, separated, strikes`

// A StandingRow holds the [StandingColumns]. Those that the rules give no value are nil.
type StandingRow struct {
	Rank                             int
	Bot, Version                     string
	Elo, EloLow, EloHigh             *float64
	Anchored, Prior                  *bool
	Matches, Wins, Forfeits, Strikes int64
	SeatWins                         string // a JSON list
	Points, PointsLow, PointsHigh    *float64
	BestPoints, Chips                *int64
	Separated                        bool
}

// Fields points to the fields in the order of the columns, to scan or to insert.
func (s *StandingRow) Fields() Row {
	return Row{
		&s.Rank, &s.Bot, &s.Version, &s.Elo, &s.EloLow, &s.EloHigh, &s.Anchored, &s.Prior, &s.Matches, &s.Wins, &s.Forfeits, &s.SeatWins,
		&s.Points, &s.PointsLow, &s.PointsHigh, &s.BestPoints, &s.Chips, &s.Separated, &s.Strikes,
	}
}

// Rank computes a tournament's standings from its tables.
func (t *Tx) Rank(plan *record.Plan) ([]StandingRow, error) {
	board, err := newScoreboard(plan.Rules)
	if err != nil {
		return nil, err
	}
	for bot, e := range plan.Entrants {
		board.enter(e.Name, e.Version)
		board.bots[bot].strikes = e.OldStrikes
		if e.Name == anchorName {
			board.anchor = bot
		}
	}
	if err := t.EachTable(plan, func(_ int, sums *Totals) { board.add(sums.Bots, sums) }); err != nil {
		return nil, err
	}
	var ranked ranking
	t.keepAlive(func() { ranked = board.rank() })
	return ranked.standings, nil
}
