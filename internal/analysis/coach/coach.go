// Package coach measures a bot against perfect play: in one position, over one
// turn, or over all that it can meet.
//
// It asks the real bot process. A figure is exact unless its result says otherwise.
package coach

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/sdkview"
	"github.com/dicearena/dicearena/internal/ui/usage"
)

const perfect = "optimal"

// The defaults of [Options].
const (
	DefaultMaxTime = 30 * time.Second
	DefaultMatches = 20_000
)

// Options say under which rules to coach, and how much to spend on it.
type Options struct {
	Rules hand.Rules
	// MaxTime is the most that asking about every position may take. An
	// estimate stops playing after a third of it.
	MaxTime time.Duration
	// Matches is the most that an estimate plays against each rival, and Seed fixes their dice.
	Matches int64
	Seed    string
}

// A Report is a bot's strength, and where it falls short of perfect play.
type Report struct {
	Bot     string `json:"bot"`
	Version string `json:"version"`
	Rules   string `json:"rules"`
	Exact   bool   `json:"exact"`
	// Positions counts those behind an exact report. Otherwise Why says what
	// prevented one, and Matches were played on the dice of Seed.
	Positions int    `json:"positions,omitempty"`
	Why       string `json:"why_estimated,omitempty"`
	Matches   int64  `json:"matches,omitempty"`
	Seed      string `json:"seed,omitempty"`
	// Strikes counts the failures that did not repeat when the bot was asked again.
	Strikes int64 `json:"strikes"`

	VsReference *Score  `json:"vs_reference,omitempty"`
	VsOptimal   *Score  `json:"vs_optimal,omitempty"`
	Solitaire   *Totals `json:"solitaire,omitempty"`

	// Measure is the unit of the mistakes' losses. The costliest come first.
	Measure  Measure   `json:"measure"`
	Mistakes []Mistake `json:"mistakes"`
}

// A Score is the chance to win a match against one rival. An exact score's
// interval is a single point.
type Score struct {
	WinRate    float64 `json:"win_rate"`
	FirstSeat  float64 `json:"first_seat"`
	SecondSeat float64 `json:"second_seat"`
	Elo        float64 `json:"elo"`
	EloLow     float64 `json:"elo_low"`
	EloHigh    float64 `json:"elo_high"`
}

// Totals are the mean points of a game of solitaire.
type Totals struct {
	Mean      float64 `json:"mean_points"`
	Low       float64 `json:"mean_points_low"`
	High      float64 `json:"mean_points_high"`
	Reference float64 `json:"reference_points"`
	Optimal   float64 `json:"optimal_points"`
}

// Coach rates the bot that an argument names. A fault of the bot is an error.
func Coach(ctx context.Context, h *host.Host, arg string, o Options) (Report, error) {
	if o.Rules.Players() > 2 {
		return Report{}, usage.Errorf("coach measures a bot against perfect play, which is known for two players and for solitaire, not for %d;\n"+
			"coach it without players=%[1]d, or rate it with: dicearena run --rules %v BOT", o.Rules.Players(), o.Rules)
	}
	o.MaxTime, o.Matches = cmp.Or(o.MaxTime, DefaultMaxTime), cmp.Or(o.Matches, DefaultMatches)
	p, err := startBot(ctx, h, arg, o.Rules)
	if err != nil {
		return Report{}, err
	}
	defer p.bot.Return()
	r := Report{Bot: p.name, Version: p.version, Rules: o.Rules.String(), Measure: measureOf(o.Rules)}
	log := newMistakeLog(o.Rules)

	var inexact notExact
	switch answers, err := p.survey(ctx, o.MaxTime); {
	case err == nil:
		r.Exact, r.Positions = true, answers.positions
		r.compute(answers.policy(), log)
	case errors.As(err, &inexact):
		r.Why, r.Seed = string(inexact), cmp.Or(o.Seed, match.NewSeed())
		if err := r.estimate(ctx, p, o, log); err != nil {
			return Report{}, err
		}
	default:
		return Report{}, err
	}

	r.Strikes = p.strikes.Count.Load()
	if t := r.Solitaire; t != nil {
		t.Reference = solver.Evaluate(o.Rules, []solver.Policy{referencePolicy(o.Rules)}, nil)[0]
		t.Optimal = solver.For(o.Rules).Start()
		r.Mistakes = log.mistakes(t.Optimal - t.Mean)
	} else {
		r.Mistakes = log.mistakes(-r.VsOptimal.Elo)
	}
	return r, nil
}

// compute fills in the exact results of a policy. Its mistakes are weighed by
// how often they come up against perfect play.
func (r *Report) compute(policy solver.Policy, log *mistakeLog) {
	rules := log.rules
	if rules.Players() == 1 {
		mean := solver.Evaluate(rules, []solver.Policy{policy}, log.visit(0, policy))[0]
		r.Solitaire = &Totals{Mean: mean, Low: mean, High: mean}
		return
	}
	score := func(rival solver.Policy, first, second solver.Visit) *Score {
		return newScore(
			solver.Evaluate(rules, []solver.Policy{policy, rival}, first)[0],
			solver.Evaluate(rules, []solver.Policy{rival, policy}, second)[1], 0, 0)
	}
	r.VsReference = score(referencePolicy(rules), nil, nil)
	r.VsOptimal = score(solver.For(rules).Policy(), log.visit(0, policy), log.visit(1, policy))
}

// newScore gives a score whose interval reaches a margin either way. No rate is
// taken to be nearer than least to 0 or 1, where the Elo is infinite.
func newScore(first, second, margin, least float64) *Score {
	first, second = min(max(first, 0), 1), min(max(second, 0), 1)
	elo := func(rate float64) float64 {
		rate = min(max(rate, least, math.SmallestNonzeroFloat64), 1-max(least, 1e-16))
		if math.Abs(rate-0.5) < solver.Tolerance {
			return 0
		}
		return 400 * math.Log10(rate/(1-rate))
	}
	rate := (first + second) / 2
	return &Score{rate, first, second, elo(rate), elo(rate - margin), elo(rate + margin)}
}

// referencePolicy is the anchor, which heeds nothing but its own dice.
func referencePolicy(rules hand.Rules) solver.Policy {
	var holds [256]uint8
	bot, _ := bots.Named(builtin.Anchor)
	turn := solver.Opening()
	for h := range uint8(hand.Count) {
		hold := bot(sdkview.Expand(rules, turn.At(1, h)))
		holds[h] = hand.Mask((*[5]bool)(&hold))
	}
	return solver.Policy{
		Hold: func(v *view.View) uint8 { return holds[v.Own().Hand] },
		Plan: func(*view.View) int { return 0 },
	}
}
