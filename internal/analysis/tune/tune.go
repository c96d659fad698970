// Package tune finds the options with which a bot is strongest.
//
// A candidate that reads only the position is rated exactly. Any other plays
// luck-adjusted matches, on the same dice as the rest. The best of many on those
// dice was partly lucky, so it is measured again on new ones.
package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/analysis/reproduce"
	"github.com/dicearena/dicearena/internal/bot/answers"
	"github.com/dicearena/dicearena/internal/bot/builtin"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/match"
	"github.com/dicearena/dicearena/internal/intake"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/usage"
)

// defaultMaxTime is that of [Options].
const defaultMaxTime = time.Minute

const (
	// These shares of the time go to the search, and to measuring its winner.
	searchShare, finalShare = 0.8, 0.15
	// partingTime is for measuring the winner of an interrupted search.
	partingTime = time.Second / 2
	noticeEvery = 5 * time.Second
)

// Options say what to tune for, and how much to spend on it.
type Options struct {
	Rules hand.Rules
	// Finder finds the bot and its rival.
	Finder intake.Finder
	// Against names the rival; reference by default.
	Against string
	// MaxTime counts from when the bots are built.
	MaxTime time.Duration
	// Matches is what a candidate plays if it has no exact rating; by default, what the time allows.
	// The winner then plays four times as many, or as many of those as fit in the time.
	Matches int64
	// Seed fixes the dice; it is random by default.
	Seed string
	// Progress, if set, is told the share of the time that has gone, and what has been found.
	Progress func(share float64, found string)
}

// A tuning is one call of [Run].
type tuning struct {
	Options
	host  *host.Host
	bot   *host.Bot // without options
	space space
	rater rater
	began time.Time

	mu         sync.Mutex
	candidates []*candidate
	leader     *candidate // the strongest so far
	noticed    time.Time
}

// A candidate is a point that was rated or skipped.
type candidate struct {
	at point
	rating
	skipped *Skipped
}

// Run tunes the bot of an argument such as bot.py:risk=0..1.0,style=bold|shy.
// If the context ends once a candidate has been rated, it gives the best so far and no error.
func Run(ctx context.Context, h *host.Host, arg string, o Options) (Result, error) {
	o.MaxTime = cmp.Or(o.MaxTime, defaultMaxTime)
	t := &tuning{Options: o, host: h}
	if err := t.prepare(ctx, arg); err != nil {
		return Result{}, err
	}
	whole, err := t.search(ctx)
	if err != nil {
		return Result{}, err
	}
	t.noteShortfall()
	final, err := t.confirm(ctx)
	if err != nil {
		return Result{}, err
	}
	r := t.result(final)
	r.EveryCandidate = whole
	r.Interrupted = ctx.Err() != nil
	return r, nil
}

func (t *tuning) open(ctx context.Context, arg string) (*host.Bot, error) {
	m, err := t.Finder.Resolve(arg)
	if err != nil {
		return nil, err
	}
	return t.host.Prepare(ctx, m, t.Rules, t.host.Limits)
}

func (t *tuning) prepare(ctx context.Context, arg string) error {
	plain, options, err := intake.SplitOptions(arg)
	if err != nil {
		return err
	}
	t.space, err = newSpace(options)
	if err != nil {
		return err
	}
	t.bot, err = t.open(ctx, plain)
	if err != nil {
		return err
	}
	if t.bot.Builtin {
		return usage.Errorf("%s is a built-in, and has no options to tune", plain)
	}
	for _, a := range t.space {
		if a.choices == nil && a.count == 2 {
			t.host.Notice(fmt.Sprintf("%v has whole numbers only, so two values; for those between, write %[1]v.0", a.Option))
		}
	}
	r := &t.rater
	r.rival, err = t.open(ctx, cmp.Or(t.Against, builtin.Anchor))
	if err != nil {
		return err
	}
	t.began = time.Now()
	t.noticed = time.Now()
	r.seed = cmp.Or(t.Seed, match.NewSeed())
	r.sets = duel.SetsIn(t.Rules, t.Matches)
	r.askTime = t.timeForOneOf(fewCandidates)
	r.playTime = t.timeForOneOf(manyCandidates)
	r.mostTime = 4 * r.playTime
	if t.Matches > 0 {
		r.mostTime = t.share(searchShare) // so a short time means fewer candidates, and not fewer matches
	}
	r.known, err = survey(ctx, r.rival, answers.Options{MaxTime: t.MaxTime / 4, Notice: t.host.Notice})
	r.known.Why = r.known.About(r.rival)
	return reproduce.Fault(err, r.rival)
}

// timeForOneOf shares the search's time among so many candidates for each option.
func (t *tuning) timeForOneOf(each int) time.Duration {
	candidates := min(t.space.size(), float64(each*len(t.space.free())))
	return t.share(searchShare * min(float64(t.host.Limits.Workers)/candidates, 0.25))
}

func (t *tuning) share(share float64) time.Duration { return time.Duration(share * float64(t.MaxTime)) }

// search rates candidates, and reports whether that was all of them.
func (t *tuning) search(ctx context.Context) (whole bool, err error) {
	began := time.Now()
	allowed := max(t.share(searchShare)-time.Since(t.began), 1)
	timed, stop := context.WithTimeout(ctx, allowed)
	defer stop()
	var once sync.Once
	s := search{space: t.space, workers: t.host.Limits.Workers, random: rand.New(rand.NewPCG(1, 2))}
	s.spent = func() float64 { return float64(time.Since(began)) / float64(allowed) }
	s.measure = func(within context.Context, p point) float64 {
		if slices.Equal(p, t.space.centre()) {
			within = ctx // however short the time, one candidate is rated
		}
		if within.Err() != nil {
			return failed
		}
		c := &candidate{at: p}
		fatal := t.try(c, func(bot *host.Bot) (err error) {
			c.rating, err = t.rater.rate(within, bot)
			return err
		})
		if fatal == nil {
			t.add(c)
			return c.strength()
		}
		if within.Err() == nil {
			once.Do(func() { err = fatal })
			stop()
		}
		return failed
	}
	whole = s.run(timed)
	return whole, err
}

// noteShortfall tells if the whole search was too short for one candidate's matches.
func (t *tuning) noteShortfall() {
	for _, c := range t.candidates {
		if 0 < c.matches && c.matches < t.Matches {
			const short = "the time ran out after %s of one candidate's %s matches; raise --max-time, or lower --matches"
			t.host.Notice(fmt.Sprintf(short, text.Count(c.matches), text.Count(t.Matches)))
			return
		}
	}
}

func (t *tuning) argument(p point) string { return t.bot.Arg + ":" + t.space.options(p).String() }

// try gives a function the bot with a candidate's options. If that bot faults, the candidate is skipped.
func (t *tuning) try(c *candidate, with func(*host.Bot) error) error {
	bot := t.bot.WithOptions(t.space.options(c.at))
	defer bot.Close()
	// Dice depend on names, and must be the same for every candidate.
	bot.Name = t.bot.Name
	bot.Arg = t.argument(c.at)
	err := with(bot)
	if out, ok := errors.AsType[*process.Disqualified](err); ok && out.Spec == bot.Spec {
		c.skipped = &Skipped{t.space.values(c.at), bot.Arg, out.Reason, out.Detail, out.View, reproduce.For(bot, out.View)}
		return nil
	}
	return reproduce.Fault(err, t.rater.rival)
}

func (c *candidate) strength() float64 {
	if c.skipped != nil {
		return failed
	}
	return c.Lead.Mid
}

// add keeps a candidate, and tells the user how the search goes.
func (t *tuning) add(c *candidate) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.candidates = append(t.candidates, c)
	if c.skipped == nil && (t.leader == nil || c.strength() > t.leader.strength()) {
		t.leader = c
	}
	if t.leader == nil {
		return
	}
	found := fmt.Sprintf("%s tried; the best has %v: %v", text.Count(len(t.candidates)), t.leadOf(t.leader), t.space.options(t.leader.at))
	if time.Since(t.noticed) > noticeEvery {
		t.noticed = time.Now()
		t.host.Notice(found)
	}
	if t.Progress != nil {
		ofTime := float64(time.Since(t.began)) / float64(t.MaxTime)
		ofSpace := float64(len(t.candidates)) / t.space.size()
		t.Progress(max(ofTime, ofSpace), found)
	}
}

// confirm sorts the candidates, and gives the final rating of the best that does not fault in it.
func (t *tuning) confirm(ctx context.Context) (final rating, err error) {
	for {
		slices.SortFunc(t.candidates, func(a, b *candidate) int {
			return cmp.Or(cmp.Compare(b.strength(), a.strength()), t.space.compare(a.at, b.at))
		})
		if len(t.candidates) == 0 || t.candidates[0].skipped != nil {
			return final, cmp.Or(ctx.Err(), t.noneWorks())
		}
		best := t.candidates[0]
		err = t.try(best, func(bot *host.Bot) (err error) {
			final, err = t.rateAgain(ctx, bot, best.rating)
			return err
		})
		if err != nil || best.skipped == nil {
			return final, err
		}
	}
}

// rateAgain checks the winner more thoroughly than a search can afford. If it has no exact rating, it plays new dice.
func (t *tuning) rateAgain(ctx context.Context, bot *host.Bot, before rating) (rating, error) {
	again, err := t.rater.compute(ctx, bot, answers.Options{MaxTime: max(t.finalTime(), t.rater.askTime/2)})
	switch {
	case before.matches == 0 && (ctx.Err() != nil || again.slow):
		return before, nil
	case ctx.Err() == nil && (err != nil || again.why == ""):
		return again, err
	}
	o := duel.Options{Seed: t.rater.seed + " fresh", Workers: t.host.Limits.Workers}
	sets := duel.SetsIn(t.Rules, cmp.Or(4*t.Matches, mostFreshMatches))
	fresh, err := t.rater.play(ctx, bot, o, sets, t.finalTime())
	if ctx.Err() != nil {
		fresh, err = t.rater.play(context.WithoutCancel(ctx), bot, o, sets, partingTime)
	}
	fresh.why = cmp.Or(again.why, before.why)
	return fresh, err
}

// finalTime is what is left of the winner's share of the time, and a quarter of that share at least.
func (t *tuning) finalTime() time.Duration {
	whole := t.share(finalShare)
	left := t.share(searchShare+finalShare) - time.Since(t.began)
	return max(min(left, whole), whole/4)
}

func (t *tuning) noneWorks() error {
	if len(t.candidates) == 0 {
		return nil
	}
	first := t.candidates[0].skipped
	return fmt.Errorf("no candidate works, of %s tried; %s failed (%s): %s%s",
		text.Count(len(t.candidates)), first.Argument, first.Reason, first.Detail, reproduce.SeeItWith(first.Command))
}
