package tune

import (
	"context"
	"sync"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/bot/answers"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/elo"
)

const (
	// For each option, a search wants so many candidates at least, and so many
	// where it can choose what each costs.
	fewCandidates, manyCandidates = 10, 40
	// More matches than these would add little that matters.
	mostMatches, mostFreshMatches = 100_000, 1_000_000
)

// whySlow stands in for the survey's own reason, which would give a bot's share of the time as all of it.
const whySlow = "its decisions are too slow for it to be asked every position in its share of --max-time"

// A rating is a candidate's strength, which is exact unless it took matches.
type rating struct {
	duel.Strength
	matches int64
	why     string // it is not exact
	slow    bool   // more time might have made it exact
}

// A rater measures candidates against one rival. It is safe for concurrent use.
type rater struct {
	rival    *host.Bot
	known    duel.Known // the rival's
	seed     string
	askTime  time.Duration // for all of a candidate's positions
	playTime time.Duration // for the matches of the first candidate to need them
	mostTime time.Duration // for those of any candidate, once their number is known

	mu   sync.Mutex
	sets int64 // that each candidate plays; 0 until the first has shown how many fit
}

// rate is exact if it can be, and else plays the search's dice.
func (r *rater) rate(ctx context.Context, bot *host.Bot) (rating, error) {
	exact, err := r.compute(ctx, bot, answers.Options{MaxTime: r.askTime, Rough: true})
	if err != nil || exact.why == "" {
		return exact, err
	}
	r.mu.Lock()
	if r.sets == 0 {
		defer r.mu.Unlock()
		size := duel.SetSize(bot.Spec.Rules)
		first, err := r.play(ctx, bot, duel.Options{Seed: r.seed}, mostMatches/size, r.playTime)
		r.sets = first.matches / size
		first.why = exact.why
		return first, err
	}
	sets := r.sets
	r.mu.Unlock()
	// A candidate that is much slower than the first plays the first part of the same dice.
	played, err := r.play(ctx, bot, duel.Options{Seed: r.seed}, sets, r.mostTime)
	played.why = exact.why
	return played, err
}

// compute gives the exact rating, or only the reason that there is none.
func (r *rater) compute(ctx context.Context, bot *host.Bot, o answers.Options) (rating, error) {
	if r.known.Why != "" {
		return rating{why: r.known.Why}, nil
	}
	known, err := survey(ctx, bot, o)
	if err != nil || known.Why != "" {
		return rating{why: known.Why, slow: known.Slow}, err
	}
	return rating{Strength: duel.Exact(bot.Spec.Rules, known.Profile, r.known.Profile)}, nil
}

// survey ends at the bot's first fault.
func survey(ctx context.Context, bot *host.Bot, o answers.Options) (duel.Known, error) {
	o.Strict = true
	known, err := duel.Survey(ctx, bot, o)
	if known.Slow {
		known.Why = whySlow
	}
	return known, err
}

func (r *rater) play(ctx context.Context, bot *host.Bot, o duel.Options, sets int64, allowed time.Duration) (rating, error) {
	o.Strict = true
	d, err := duel.New(ctx, [2]*host.Bot{bot, r.rival}, o)
	if err == nil {
		err = d.Play(ctx, sets, time.Now().Add(allowed))
	}
	if err != nil {
		return rating{}, err
	}
	return rating{Strength: d.Strength(elo.Z), matches: d.Matches()}, nil
}
