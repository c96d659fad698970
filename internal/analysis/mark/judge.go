package mark

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/dicearena/dicearena/internal/analysis/coach"
	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/bot/answers"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/limit"
)

// Options say how a version is judged.
type Options struct {
	Rules hand.Rules
	// Scale says when an estimate is precise enough. An exact judgement does not depend on it.
	Scale Scale
	// Limits take the place of the host's, where they are not zero.
	Limits limit.PerBot
	// Seed fixes the dice of an estimate. By default they follow from the version.
	Seed string
	// NoSolver disqualifies a bot that uses the built-ins or the solver, but for a built-in under its own name.
	NoSolver bool
	// AnyForfeits rates a bot however often it forfeits. It is for a version whose verdict has been passed.
	AnyForfeits bool
	// Progress, if set, follows the judging. It is for one call at a time.
	Progress *Progress
}

// A judging is one call of [Judge], for a bot that is built.
type judging struct {
	Options
	*yardstick
	host *host.Host
	bot  *host.Bot
}

// Judge gives the judgement of one version. It keeps one core busy, and leaves no process behind.
//
// A bot that this machine cannot run is [Waiting]. An error is the context's, or a
// failure of this machine such as a full disk, and never the bot's.
func Judge(ctx context.Context, h *host.Host, m manifest.Manifest, o Options) (Judgement, error) {
	o.Seed = cmp.Or(o.Seed, m.Version)
	o.Progress = cmp.Or(o.Progress, new(Progress))
	o.Progress.reset()
	if o.NoSolver && m.Policy() != m.Name {
		if how := m.UsesSolver(); how != "" {
			return usesSolver(how), nil
		}
	}
	limits := h.Limits
	limits.PerBot = o.Limits.Or(limits.PerBot)
	bot, err := h.Prepare(ctx, m, o.Rules, limits)
	if err != nil {
		return unplayable(m, nil, err)
	}
	defer bot.Close()
	j := &judging{Options: o, yardstick: yardstickOf(o.Rules), host: h, bot: bot}
	judgement, err := j.run(ctx)
	if err != nil {
		return unplayable(m, bot, err)
	}
	return judgement, nil
}

// unplayable gives the judgement for an error that kept a bot from playing, or else the error. The bot may be nil.
func unplayable(m manifest.Manifest, bot *host.Bot, err error) (Judgement, error) {
	if missing, ok := errors.AsType[*lang.Unavailable](err); ok {
		reason := "This machine cannot run it, which is no fault of the bot's: " + missing.Detail
		return Judgement{Status: Waiting, Reason: reason, Unavailable: true}, nil
	}
	reason, detail, ok := host.Blame(err)
	if !ok {
		return Judgement{}, err
	}
	fault := newFault(m, bot, reason, detail)
	fault.Chance = 1
	return disqualified("It does not "+reason, 1, []FaultChance{fault}), nil
}

// run plays first, since a few matches show how slow the bot is, whatever the cache holds of it.
func (j *judging) run(ctx context.Context) (Judgement, error) {
	if j.optimalLead <= 0 {
		return Judgement{Status: Waiting, Reason: "Under these rules optimal is no stronger than reference, so there is no scale for a mark."}, nil
	}
	if j.reference == nil {
		return j.measure(ctx, duel.WhyNotPointy)
	}
	if !j.bot.Builtin {
		judgement, over, err := j.measureWhileSlow(ctx)
		if over || err != nil {
			return judgement, err
		}
		j.bot.ForgetPace() // it has proved quick, and must not be given up for how slow it looked before
	}
	o := answers.Options{MaxTime: answers.LongestSurvey, Recheck: true, Asked: j.Progress.beginAsking(j.Rules)}
	known, err := duel.Survey(ctx, j.bot, o)
	switch {
	case err != nil:
		return Judgement{}, err
	case known.Slow:
		return j.measure(ctx, duel.WhySlow)
	case known.Why != "":
		return j.measure(ctx, known.Why)
	}
	return j.compute(ctx, known)
}

// compute gives the judgement of a bot whose every answer is known.
func (j *judging) compute(ctx context.Context, known duel.Known) (Judgement, error) {
	exact := duel.Exact(j.Rules, known.Profile, j.reference)
	var faults []FaultChance
	var fingerprint string
	if known.Table != nil {
		fingerprint = known.Table.Fingerprint()
		for _, failing := range known.Table.Failings(known.Profile) {
			fault := j.faultAt(ctx, failing.Reason, failing.Detail, failing.View)
			fault.Chance = failing.Share * exact.Forfeit
			faults = append(faults, fault)
		}
	}
	sortFaults(faults)
	judgement := Judgement{Status: Rated, ForfeitChance: exact.Forfeit, Faults: faults}
	if exact.Forfeit > host.ForfeitLimit && !j.AnyForfeits {
		what := fmt.Sprintf("It forfeits %.1f%% of its matches", 100*exact.Forfeit)
		judgement = disqualified(what+overLimit, exact.Forfeit, faults)
	} else {
		judgement.Strength = j.strength(exact.Lead)
		judgement.Mistakes = coach.ExactMistakes(j.bot, known.Profile, j.optimal)
	}
	judgement.Exact = true
	judgement.Answers = fingerprint
	return judgement, ctx.Err()
}
