package arena

import (
	"cmp"
	"context"
	"fmt"

	"github.com/dicearena/dicearena/internal/analysis/compare"
	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/results"
	"github.com/dicearena/dicearena/sdk"
)

// A Question asks whether one bot is stronger than another.
type Question struct {
	// Bot and Other are named as in [Setup]. Other is reference by default.
	Bot, Other string
	// With three seats or more, Bot takes one and Other all the rest.
	Rules sdk.Rules
	// Seed fixes the dice, and with them the verdict. It is random by default.
	Seed string
	// Margin is the difference within which two bots are equal: by default 1
	// Elo, or in solitaire 0.01 points for each round.
	Margin float64
	// MaxMatches is where to give up; 10,000,000 by default.
	MaxMatches int64
	// Matches, if set, is the number to play, rounded up to whole sets, with no early stop.
	Matches int64
	// Tabulate computes the exact answer, with no match, if both bots read only the position.
	Tabulate bool
}

// Compare plays the two bots until it can answer, and stores nothing. It fails
// if either bot would be disqualified from a tournament.
func Compare(ctx context.Context, q Question, options Options) (results.Comparison, error) {
	rules := hand.Rules(q.Rules)
	if q.Margin == 0 {
		q.Margin = 1
		if rules.Players() == 1 {
			q.Margin = float64(rules.Rounds()) / 100
		}
	}
	q.Other = cmp.Or(q.Other, builtin.Anchor)
	q.Seed = cmp.Or(q.Seed, match.NewSeed())
	if problem := q.problem(); problem != "" {
		return results.Comparison{}, &usage.Error{Message: problem}
	}
	h, err := host.Options(options).Open()
	if err != nil {
		return results.Comparison{}, err
	}
	defer h.Close()
	var entrants [2]manifest.Manifest
	for i, arg := range []string{q.Bot, q.Other} {
		entrants[i], err = tournament.NewFinder(options.DB, h.Notice).Resolve(arg)
		if err != nil {
			return results.Comparison{}, err
		}
	}
	var bots [2]*host.Bot
	for i, e := range entrants {
		bots[i], err = h.Prepare(ctx, e, rules, h.Limits)
		if err != nil {
			return results.Comparison{}, err
		}
	}
	return compare.Run(ctx, h, bots, compare.Options{
		Seed:     q.Seed,
		Margin:   q.Margin,
		Matches:  cmp.Or(q.Matches, q.MaxMatches, 10_000_000),
		Fixed:    q.Matches > 0,
		Tabulate: q.Tabulate,
	})
}

func (q Question) problem() string {
	switch {
	case !(q.Margin > 0 && q.Margin < duel.EloBound):
		return fmt.Sprintf("--margin must be above 0 and below %d, not %v", duel.EloBound, q.Margin)
	case q.MaxMatches < 0 || q.MaxMatches > tournament.MaxMatches:
		return "--max-matches must be 1 to 1,000,000,000,000"
	case q.Matches < 0 || q.Matches > tournament.MaxMatches:
		return "--matches must be 1 to 1,000,000,000,000"
	case q.Matches > 0 && q.MaxMatches > 0:
		return "give --matches to play exactly so many, or --max-matches to stop once the answer is known, but not both"
	}
	return ""
}
