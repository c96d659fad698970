package duel

import (
	"context"
	"errors"
	"strings"

	"github.com/dicearena/dicearena/internal/bot/answers"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/wire"
)

// Known is a bot's answer to every position, for [Exact], or the reason that there is no such thing.
type Known struct {
	Policy    solver.Policy
	Positions int // 0 for optimal, which is not asked
	// Why is "" if there is a policy. Slow means that more time might have given one.
	Why  string
	Slow bool
	// Strikes counts the failures that did not repeat when the bot was asked again.
	Strikes int64
}

// Survey asks a bot about every position. A fault is a *process.Disqualified.
func Survey(ctx context.Context, bot *host.Bot, o answers.SurveyOptions) (Known, error) {
	rules := bot.Spec.Rules
	strikes := host.Allow(StrictStrikes)
	if rules.HasPoints() && rules.Players() > 2 {
		return Known{Why: "Pointy for three or more has too many scores to compute"}, nil
	}
	if bot.Policy() == "optimal" {
		// In a long game of Pointy it has too many positions for a table.
		return Known{Policy: solver.For(rules).Policy()}, nil
	}
	c := bot.Borrow(strikes)
	defer c.Return()
	table, err := answers.Survey(ctx, c, o)
	k := Known{Strikes: strikes.Count.Load()}
	switch failure, failed := errors.AsType[*answers.Failure](err); {
	case err == nil:
		k.Policy = table.Policy()
		k.Positions = table.Positions()
	case failed:
		return k, &process.Disqualified{Spec: bot.Spec, Reason: failure.Fault.Reason, Detail: failure.Detail, View: wire.Line(rules, &failure.View)}
	case errors.As(err, new(*answers.TooSlow)):
		k.Why = err.Error()
		k.Slow = true
	case errors.As(err, new(*answers.Dependent)):
		k.Why = err.Error()
	default:
		return k, err
	}
	return k, nil
}

// About gives Why with the bot's name in it, for a report on two bots.
func (k Known) About(bot *host.Bot) string {
	if rest, ok := strings.CutPrefix(k.Why, "its "); ok {
		return bot.Name + "'s " + rest
	}
	return strings.Replace(k.Why, "asking it ", "asking "+bot.Name+" ", 1)
}
