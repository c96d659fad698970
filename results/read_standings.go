package results

import "github.com/dicearena/dicearena/internal/elo"

func standingOf(s elo.Standing) Standing {
	return Standing{
		Rank:      s.Rank,
		Bot:       s.Name,
		Version:   s.Version,
		Rating:    (*Rating)(s.Rating),
		Matches:   s.Matches,
		Wins:      s.Wins,
		Forfeits:  s.Forfeits,
		SeatWins:  s.SeatWins,
		Points:    (*Points)(s.Points),
		Chips:     s.Chips,
		Separated: s.Separated,
		Strikes:   s.Strikes,
		Exact:     s.Exact,
		Chances:   (*Chances)(s.Chances),
	}
}

// standingsOf never gives nil.
func standingsOf(ranked []elo.Standing) []Standing {
	standings := make([]Standing, len(ranked))
	for i, s := range ranked {
		standings[i] = standingOf(s)
	}
	return standings
}

// sharedRank is an SQL column with the rank that [elo.SetRanks] gives, for
// one row s of a table whose lists have the given key.
func sharedRank(table, key string) string {
	return `(SELECT min(rank) FROM ` + table + ` tied WHERE tied.` + key + ` = s.` + key +
		` AND coalesce(tied.elo, tied.mean_points) = coalesce(s.elo, s.mean_points))`
}
