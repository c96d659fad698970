// Package coach measures a bot against perfect play: in one position, over one
// turn, or over all that it can meet.
//
// It asks the real bot process. A figure is exact unless its result says otherwise.
package coach

import (
	"cmp"
	"context"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/analysis/reproduce"
	"github.com/dicearena/dicearena/internal/bot/answers"
	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/game/solver"
)

// The defaults of [Options.Matches]. The second is for a bot whose decisions take over [duel.SlowDecision].
const (
	DefaultMatches = 20_000
	SlowMatches    = 400
)

// Options say how much to spend on coaching, and add a rival.
type Options struct {
	// MaxTime, unless it is 0, is the most of its own time that a bot may need for all
	// its positions. Estimates then stop playing after a third of it.
	MaxTime time.Duration
	// Matches is the most that an estimate plays against each rival, and Seed fixes their dice.
	Matches int64
	Seed    string
	// Against, if not nil, is a rival beside reference and optimal, under the same rules.
	Against *host.Bot
}

// A player is a bot, with its answers if they are known.
type player struct {
	*host.Bot
	duel.Known
}

// A coaching is one call of [Coach].
type coaching struct {
	Options
	host   *host.Host
	rules  hand.Rules
	report Report

	bot, reference, optimal, other player
	estimates                      int // how many share the time
}

// Coach rates a bot under its rules. A fault is an error, which [host.Blame] can read.
func Coach(ctx context.Context, h *host.Host, bot *host.Bot, o Options) (Report, error) {
	o.Seed = cmp.Or(o.Seed, match.NewSeed())
	c := coaching{Options: o, host: h, rules: bot.Spec.Rules}
	err := c.survey(ctx, bot)
	if err == nil {
		err = c.measure(ctx)
	}
	if err != nil {
		return Report{}, reproduce.Fault(err, bot, o.Against)
	}
	return c.report, nil
}

// survey finds the answers of the bot and of its rivals.
func (c *coaching) survey(ctx context.Context, bot *host.Bot) (err error) {
	c.bot.Bot = bot
	c.other.Bot = c.Against
	c.bot.Known, err = c.know(ctx, bot)
	if err != nil {
		return err
	}
	c.reference.Bot, err = c.host.OpenBuiltin(ctx, builtin.Anchor, c.rules)
	if err != nil {
		return err
	}
	c.optimal.Bot, err = c.host.OpenBuiltin(ctx, "optimal", c.rules)
	if err != nil {
		return err
	}
	for _, rival := range []*player{&c.reference, &c.optimal, &c.other} {
		// In solitaire a rival's mean is worth knowing whatever the bot's is.
		if rival.Bot != nil && (c.bot.Why == "" || c.rules.Players() == 1) {
			rival.Known, err = c.know(ctx, rival.Bot)
			if err != nil {
				return err
			}
		}
		if rival.Bot != nil && (c.bot.Why != "" || rival.Why != "") {
			c.estimates++
		}
	}
	return nil
}

// know surveys a bot, unless that is too slow.
func (c *coaching) know(ctx context.Context, bot *host.Bot) (duel.Known, error) {
	allowed := cmp.Or(c.MaxTime, duel.SlowDecision*time.Duration(answers.SurveyViews(c.rules)))
	known, err := duel.Survey(ctx, bot, answers.Options{MaxTime: allowed, Strict: true, Notice: c.host.Notice})
	if known.Slow && c.MaxTime == 0 {
		known.Why = duel.WhySlow
		c.host.Notice(bot.Name + " is slow, so it plays matches; --max-time limits how long")
	}
	return known, err
}

// measure fills in the report. Mistakes are weighed by how often they come up against optimal.
func (c *coaching) measure(ctx context.Context) (err error) {
	r := &c.report
	*r = Report{
		Bot: c.bot.Name, Version: c.bot.Version, Rules: c.rules.String(), Positions: c.bot.Positions(), Why: c.bot.Why,
		Strikes: c.bot.Strikes, Heuristic: !solver.For(c.rules).Exact(), Measure: measureOf(c.rules),
	}
	if c.Against != nil {
		r.Other = c.other.Name
		r.Why = cmp.Or(r.Why, c.other.About(c.Against))
	}
	if r.Heuristic {
		r.Why = cmp.Or(r.Why, "optimal is a heuristic for three or more")
	}
	r.Exact = r.Why == ""
	log := NewMatchLog(c.rules)
	gap, err := c.strength(ctx, c.bot, c.optimal, log)
	if err != nil {
		return err
	}
	if c.bot.Why == "" {
		r.Mistakes = ExactMistakes(c.bot.Bot, c.bot.Profile, c.optimal.Profile)
	} else {
		r.Mistakes = log.Mistakes(-gap.Lead.Mid, c.bot.Bot)
	}
	if c.rules.Players() == 1 {
		return c.fillTotals(ctx, gap.Lead)
	}
	r.VsOptimal = c.score(gap, c.optimal)
	r.VsReference, err = c.against(ctx, c.reference)
	if err == nil && c.Against != nil {
		r.VsOther, err = c.against(ctx, c.other)
	}
	return err
}

// strength is exact if both players' answers are known. The log, which may be nil, is for matches.
func (c *coaching) strength(ctx context.Context, bot, rival player, log *MatchLog) (duel.Strength, error) {
	if bot.Why == "" && rival.Why == "" {
		return duel.Exact(c.rules, bot.Profile, rival.Profile), nil
	}
	return c.estimate(ctx, bot, rival, log)
}

func (c *coaching) against(ctx context.Context, rival player) (*Score, error) {
	s, err := c.strength(ctx, c.bot, rival, nil)
	if err != nil {
		return nil, err
	}
	return c.score(s, rival), nil
}

func (c *coaching) score(s duel.Strength, rival player) *Score {
	return &Score{
		WinRate: s.WinRate, FirstSeat: s.Seats[0], SecondSeat: s.Seats[1], Seats: s.Seats,
		Elo: s.Lead.Mid, EloLow: s.Lead.Low, EloHigh: s.Lead.High,
		Exact: c.bot.Why == "" && rival.Why == "",
	}
}

// fillTotals gives the means of solitaire, from the bot's lead over optimal.
func (c *coaching) fillTotals(ctx context.Context, lead duel.Interval) error {
	best := solver.For(c.rules).Start()
	c.report.Solitaire = &Totals{
		Mean: max(best+lead.Mid, 0), Low: max(best+lead.Low, 0), High: max(best+lead.High, 0), Optimal: best,
		Reference: solver.Evaluate(c.reference.Profile)[0].Points,
	}
	if c.Against == nil {
		return nil
	}
	other, err := c.strength(ctx, c.other, c.optimal, nil)
	c.report.Solitaire.Other = new(best + other.Lead.Mid)
	return err
}
