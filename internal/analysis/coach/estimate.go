package coach

import (
	"context"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/internal/game/match"
)

// estimate plays a bot against a rival, and gives the matches that it had. The log may be nil.
func (c *coaching) estimate(ctx context.Context, bot, rival *host.Bot, log *mistakeLog) (duel.Strength, int64, error) {
	// One worker shows the matches in order, so that a seed always gives the same examples.
	o := duel.Options{Seed: c.Seed, Strict: true, Progress: c.host.Progress}
	if log != nil {
		referee := match.NewReferee(c.rules)
		o.Watch = func(m duel.Match) { log.watch(referee, m) }
	}
	d, err := duel.New(ctx, [2]*host.Bot{bot, rival}, o)
	if err != nil {
		return duel.Strength{}, 0, err
	}
	players := int64(c.rules.Players())
	if err := d.Play(ctx, (c.Matches+players-1)/players, time.Now().Add(c.MaxTime/3/time.Duration(c.estimates))); err != nil {
		return duel.Strength{}, 0, err
	}
	if log != nil {
		log.scale(1 / float64(log.turns))
	}
	if bot == c.bot.Bot {
		c.report.Strikes += d.Strikes[0].Count.Load()
	}
	return d.Strength(elo.Z), d.Sets * players, nil
}

// watch notes the mistakes of one seat in a match.
func (l *mistakeLog) watch(referee *match.Referee, m duel.Match) {
	end := referee.Replay(m.Dice, m.Set, m.Moves, func(s *match.State, move uint8) {
		if s.Seat == m.Seat {
			l.note(&s.View, move, 1)
		}
	})
	if referee.RollOff(end.Round) {
		l.turns += l.rules.Rounds()
	} else {
		l.turns += int(end.Round)
	}
}
