package tournament

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/dicearena/dicearena/internal/bot/answers"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/store/record"
)

// surveyShare is how much of the time to a deadline may go on asking bots every position.
const surveyShare = 0.7

// A survey is the asking of all a tournament's bots for their answers.
type survey struct {
	*Tournament
	allowed time.Duration // of its own time, for each bot

	// These are by entrant.
	profiles  []*solver.Profile // nil unless its tables can be computed
	decisions []time.Duration   // what one costs in play
}

// surveyAll gives each entrant that is in its Answers, or else says why it plays live or is out.
func (t *Tournament) surveyAll(ctx context.Context) (*survey, error) {
	count := len(t.Plan.Entrants)
	s := &survey{
		Tournament: t, allowed: answers.LongestSurvey,
		profiles: make([]*solver.Profile, count), decisions: make([]time.Duration, count),
	}
	timed, stop := t.within(ctx, surveyShare)
	defer stop()
	if end, ok := timed.Deadline(); ok {
		s.allowed = max(min(s.allowed, time.Until(end)/2), 1)
	}
	var done atomic.Int64
	bots := t.surveyOrder()
	err := t.eachOf(ctx, bots, func(ctx context.Context, bot int) error {
		err := s.take(ctx, timed, bot)
		t.Plan.Entrants[bot].ChunkSets = setsASecond(t.Rules, s.decisions[bot])
		if t.Surveyed != nil {
			t.Surveyed(int(done.Add(1)), len(bots))
		}
		err = t.judgeStart(bot, err)
		if err != nil {
			stop() // so that the error waits for no other bot
		}
		return err
	})
	return s, err
}

// surveyOrder begins with the bots that are new to the cache, so that no worker is left with one of them at the
// end. Under a deadline they come last, so that they cannot use up the time of those that need little.
func (t *Tournament) surveyOrder() []int {
	var fresh, known []int
	for _, bot := range t.remaining() {
		if b := t.Bots[bot]; b != nil && answers.WasAsked(b) {
			known = append(known, bot)
		} else {
			fresh = append(fresh, bot)
		}
	}
	if t.Deadline.IsZero() {
		return append(fresh, known...)
	}
	return append(known, fresh...)
}

// take surveys one bot, unless the time for that ends first.
func (s *survey) take(ctx, timed context.Context, bot int) error {
	s.decisions[bot] = elsewhere
	b := s.Bots[bot]
	if b == nil {
		return nil // only workers can run it, and they play its tables
	}
	if b.Builtin {
		timed = ctx
	}
	err := s.ask(timed, bot)
	if err == nil || timed.Err() == nil || ctx.Err() != nil {
		return err
	}
	s.decisions[bot] = outOfTime
	if e := &s.Plan.Entrants[bot]; e.Live == "" {
		e.Live = "--max-time left no time to ask it every position"
	}
	return nil
}

func (s *survey) ask(ctx context.Context, bot int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	b := s.Bots[bot]
	e := &s.Plan.Entrants[bot]
	// A contest takes an entry's answers as they were judged, and starts no rival for a newcomer's tables.
	o := answers.Options{MaxTime: s.allowed, Recheck: s.Plan.Contest == ""}
	if s.Deadline.IsZero() {
		o.LiveViews = s.liveViews(bot)
	}
	table, err := s.wholeTable(ctx, bot, o)
	switch {
	case err == nil:
		s.answers[bot].Store(table)
		s.profiles[bot] = solver.NewProfile(s.Rules, table.Policy())
		s.decisions[bot] = fromAnswers
		e.Answers = table.Fingerprint()
		return nil
	case !answers.IsRefusal(err):
		return err
	case b.Policy() == perfect:
		// In a long game of Pointy it has too many positions for a table, but the solver knows them.
		s.profiles[bot] = solver.NewProfile(s.Rules, solver.For(s.Rules).Policy())
		e.Answers = perfect
	default:
		e.Live = whyNotWhole(err)
	}
	s.decisions[bot], err = b.Time(ctx)
	return err
}

// perfect is the built-in that plays as the solver does.
const perfect = "optimal"

func whyNotWhole(refusal error) string {
	if errors.As(refusal, new(*answers.TooSlow)) {
		return "asking it every position would take too long"
	}
	return refusal.Error()
}

// wholeTable surveys a built bot. One that gives a table needs its process no more.
func (t *Tournament) wholeTable(ctx context.Context, bot int, o answers.Options) (*answers.Table, error) {
	c := t.Bots[bot].Borrow(nil)
	defer c.Return()
	c.Core = process.TakeCore(t.Host.Limits.Workers)
	defer c.Core.Leave()
	o.Asked = &t.asked
	o.Notice = t.Host.Notice
	table, err := answers.Survey(ctx, c, o)
	if err == nil {
		c.End()
	}
	return table, err
}

// reopenWhole gives an exact entrant of a stored tournament its table again, if any of its
// tables is played. Should it now answer otherwise, live says so.
func (t *Tournament) reopenWhole(ctx context.Context, bot int, e record.Entrant) (live string, err error) {
	if t.liveViews(bot) == 0 {
		return "", nil
	}
	table, err := t.wholeTable(ctx, bot, answers.Options{})
	switch {
	case answers.IsRefusal(err):
		return whyNotWhole(err), nil
	case err != nil:
		return "", err
	case table.Fingerprint() != e.Answers:
		return "its answers have changed since its tables were computed", nil
	}
	t.answers[bot].Store(table)
	return "", nil
}
