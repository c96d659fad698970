package host

import (
	"context"
	"errors"
	"time"

	"github.com/dicearena/dicearena/internal/bot/process"
)

// Start starts a process of the bot, and keeps it for reuse. A bot that does not start
// gives a *process.Disqualified.
func (b *Bot) Start(ctx context.Context) error {
	c := b.Borrow(nil)
	defer c.Return()
	return c.Start(ctx)
}

// Time starts the bot, as [Bot.Start] does, and estimates how long it takes to decide.
func (b *Bot) Time(ctx context.Context) (time.Duration, error) {
	if err := b.Start(ctx); err != nil {
		return 0, err
	}
	c := b.Borrow(Allow(0))
	defer c.Return()
	var batch process.Batch
	views := process.ThrowawayViews(b.Spec.Rules)
	each, err := timeDecision(b.Spec.Limits.MoveTime/100, func(count int) error {
		batch.Reset(b.Spec.Rules)
		for range count {
			batch.Add(views())
		}
		return c.Ask(ctx, &batch)
	})
	if out, ok := errors.AsType[*process.Disqualified](err); ok && out.Reason != process.Start {
		return each, nil
	}
	return each, err
}

// timeDecision asks for ever larger batches, until one is long enough to time.
// After an error it gives the estimate so far, or else the guess.
func timeDecision(guess time.Duration, ask func(count int) error) (time.Duration, error) {
	const enough, most = 5 * time.Millisecond, 4096
	// The first answer may include the bot's own preparations.
	if err := ask(1); err != nil {
		return guess, err
	}
	each := guess
	var tries timings
	for count := 1; count <= most; {
		began := time.Now()
		if err := ask(count); err != nil {
			return each, err
		}
		took := tries.add(time.Since(began))
		each = took / time.Duration(count)
		if (took > enough || count == most) && !tries.sure() {
			continue
		} else if took > enough && count > 1 || took > 10*enough {
			break
		}
		tries = timings{}
		count = min(max(count+3, min(32*count, int(2*enough/max(each, 1)))), max(most, count+1))
	}
	return each, nil
}

// timings are those of batches of one size. On a busy machine any one of them
// may be a stall, and a fast bot would be taken for slow. So the least counts.
type timings struct {
	count        int
	least, total time.Duration
}

func (t *timings) add(took time.Duration) (least time.Duration) {
	t.count++
	if t.count == 1 || took < t.least {
		t.least = took
	}
	t.total += took
	return t.least
}

func (t *timings) sure() bool { return t.count >= 6 || t.count >= 2 && t.total > time.Second/2 }
