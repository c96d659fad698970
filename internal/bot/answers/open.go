package answers

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
)

// LongestSurvey is the most of its own time that a bot is given for all its
// positions, where nobody has said otherwise. A slower one is sooner judged by matches.
const LongestSurvey = 10 * time.Minute

// Options say what making a table may cost, and how it is checked.
type Options struct {
	// MaxTime is the most of its own time that the bot may need, or 0 for no limit. Any
	// time is allowed for no more views than LiveViews, which it would be asked without a table.
	MaxTime   time.Duration
	LiveViews float64
	// Asked, if set, counts the views that are sent to the bot, now and while the table plays.
	Asked *atomic.Int64

	// The rest is for [Survey].

	// Strict makes the first fault a *Failed. Strikes that no view repeats are then the copy's to count.
	Strict bool
	// Rough makes do with the probes, so that [MissedElo] does not hold, and leaves the cache alone.
	Rough bool
	// Recheck starts a bot whose table is in the cache, and asks it all again if it answers otherwise.
	Recheck bool
	// Notice, if set, is told of a long wait.
	Notice func(text string)
}

// IsRefusal reports whether an error says why a bot has no table, although it can play:
// it is a *Dependent, a *TooSlow or errTooManyStrikes.
func IsRefusal(err error) bool {
	return errors.As(err, new(*Dependent)) || errors.As(err, new(*TooSlow)) || errors.Is(err, errTooManyStrikes)
}

// Open gives a table to play from, which is filled as its positions come up. A sample of real
// views is put to the bot for as long as it plays. The error is one for [IsRefusal], or
// one of [host.Copy.Ask].
func Open(ctx context.Context, bot *host.Bot, o Options) (*Table, error) {
	if bot.Builtin {
		return openBuiltin(bot)
	}
	c := bot.Borrow(nil)
	defer c.Return()
	t, err := firstThatFits(bot, position.WithLead, o, func(t *Table) error {
		q := &inquiry{Asker: t.Through(c), Options: o}
		return q.agree(ctx)
	})
	if err == nil {
		t.holds.SetSample(densestSample)
	}
	return t, err
}

// Survey gives a bot's whole table, which plays without the bot, and so without strikes. The error is one of
// [Open], or a *Failed.
//
// With two players, a bot may also read its rival's rolls in Dice Poker, and the
// round and the lead in Pointy.
func Survey(ctx context.Context, c *host.Copy, o Options) (*Table, error) {
	if c.Bot.Builtin {
		return surveyBuiltin(ctx, c)
	}
	other := position.WithRivalRolls
	if position.WithLead.Suits(c.Spec.Rules) {
		other = position.WithLead
	}
	try := func(t *Table) error {
		q := &inquiry{Asker: t.Through(c), Options: o, whole: true}
		return q.survey(ctx)
	}
	t, err := firstThatFits(c.Bot, other, o, try)
	if errors.Is(err, errStale) {
		t, err = firstThatFits(c.Bot, other, o, try)
	}
	if err == nil {
		t.standsIn = true
		_ = t.Save() // a cache that cannot be written costs only time
	}
	return t, err
}

// firstThatFits gives a table of the usual positions, or else of another kind,
// for which try gives no Dependent.
func firstThatFits(bot *host.Bot, other position.Kind, o Options, try func(*Table) error) (_ *Table, err error) {
	for _, kind := range []position.Kind{position.Usual, other} {
		if !kind.Suits(bot.Spec.Rules) {
			continue
		}
		t := newTable(bot, kind, o.Asked)
		if !o.Rough {
			t.load()
		}
		err = t.refusal()
		if err == nil {
			err = try(t)
		}
		if err == nil {
			return t, nil
		}
		_ = t.Save() // the error in hand matters more
		if d, ok := errors.AsType[*Dependent](err); !ok || d.noKindFits {
			break
		}
	}
	return nil, err
}

// SurveyViews estimates how many views [Survey] asks of a bot that reads the usual position.
func SurveyViews(rules hand.Rules) int {
	return position.NewIndex(rules, position.Usual).Count() + checkViews(rules)
}

// checkViews estimates how many the probes and the matches of agreement come to.
func checkViews(rules hand.Rules) int {
	return probeViews + int(float64(agreementMatches(rules))*position.ViewsPerMatch(rules))
}

// agree checks a table that is filled as it plays.
func (q *inquiry) agree(ctx context.Context) error {
	t := q.table
	if t.trust >= agreed {
		return nil
	}
	views := checkViews(t.holds.Rules)
	q.planned = views + min(views/3, t.missing())
	if err := q.ask(ctx, q.probes()); err != nil {
		return err
	}
	if err := q.checkAgreement(ctx); err != nil {
		return err
	}
	t.trust = agreed
	t.changed = true
	return nil
}
