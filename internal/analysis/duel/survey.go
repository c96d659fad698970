package duel

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/dicearena/dicearena/internal/bot/answers"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/wire"
)

// SlowDecision is the bot's own time for a decision from which it is judged by matches, and not
// asked every position. A bot of rules takes a hundredth of it, and one that searches many times as much.
const SlowDecision = time.Millisecond

// These are reasons for an estimate.
const (
	WhySlow      = "its decisions are too slow for it to be asked every position"
	WhyNotPointy = "Pointy for three or more has too many scores to compute"
)

// Known is a bot's answer to every position, for [Exact], or the reason that there is no such thing.
type Known struct {
	Profile *solver.Profile
	// Table is nil for optimal, which is not asked.
	Table *answers.Table
	// Why is "" if there is a profile. Slow means that more time might have given one.
	Why  string
	Slow bool
	// Strikes counts the failures of a strict survey that did not repeat when the bot was asked again.
	Strikes int64
}

// Survey asks a bot about every position. If it is strict, a fault is a
// *process.Disqualified. Otherwise a failing position counts by its chance.
func Survey(ctx context.Context, bot *host.Bot, o answers.Options) (Known, error) {
	rules := bot.Spec.Rules
	if !solver.CanEvaluate(rules) {
		return Known{Why: WhyNotPointy}, nil
	}
	if bot.Policy() == "optimal" {
		// In a long game of Pointy it has too many positions for a table.
		return Known{Profile: solver.NewProfile(rules, solver.For(rules).Policy())}, nil
	}
	strikes := host.Allow(StrictStrikes)
	c := bot.Borrow(strikes)
	defer c.Return()
	c.Core = process.TakeCore(bot.Spec.Limits.Workers)
	defer c.Core.Leave()
	table, err := answers.Survey(ctx, c, o)
	k := Known{Strikes: strikes.Count.Load()}
	if failed, ok := errors.AsType[*answers.Failed](err); ok {
		line := wire.Line(rules, &failed.View)
		return k, &process.Disqualified{Spec: bot.Spec, Reason: failed.Fault.Reason, Detail: failed.Detail, View: line}
	}
	switch {
	case answers.IsRefusal(err):
		k.Why = err.Error()
		k.Slow = errors.As(err, new(*answers.TooSlow))
	case err != nil:
		return k, err
	case rules.Players() > 2 && table.Fails():
		k.Why = "its answers include a fault, after which the other seats play on"
	default:
		k.Table = table
		k.Profile = solver.NewProfile(rules, table.Policy())
	}
	return k, nil
}

// Positions counts the bot's holds, which is 0 without a table.
func (k Known) Positions() int {
	if k.Table == nil {
		return 0
	}
	return k.Table.Positions()
}

// About gives Why with the bot's name in it, for a report on two bots.
func (k Known) About(bot *host.Bot) string {
	if rest, ok := strings.CutPrefix(k.Why, "its "); ok {
		return bot.Name + "'s " + rest
	}
	return strings.Replace(k.Why, "asking it ", "asking "+bot.Name+" ", 1)
}
