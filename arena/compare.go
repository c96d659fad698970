package arena

import (
	"cmp"
	"context"
	"fmt"

	"github.com/dicearena/dicearena/internal/analysis/compare"
	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/source"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/internal/ui/usage"
	"github.com/dicearena/dicearena/results"
	"github.com/dicearena/dicearena/sdk"
)

// A Question asks whether one bot is stronger than another.
type Question struct {
	// Bot and Other are named as in [Setup]. Other is reference by default.
	Bot, Other string
	// Rules must be for two players, or solitaire.
	Rules sdk.Rules
	// Seed fixes the dice, and with them the verdict. It is random by default.
	Seed string
	// Margin is the difference within which two bots are equal: by default 1
	// Elo, or in solitaire 0.01 points for each round.
	Margin float64
	// MaxMatches is where to give up; 10,000,000 by default.
	MaxMatches int64
}

// Compare plays the two bots until it can answer, and stores nothing. It fails
// if either bot would be disqualified from a tournament.
func Compare(ctx context.Context, q Question, options Options) (results.Comparison, error) {
	rules := hand.Rules(q.Rules)
	if q.Margin == 0 {
		if q.Margin = 1; rules.Players() == 1 {
			q.Margin = float64(rules.Rounds()) / 100
		}
	}
	q.Other, q.Seed, q.MaxMatches = cmp.Or(q.Other, builtin.Anchor), cmp.Or(q.Seed, match.NewSeed()), cmp.Or(q.MaxMatches, 10_000_000)
	if problem := q.problem(); problem != "" {
		return results.Comparison{}, &usage.Error{Message: problem}
	}
	h, err := options.host()
	if err != nil {
		return results.Comparison{}, err
	}
	defer h.Close()
	var entrants [2]source.Entrant
	for i, arg := range []string{q.Bot, q.Other} {
		if entrants[i], err = source.Resolve(arg); err != nil {
			return results.Comparison{}, err
		}
	}
	var bots [2]*host.Bot
	for i, e := range entrants {
		if bots[i], err = h.Prepare(ctx, e, rules, h.Limits); err != nil {
			return results.Comparison{}, err
		}
	}
	duel, err := compare.NewDuel(ctx, h, bots, q.Seed)
	if err != nil {
		return results.Comparison{}, err
	}
	finding, err := compare.Decide(rules, q.Margin, (q.MaxMatches+1)/2, func(first int64, sets []compare.Set, look int64) error {
		return duel.Play(ctx, first, sets, look)
	})
	if err != nil {
		return results.Comparison{}, err
	}
	return q.answer(entrants, duel, finding), nil
}

func (q Question) problem() string {
	switch {
	case q.Rules.Players() > 2:
		return fmt.Sprintf("compare seats two bots, and %v seats %d, where a bot's results depend on all its rivals; use run", q.Rules, q.Rules.Players())
	case !(q.Margin > 0 && q.Margin < compare.EloBound):
		return fmt.Sprintf("--margin must be above 0 and below %d, not %v", compare.EloBound, q.Margin)
	case q.MaxMatches < 0 || q.MaxMatches > tournament.MaxMatches:
		return "--max-matches must be 1 to 1,000,000,000,000"
	}
	return ""
}

func (q Question) answer(bots [2]source.Entrant, duel *compare.Duel, f compare.Finding) results.Comparison {
	c := results.Comparison{
		Bot: bots[0].Name, Version: bots[0].Version, Other: bots[1].Name, OtherVersion: bots[1].Version,
		Rules: q.Rules.String(), Seed: q.Seed, Verdict: results.Verdict(f.Verdict), Margin: q.Margin,
		LuckAdjusted: true, Matches: 2 * f.Sets, Wins: duel.Wins, Faults: []results.Fault{},
	}
	if d := f.Difference; q.Rules.Players() == 1 {
		c.PointsLead = &results.PointsLead{Points: d.Mid, PointsLow: d.Low, PointsHigh: d.High}
	} else {
		c.EloLead = &results.EloLead{Elo: d.Mid, EloLow: d.Low, EloHigh: d.High, WinRate: 0.5 + f.Lead.Mid}
	}
	for _, fault := range duel.Faults {
		c.Faults = append(c.Faults, results.Fault{Bot: bots[fault.Bot].Name, Reason: fault.Reason, Count: fault.Count, Match: fault.Match, Detail: fault.Detail})
	}
	return c
}
