// Package check tries a bot as a tournament would, and says what to change.
//
// It uses a tournament's own processes, clock and confinement, so what fails
// there fails here, but for a position that is not tried.
package check

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/intake"
)

// A Report is the result of checking some bots under one set of rules.
type Report struct {
	Rules       string   `json:"rules"`
	OK          bool     `json:"ok"`
	MoveSeconds float64  `json:"move_seconds"`
	Bots        []Result `json:"bots"`
}

// A Result is what was learned of one bot. The steps run in the order of the
// fields, and stop at the first that finds a fault. Times leave out the bot's waits for a core.
type Result struct {
	Bot     string `json:"bot"`
	Version string `json:"version"`
	// OK means that there were no faults. There may be warnings.
	OK bool `json:"ok"`

	// StartSeconds is the time from launch to the first answer, or 0 if none came.
	StartSeconds float64 `json:"start_seconds"`
	// Positions counts those asked, and MeanSeconds is the time that each took.
	Positions   int     `json:"positions"`
	MeanSeconds float64 `json:"mean_seconds"`
	// EveryHand means that every hand was asked in each seat after each roll.
	EveryHand bool `json:"every_hand"`
	// Repeatable says whether a second process gave the same answers to the
	// same views. It is nil if that was not tried.
	Repeatable *bool `json:"repeatable"`
	// Matches counts those finished against the reference. SlowestSeconds is the
	// longest of their decisions, which are timed one by one.
	Matches        int     `json:"matches"`
	SlowestSeconds float64 `json:"slowest_seconds"`

	Faults   []FaultReport `json:"faults"`
	Warnings []Warning     `json:"warnings"`

	manifest.Contents
}

// A FaultReport counts the failures with one reason, and describes the first.
type FaultReport struct {
	Reason string `json:"reason"`
	Count  int    `json:"count"`
	// Detail has the position, what happened, and the bot's last output.
	Detail string `json:"detail"`
	Fix    string `json:"fix"`
	// View is the position as the line protocol has it, if there was one.
	View string `json:"view,omitempty"`
}

// A Warning is something that forfeits no match, and is still worth changing.
type Warning struct {
	Detail string `json:"detail"`
	Fix    string `json:"fix"`
}

// Failed names the bots that have a fault.
func (r Report) Failed() (names []string) {
	for _, result := range r.Bots {
		if !result.OK {
			names = append(names, result.Bot)
		}
	}
	return names
}

// Run checks the bots that the arguments name, which may share a name, and those of
// the classes, as many at once as there are workers.
func Run(ctx context.Context, h *host.Host, finder intake.Finder, args, classes []string, rules hand.Rules) (Report, error) {
	finder.SameNames = true
	entrants, err := finder.ResolveAll(args, classes)
	if err != nil {
		return Report{}, err
	}
	report := Report{Rules: rules.String(), MoveSeconds: h.Limits.MoveTime.Seconds(), Bots: make([]Result, len(entrants))}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(h.Limits.Workers)
	for i, e := range entrants {
		group.Go(func() error {
			t := &trial{entrant: e, rules: rules}
			t.result = Result{Bot: e.Name, Version: e.Version, Faults: []FaultReport{}, Warnings: []Warning{}, Contents: e.Contents()}
			err := t.run(ctx, h)
			t.result.OK = len(t.result.Faults) == 0
			report.Bots[i] = t.result
			return err
		})
	}
	err = group.Wait()
	report.OK = len(report.Failed()) == 0
	return report, err
}

// run fills in the result. The error is no fault of the bot's.
func (t *trial) run(ctx context.Context, h *host.Host) error {
	bot, err := h.Prepare(ctx, t.entrant, t.rules, h.Limits)
	if failure, ok := errors.AsType[*lang.Failure](err); ok {
		t.fail(FaultReport{Reason: failure.Reason, Detail: failure.Detail, Fix: t.fix(failure.Reason, failure.Detail)})
		return nil
	}
	if unavailable, ok := errors.AsType[*lang.Unavailable](err); ok {
		t.fail(FaultReport{Reason: process.Start, Detail: unavailable.Detail, Fix: "Install what it needs, or check it on a machine that can run it."})
		return nil
	}
	if err != nil {
		return err
	}
	t.bot = bot.Borrow(host.Allow(host.StrikeLimit(0)))
	defer bot.Close()
	defer t.bot.Return()
	for _, step := range []func(context.Context) error{t.start, t.askPositions, t.askAgain, t.playMatches} {
		if err := step(ctx); err != nil || len(t.result.Faults) > 0 {
			return err
		}
	}
	return nil
}
