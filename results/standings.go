package results

import (
	"database/sql"
	"encoding/json"
)

// standingColumns are those that the tables standings and ratings share.
const standingColumns = `rank, bot, version, elo, elo_low, elo_high, anchored, prior, matches, wins, forfeits, seat_wins,
	mean_points, mean_points_low, mean_points_high, best_points, chips, separated`

func (s Standing) row() row {
	seatWins, _ := json.Marshal(s.SeatWins) // a list of integers always encodes
	rating, points := make(row, 5), make(row, 4)
	if s.Rating != nil {
		rating = row{s.Elo, s.EloLow, s.EloHigh, s.Anchored, s.Prior}
	}
	if s.Points != nil {
		points = row{s.MeanPoints, s.MeanPointsLow, s.MeanPointsHigh, s.BestPoints}
	}
	r := append(row{s.Rank, s.Bot, s.Version}, rating...)
	r = append(append(r, s.Matches, s.Wins, s.Forfeits, string(seatWins)), points...)
	return append(r, s.Chips, s.Separated)
}

// eachStanding runs a query for standingColumns and then the columns of more.
func (t *tx) eachStanding(query string, args, more row, visit func(Standing)) error {
	var (
		s                                 Standing
		elo, eloLow, eloHigh              sql.NullFloat64
		meanPoints, pointsLow, pointsHigh sql.NullFloat64
		anchored, prior                   sql.NullBool
		bestPoints                        sql.NullInt64
		seatWins                          []byte
	)
	into := row{
		&s.Rank, &s.Bot, &s.Version, &elo, &eloLow, &eloHigh, &anchored, &prior, &s.Matches, &s.Wins, &s.Forfeits, &seatWins,
		&meanPoints, &pointsLow, &pointsHigh, &bestPoints, &s.Chips, &s.Separated,
	}
	return t.each(query, args, append(into, more...), func() error {
		if elo.Valid {
			s.Rating = &Rating{elo.Float64, eloLow.Float64, eloHigh.Float64, anchored.Bool, prior.Bool}
		}
		if meanPoints.Valid {
			s.Points = &Points{meanPoints.Float64, pointsLow.Float64, pointsHigh.Float64, bestPoints.Int64}
		}
		if err := json.Unmarshal(seatWins, &s.SeatWins); err != nil {
			return err
		}
		visit(s)
		s = Standing{}
		return nil
	})
}
