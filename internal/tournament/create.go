package tournament

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/lang"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

// The times for a decision that are taken on trust. Play corrects them.
const (
	fromAnswers = 50 * time.Nanosecond
	elsewhere   = 100 * time.Microsecond // a bot that only workers can run, or that is not worth trying
	outOfTime   = 10 * time.Millisecond  // one that the deadline left no time to measure
)

// Create builds and times the bots, and stores the plan. A bot that does not
// build or start is disqualified. Those of a plan that computes are only built, and
// [Tournament.Compute] does the rest. The number of workers is for the estimate.
func (t *Tournament) Create(ctx context.Context, st *store.Store, workers int) error {
	t.Plan.Started = time.Now()
	entered := slices.Clone(t.Plan.Entrants)
	decisions := make([]time.Duration, len(entered))
	building, stop := t.within(ctx, 0.75)
	defer stop()
	err := t.eachBot(building, func(ctx context.Context, bot int) error {
		err := t.Build(ctx, bot)
		if err != nil && errors.Is(building.Err(), context.DeadlineExceeded) {
			t.leaveWaiting(bot, "--max-time ran out before it was built")
			return nil
		}
		decisions[bot] = elsewhere
		return t.judgeStart(bot, err)
	})
	if err != nil {
		return err
	}
	if why := t.Plan.WhyPlayed(); why != "" {
		t.Host.Notice("every table is played, since " + why)
	}
	if !t.Plan.Computes() {
		if err := t.tryAll(ctx, decisions); err != nil {
			return err
		}
	}
	if err := st.Tournaments.Create(ctx, t.Plan); err != nil {
		return err
	}
	Announce(entered, t.Plan.Entrants, t.Host.Notice)
	if !t.Plan.Computes() {
		t.estimate(decisions, workers)
	}
	return nil
}

// tryAll tries each bot that is built, and corrects its time for a decision.
func (t *Tournament) tryAll(ctx context.Context, decisions []time.Duration) error {
	timing, stop := t.within(ctx, 0.4)
	defer stop()
	return t.eachBot(ctx, func(ctx context.Context, bot int) (err error) {
		if t.Bots[bot] != nil && t.isWorthTrying(bot) {
			decisions[bot], err = t.try(ctx, timing, bot)
		}
		t.Plan.Entrants[bot].ChunkSets = setsASecond(t.Rules, decisions[bot])
		return t.judgeStart(bot, err)
	})
}

// isWorthTrying is false for a bot whose trial would cost more than its matches. In a field that
// is larger than the host keeps running, it would be started once for the trial and again to play.
func (t *Tournament) isWorthTrying(bot int) bool {
	const viewsInAStart = 2000 // about as many as a Python bot answers in the time of its start
	needsTrial := t.Bots[bot].Builtin || t.Plan.Tabulate || t.Plan.Remote || !t.Deadline.IsZero()
	staysRunning := len(t.Bots) <= t.Host.Processes
	return needsTrial || staysRunning || t.liveViews(bot) > viewsInAStart
}

// within gives a context that ends once a share of the time to the deadline has passed.
func (t *Tournament) within(ctx context.Context, share float64) (context.Context, func()) {
	if t.Deadline.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Duration(share*float64(time.Until(t.Deadline.Add(lastJobs)))))
}

// try starts a built bot, finds out whether it can be tabulated, and estimates
// its time for a decision. When timing ends, it does without all that.
func (t *Tournament) try(ctx, timing context.Context, bot int) (time.Duration, error) {
	if t.Bots[bot].Builtin {
		return t.measure(ctx, bot)
	}
	timing, stop := t.within(timing, 0.2)
	defer stop()
	decision, err := t.measure(timing, bot)
	ranOut := timing.Err() != nil && ctx.Err() == nil
	if err == nil || !ranOut {
		return decision, err
	}
	e := &t.Plan.Entrants[bot]
	if t.Plan.Tabulate && t.answers[bot].Load() == nil {
		e.Live = cmp.Or(e.Live, "--max-time left no time to probe it")
	}
	return outOfTime, nil
}

// measure is [Tournament.try] without the clock.
func (t *Tournament) measure(ctx context.Context, bot int) (decision time.Duration, err error) {
	b := t.Bots[bot]
	if !b.Builtin {
		if err := b.Start(ctx); err != nil {
			return 0, err
		}
	}
	t.Plan.Entrants[bot].Live, err = t.openAnswers(ctx, bot)
	if err != nil {
		return 0, err
	}
	table := t.answers[bot].Load()
	if table != nil && (b.Builtin || table.Positions() > wellKnown) {
		return fromAnswers, nil
	}
	return b.Time(ctx)
}

// judgeStart settles whose failure it is that a bot did not build or start, and
// gives the error back if the tournament cannot go on.
func (t *Tournament) judgeStart(bot int, err error) error {
	unavailable, ours := errors.AsType[*lang.Unavailable](err)
	why := Blame(err)
	switch {
	case ours && t.Plan.Remote:
		t.Host.Notice(fmt.Sprintf("%v\nit is entered all the same, for the workers that can run it", err))
	case ours && (t.Entrants[bot].IsEntry() || t.Plan.Contest != ""):
		t.leaveWaiting(bot, unavailable.Detail)
	case ours, why == nil:
		return err
	case t.Entrants[bot].Builtin:
		return fmt.Errorf("the built-in %s cannot run here: %s", t.Entrants[bot].Name, why.Detail)
	default:
		t.Plan.Entrants[bot].Disqualified = why
	}
	return nil
}

func (t *Tournament) leaveWaiting(bot int, detail string) {
	t.Plan.Entrants[bot].Disqualified = &record.Disqualification{Reason: record.Waiting, Detail: detail}
}

// Blame gives the disqualification that an error amounts to, or nil.
func Blame(err error) *record.Disqualification {
	if reason, detail, ok := host.Blame(err); ok {
		return &record.Disqualification{Reason: reason, Detail: detail}
	}
	return nil
}

// Announce tells what has become of entrants between two readings.
func Announce(before, now []record.Entrant, notice func(string)) {
	for bot, e := range now {
		switch why := e.Disqualified; {
		case before[bot].Disqualified != nil:
		case why != nil && why.Reason == record.Waiting:
			notice(fmt.Sprintf("%s is left waiting: %s", e.Name, why.Detail))
		case why != nil:
			notice(fmt.Sprintf("%s is disqualified (%s): %s", e.Name, why.Reason, why.Detail))
		case e.Live != before[bot].Live:
			notice(fmt.Sprintf("%s plays live: %s", e.Name, e.Live))
		}
	}
}
