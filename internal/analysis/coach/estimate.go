package coach

import (
	"cmp"
	"context"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
)

// estimate plays a bot against a rival. The log may be nil.
func (c *coaching) estimate(ctx context.Context, bot, rival player, log *MatchLog) (duel.Strength, error) {
	// One worker shows the matches in order, so that a seed always gives the same examples.
	o := duel.Options{Seed: c.Seed, Strict: true, Progress: c.host.Progress}
	if log != nil {
		o.Watch = log.Watch
	}
	d, err := duel.New(ctx, [2]*host.Bot{bot.Bot, rival.Bot}, o)
	if err != nil {
		return duel.Strength{}, err
	}
	matches := cmp.Or(c.Matches, DefaultMatches)
	if c.MaxTime == 0 && (bot.Slow || rival.Slow) {
		matches = cmp.Or(c.Matches, SlowMatches)
	}
	var deadline time.Time
	if c.MaxTime > 0 {
		deadline = time.Now().Add(c.MaxTime / 3 / time.Duration(c.estimates))
	}
	players := int64(c.rules.Players())
	if err := d.Play(ctx, (matches+players-1)/players, deadline); err != nil {
		return duel.Strength{}, err
	}
	if bot.Bot == c.bot.Bot {
		c.report.Strikes += d.Strikes[0].Count.Load()
	}
	c.report.Matches += d.Sets * players
	c.report.Seed = c.Seed
	return d.Strength(elo.Z), nil
}

// A MatchLog collects a bot's mistakes from its matches. It is for one goroutine at a time.
type MatchLog struct {
	log     *mistakeLog
	referee *match.Referee
	turns   int
}

// NewMatchLog gives an empty log.
func NewMatchLog(rules hand.Rules) *MatchLog {
	return &MatchLog{log: newMistakeLog(rules), referee: match.NewReferee(rules)}
}

// Watch notes the mistakes of one seat in a match. A forfeit is not among them.
func (l *MatchLog) Watch(m duel.Match) {
	end := l.referee.Replay(m.Dice, m.Set, m.Moves, func(s *match.State, move uint8) {
		if s.Seat == m.Seat && move != match.ForfeitMove {
			l.log.note(&s.View, move, 1)
		}
	})
	if l.referee.RollOff(end.Round) {
		l.turns += l.referee.Rules.Rounds()
	} else {
		l.turns += int(end.Round)
	}
}

// Mistakes ranks them, and shares out among them a gap to perfect play. It ends the log.
func (l *MatchLog) Mistakes(gap float64, bot *host.Bot) []Mistake {
	l.log.scale(1 / float64(l.turns))
	return l.log.mistakes(gap, bot)
}
