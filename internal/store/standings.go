package store

import (
	"encoding/json"

	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/internal/store/record"
)

// StandingColumns are those that the tables standings and ratings share.
// The column rank is a key, and so a place in the list that ties do not share.
const StandingColumns = `rank, bot, version, elo, elo_low, elo_high, anchored, prior, matches, wins, forfeits, seat_wins,
	mean_points, mean_points_low, mean_points_high, best_points, chips, separated, strikes,
	exact, chance, seat_chances, forfeit_chance`

// standingRow gives the [StandingColumns] of the standing with an index in its list.
func standingRow(index int, s elo.Standing) Row {
	rating := make(Row, 5)
	if r := s.Rating; r != nil {
		rating = Row{r.Elo, r.EloLow, r.EloHigh, r.Anchored, r.Prior}
	}
	points := make(Row, 4)
	if p := s.Points; p != nil {
		points = Row{p.MeanPoints, p.MeanPointsLow, p.MeanPointsHigh, p.BestPoints}
	}
	chances := make(Row, 3)
	if c := s.Chances; c != nil {
		bySeat, _ := json.Marshal(c.SeatChances) // they are finite
		chances = Row{c.Chance, string(bySeat), c.ForfeitChance}
	}
	seatWins, _ := json.Marshal(s.SeatWins) // a list of integers always encodes
	row := Row{index + 1, s.Name, s.Version}
	row = append(row, rating...)
	row = append(row, s.Matches, s.Wins, s.Forfeits, string(seatWins))
	row = append(row, points...)
	row = append(row, s.Chips, s.Separated, s.Strikes, s.Exact)
	return append(row, chances...)
}

// EachStanding is [Tx.Each] for a query of the [StandingColumns], and then of further columns.
func (t *Tx) EachStanding(query string, args, further Row, visit func(elo.Standing)) error {
	var (
		s                             elo.Standing
		rating, ratingLow, ratingHigh *float64
		anchored, prior               *bool
		points, pointsLow, pointsHigh *float64
		bestPoints                    *int64
		seatWins                      string
		chance, forfeitChance         *float64
		seatChances                   *string
	)
	into := Row{
		&s.Rank, &s.Name, &s.Version, &rating, &ratingLow, &ratingHigh, &anchored, &prior,
		&s.Matches, &s.Wins, &s.Forfeits, &seatWins,
		&points, &pointsLow, &pointsHigh, &bestPoints, &s.Chips, &s.Separated, &s.Strikes,
		&s.Exact, &chance, &seatChances, &forfeitChance,
	}
	return t.Each(query, args, append(into, further...), func() error {
		standing := s
		if rating != nil {
			standing.Rating = &elo.RoundedRating{
				Elo: *rating, EloLow: *ratingLow, EloHigh: *ratingHigh, Anchored: *anchored, Prior: *prior,
			}
		}
		if points != nil {
			standing.Points = &elo.Points{
				MeanPoints: *points, MeanPointsLow: *pointsLow, MeanPointsHigh: *pointsHigh, BestPoints: *bestPoints,
			}
		}
		if chance != nil {
			standing.Chances = &elo.Chances{Chance: *chance, ForfeitChance: *forfeitChance}
			if err := json.Unmarshal([]byte(*seatChances), &standing.Chances.SeatChances); err != nil {
				return err
			}
		}
		if err := json.Unmarshal([]byte(seatWins), &standing.SeatWins); err != nil {
			return err
		}
		visit(standing)
		return nil
	})
}

// Standings gives those that are stored for a finished tournament, and those of any other so far.
// A contest's are never stored, since contestants may be granted their table.
func (t *Tx) Standings(plan *record.Plan) (standings []elo.Standing, err error) {
	if !plan.Finished || plan.Contest != "" {
		return t.standingsSoFar(plan)
	}
	err = t.EachStanding(`SELECT `+StandingColumns+` FROM standings WHERE tournament = $1 ORDER BY rank`, Row{plan.ID}, nil,
		func(s elo.Standing) { standings = append(standings, s) })
	elo.SetRanks(standings)
	return standings, err
}

func (t *Tx) standingsSoFar(plan *record.Plan) ([]elo.Standing, error) {
	bots := make([]elo.BotVersion, len(plan.Entrants))
	for i, e := range plan.Entrants {
		bots[i] = versionOf(e)
	}
	board, err := elo.NewBoard(plan.Rules, bots)
	if err != nil {
		return nil, err
	}
	err = t.EachTable(plan, func(_ int, sums *Totals) { board.Add(sums.Bots, sums.Sets(), sums.Tallies) })
	if err != nil {
		return nil, err
	}
	err = t.EachExact(plan, func(table *ExactTable) { board.AddExact(table.Bots, plan.MatchesPerTable(), table.Odds) })
	if err != nil {
		return nil, err
	}
	for bot, e := range plan.Entrants {
		if e.IsExact() {
			board.SetAnswers(bot, e.Answers)
		}
	}
	var ranking elo.Ranking
	t.keepAlive(func() { ranking = board.Rank() })
	for i, bot := range ranking.Places {
		ranking.Standings[i].Strikes += plan.Entrants[bot].OldStrikes
	}
	return ranking.Standings, nil
}

func versionOf(e record.Entrant) elo.BotVersion {
	return elo.BotVersion{Name: e.Name, Version: e.Version}
}
