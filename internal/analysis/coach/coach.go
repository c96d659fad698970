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

// The defaults of [Options].
const (
	DefaultMaxTime = 30 * time.Second
	DefaultMatches = 20_000
)

// Options say how much to spend on coaching, and add a rival.
type Options struct {
	// MaxTime is the most of its own time that a bot may need for all its positions.
	// Estimates stop playing after a third of it.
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
	o.MaxTime = cmp.Or(o.MaxTime, DefaultMaxTime)
	o.Matches = cmp.Or(o.Matches, DefaultMatches)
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
	o := answers.Options{MaxTime: c.MaxTime, Strict: true, Notice: c.host.Notice}
	c.bot.Bot = bot
	c.other.Bot = c.Against
	c.bot.Known, err = duel.Survey(ctx, bot, o)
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
			rival.Known, err = duel.Survey(ctx, rival.Bot, o)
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

// measure fills in the report. Mistakes are weighed by how often they come up against optimal.
func (c *coaching) measure(ctx context.Context) (err error) {
	r := &c.report
	log := newMistakeLog(c.rules)
	*r = Report{
		Bot: c.bot.Name, Version: c.bot.Version, Rules: c.rules.String(), Positions: c.bot.Positions(), Why: c.bot.Why,
		Strikes: c.bot.Strikes, Heuristic: !log.solver.Exact(), Measure: measureOf(c.rules),
	}
	if c.Against != nil {
		r.Other = c.other.Name
		r.Why = cmp.Or(r.Why, c.other.About(c.Against))
	}
	if r.Heuristic {
		r.Why = cmp.Or(r.Why, "optimal is a heuristic for three or more")
	}
	r.Exact = r.Why == ""
	gap, err := c.strength(ctx, c.bot, c.optimal, log)
	if err != nil {
		return err
	}
	r.Mistakes = log.mistakes(-gap.Lead.Mid, c.bot.Bot)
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

// strength is exact if both players' answers are known. The log may be nil.
func (c *coaching) strength(ctx context.Context, bot, rival player, log *mistakeLog) (duel.Strength, error) {
	if bot.Why == "" && rival.Why == "" {
		if log != nil {
			duel.Walk(c.rules, bot.Profile, rival.Profile, log.visit)
		}
		return duel.Exact(c.rules, bot.Profile, rival.Profile), nil
	}
	s, matches, err := c.estimate(ctx, bot.Bot, rival.Bot, log)
	c.report.Matches += matches
	c.report.Seed = c.Seed
	return s, err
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
