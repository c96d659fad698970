package results

import (
	"encoding/json"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

func standingOf(r store.StandingRow) (Standing, error) {
	s := Standing{
		Rank: r.Rank, Bot: r.Bot, Version: r.Version,
		Matches: r.Matches, Wins: r.Wins, Forfeits: r.Forfeits, Chips: r.Chips, Separated: r.Separated, Strikes: r.Strikes,
	}
	if r.Elo != nil {
		s.Rating = &Rating{*r.Elo, *r.EloLow, *r.EloHigh, *r.Anchored, *r.Prior}
	}
	if r.Points != nil {
		s.Points = &Points{*r.Points, *r.PointsLow, *r.PointsHigh, *r.BestPoints}
	}
	err := json.Unmarshal([]byte(r.SeatWins), &s.SeatWins)
	return s, err
}

// eachStanding runs a query for store.StandingColumns and then the columns of more.
func eachStanding(t *store.Tx, query string, args, more store.Row, visit func(Standing)) error {
	var r store.StandingRow
	return t.Each(query, args, append(r.Fields(), more...), func() error {
		s, err := standingOf(r)
		visit(s)
		return err
	})
}

// standings gives those stored for a finished tournament, and computes those of any other.
func standings(t *store.Tx, plan *record.Plan) ([]Standing, error) {
	all := []Standing{}
	if plan.Finished {
		err := eachStanding(t, `SELECT `+store.StandingColumns+` FROM standings WHERE tournament = $1 ORDER BY rank`,
			store.Row{plan.ID}, nil, func(s Standing) { all = append(all, s) })
		return all, err
	}
	rows, err := t.Rank(plan)
	for _, r := range rows {
		s, err := standingOf(r)
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, err
}

// shareRanks gives exact ties the rank of the first of them. The stored rank is a place in the list.
func shareRanks(standings []Standing) {
	for i := 1; i < len(standings); i++ {
		s := &standings[i]
		above := standings[i-1]
		if s.Rating != nil && s.Elo == above.Elo || s.Rating == nil && s.MeanPoints == above.MeanPoints {
			s.Rank = above.Rank
		}
	}
}

// sharedRank is the same as an SQL column, for one row s of a table whose lists have the given key.
func sharedRank(table, key string) string {
	return `(SELECT min(rank) FROM ` + table + ` tied WHERE tied.` + key + ` = s.` + key +
		` AND coalesce(tied.elo, tied.mean_points) = coalesce(s.elo, s.mean_points))`
}
