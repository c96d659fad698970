package store

import "context"

// A KeptForfeit names a forfeited match that can be replayed.
type KeptForfeit struct {
	Bot, Reason string
	Match       int64
}

// KeptForfeits lists a tournament's, in the order of their matches.
func (s *Store) KeptForfeits(ctx context.Context, tournament int64) (kept []KeptForfeit, err error) {
	err = s.Read(ctx, nil, func(t *Tx) error {
		kept = nil
		var f KeptForfeit
		return t.Each(`SELECT bot, reason, match_number FROM forfeits JOIN entrants USING (tournament, entrant)
			WHERE tournament = $1 ORDER BY match_number`, Row{tournament}, Row{&f.Bot, &f.Reason, &f.Match}, func() error {
			kept = append(kept, f)
			return nil
		})
	})
	return kept, err
}

// BotNames lists the names under which bots have entered tournaments.
func (s *Store) BotNames(ctx context.Context) (names []string, err error) {
	err = s.Read(ctx, nil, func(t *Tx) error {
		names, err = column[string](t, `SELECT DISTINCT bot FROM entrants ORDER BY bot`)
		return err
	})
	return names, err
}

// RatedBots counts, by finished tournament that a bot entered, the bots in its standings.
func (s *Store) RatedBots(ctx context.Context, bot string) (counts map[int64]int, err error) {
	err = s.Read(ctx, nil, func(t *Tx) error {
		counts = map[int64]int{}
		var id int64
		var count int
		return t.Each(`SELECT tournament, count(*) FROM standings WHERE tournament IN (SELECT tournament FROM standings WHERE bot = $1)
			GROUP BY tournament`, Row{bot}, Row{&id, &count}, func() error {
			counts[id] = count
			return nil
		})
	})
	return counts, err
}
