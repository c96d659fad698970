package host

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/dicearena/dicearena/internal/bot/pace"
	"github.com/dicearena/dicearena/internal/bot/process"
)

// Start starts a process of the bot, and keeps it for reuse. A bot that does not start
// gives a *process.Disqualified.
func (b *Bot) Start(ctx context.Context) error {
	c := b.Borrow(nil)
	defer c.Return()
	return c.Start(ctx)
}

// A meter is a bot's pace, which all its processes feed.
type meter struct {
	mu   sync.Mutex
	pace pace.Meter
}

func (m *meter) add(views int, took time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.pace.Add(int64(views), took)
}

// Pace is the bot's own time for a view, by the batches that a running process has answered without a strike.
func (b *Bot) Pace() pace.Meter {
	b.meter.mu.Lock()
	defer b.meter.mu.Unlock()
	return b.meter.pace
}

// ForgetPace has [Bot.Pace] begin again.
func (b *Bot) ForgetPace() {
	b.meter.mu.Lock()
	defer b.meter.mu.Unlock()
	b.meter.pace = pace.Meter{}
}

// A watch times one batch.
type watch struct {
	began time.Time
	// process is nil unless the batch is long enough to be worth asking the system what it used.
	process      *process.Process
	cpu, waiting time.Duration
}

func (c *Copy) startWatch(views int) watch {
	const long = 20 * time.Millisecond
	if c.Bot.Pace().Least()*time.Duration(views) < long {
		return watch{began: time.Now()}
	}
	return c.watchClosely()
}

// watchClosely also suits a process that is yet to start, which has used nothing.
func (c *Copy) watchClosely() watch {
	cpu, waiting, _ := c.Usage()
	return watch{began: time.Now(), process: c.Process, cpu: cpu, waiting: waiting}
}

// AskTimed is [Copy.Ask], and gives the bot's own time for it, with its start if it was not running.
// It is too slow for play.
func (c *Copy) AskTimed(ctx context.Context, batch *process.Batch) (time.Duration, error) {
	w := c.watchClosely()
	err := c.Ask(ctx, batch)
	return w.ownTime(), err
}

// ownTime leaves out the time for which the bot waited for a core, so that it owes little to the machine's load.
func (w watch) ownTime() time.Duration {
	took := time.Since(w.began)
	if w.process == nil {
		return took
	}
	cpu, waiting, ok := w.process.Usage()
	if !ok {
		return took
	}
	// Many threads can wait for longer than the time that has passed.
	computed := min(cpu-w.cpu, took)
	return max(took-max(waiting-w.waiting, 0), computed)
}

// Time starts the bot, as [Bot.Start] does, and estimates how long it takes to decide.
// It asks views of no match, unless the bot's pace is known from others.
func (b *Bot) Time(ctx context.Context) (time.Duration, error) {
	if err := b.Start(ctx); err != nil {
		return 0, err
	}
	c := b.Borrow(Allow(0))
	defer c.Return()
	var batch process.Batch
	views := process.ThrowawayViews(b.Spec.Rules)
	err := askUntilTimed(b.Pace, func(count int) error {
		batch.Reset(b.Spec.Rules)
		for range count {
			batch.Add(views())
		}
		return c.Ask(ctx, &batch)
	})
	if out, ok := errors.AsType[*process.Disqualified](err); ok && out.Reason != process.Start {
		err = nil // a strike on a view of no match counts for nothing
	}
	return cmp.Or(b.Pace().Least(), b.Spec.Limits.MoveTime/100), err
}

// askUntilTimed asks ever larger batches. On a busy machine any one of them may
// be a stall, so it asks several, unless the bot is so slow that a stall is nothing.
//
// There the arena may also wait for a core at every batch, and for longer than a batch should take.
// So a batch may take several times as long as the first did, or that wait would pass for the bot's time.
func askUntilTimed(now func() pace.Meter, ask func(count int) error) error {
	const (
		enoughWindows = 6
		enoughTime    = time.Second
		batchTime     = 2 * time.Millisecond
		largestBatch  = 4096
		// Over so many views, a wait is spread thinly enough.
		spreadBatch = 256
	)
	count := 1
	var first time.Duration
	for p := now(); p.Windows < enoughWindows && p.Spent < enoughTime; p = now() {
		if err := ask(count); err != nil {
			return err
		}
		seen := now()
		first = cmp.Or(first, seen.Spent-p.Spent)
		each := max(seen.Least(), 1)
		fits := int(batchTime / each)
		longer := min(4*first, enoughTime-seen.Spent)
		spreads := int(min(longer/each, spreadBatch))
		count = min(max(fits, spreads, 1), 32*count, largestBatch)
	}
	return nil
}
