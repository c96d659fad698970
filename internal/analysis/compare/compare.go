// Package compare says which of two bots is stronger.
//
// It looks at the evidence after fixed numbers of sets, so that the verdict does
// not depend on the workers. The looks share 5% of error between them, so that
// the interval holds however early it stops.
package compare

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/analysis/reproduce"
	"github.com/dicearena/dicearena/internal/bot/answers"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/results"
)

// Options say when a comparison ends.
type Options struct {
	Seed   string
	Margin float64
	// Matches is where to give up, or if Fixed the number to play.
	Matches int64
	Fixed   bool
	// Tabulate computes the result, if both bots read only the position.
	Tabulate bool
}

// Run compares the first bot with the second. It fails if a tournament would disqualify either.
func Run(ctx context.Context, h *host.Host, bots [2]*host.Bot, o Options) (c results.Comparison, err error) {
	c = results.Comparison{
		Bot: bots[0].Name, Version: bots[0].Version, Other: bots[1].Name, OtherVersion: bots[1].Version,
		Rules: bots[0].Spec.Rules.String(), Seed: o.Seed, Margin: o.Margin, Faults: []results.Fault{},
	}
	var strength duel.Strength
	if o.Tabulate {
		strength, c.Why, err = compute(ctx, h, bots)
		c.Exact = c.Why == ""
	}
	if err == nil && !c.Exact {
		strength, err = play(ctx, h, bots, o, &c)
	}
	if err != nil {
		return results.Comparison{}, reproduce.Disqualification(err, bots[:]...)
	}
	c.Verdict = verdict(strength.Lead, o.Margin)
	c.EloLead, c.PointsLead = strength.Leads()
	return c, nil
}

// compute gives the exact strength, or the reason that there is none.
func compute(ctx context.Context, h *host.Host, bots [2]*host.Bot) (s duel.Strength, why string, err error) {
	var known [2]duel.Known
	group, ctx := errgroup.WithContext(ctx) // a bot that cannot start is told of at once, however slow the other
	group.SetLimit(h.Limits.Workers)
	o := answers.Options{MaxTime: answers.LongestSurvey, Strict: true, Notice: h.Notice}
	for i, bot := range bots {
		group.Go(func() (err error) {
			known[i], err = duel.Survey(ctx, bot, o)
			if known[i].Slow {
				known[i].Why = "asking it about every position would take over ten minutes"
			}
			if out, ok := errors.AsType[*process.Disqualified](err); ok && out.Reason != process.Start {
				known[i].Why = "its answers include a fault (" + out.Reason + ")"
				err = nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return s, "", err
	}
	for i, k := range known {
		if k.Why != "" {
			return s, k.About(bots[i]), nil
		}
	}
	return duel.Exact(bots[0].Spec.Rules, known[0].Profile, known[1].Profile), "", nil
}

// play estimates the strength, and fills in what the comparison says of its matches.
func play(ctx context.Context, h *host.Host, bots [2]*host.Bot, o Options, c *results.Comparison) (duel.Strength, error) {
	d, err := duel.New(ctx, bots, duel.Options{Seed: o.Seed, Workers: h.Limits.Workers, Progress: h.Progress})
	if err != nil {
		return duel.Strength{}, err
	}
	schedule := looksUpTo
	if o.Fixed {
		schedule = oneLook
	}
	looks := schedule(duel.SetsIn(bots[0].Spec.Rules, o.Matches))
	strength, err := decide(d.Evidence, looks, o.Margin, func(sets int64) error {
		return d.Play(ctx, sets, time.Time{})
	})
	c.LuckAdjusted = true
	c.Matches = d.Matches()
	c.Wins = d.Wins
	for _, f := range d.Faults {
		c.Faults = append(c.Faults, results.Fault{
			Bot: bots[f.Bot].Name, Reason: f.Reason, Count: f.Count, Match: f.Match, Detail: f.Detail, View: &f.View, Strikes: f.Strikes,
			Command: reproduce.For(bots[f.Bot], f.View),
		})
	}
	return strength, err
}
