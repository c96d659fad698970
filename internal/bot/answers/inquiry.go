package answers

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/view"
)

// An inquiry asks a bot views that no match waits for, and holds the answers
// against its table. Failures are answers like any other, and count for nothing.
type inquiry struct {
	*Asker
	Options
	// whole means that every position is wanted, even of a hand that has cost the bot its process.
	whole bool

	added   int // views that the sources have given
	planned int // those that they will have given at the end, or 0 if nobody waits for them
	told    bool

	strikes strikeLog
	alone   []view.View // those that wait to be asked one by one
}

// ask puts all of a source's views to the bot. Its errors are those of [Open] and [Survey].
func (q *inquiry) ask(ctx context.Context, next source) error {
	if err := q.askInBatches(ctx, next); err != nil {
		return err
	}
	return q.askAllAlone(ctx)
}

// askInBatches is ask, but for the views that must be asked alone, which it leaves waiting.
func (q *inquiry) askInBatches(ctx context.Context, next source) error {
	for {
		before := q.added
		q.sent.reset(q.table.holds.Rules)
		next(q.table.viewsAtOnce())
		if q.added == before {
			return nil
		}
		if err := q.askBatch(ctx); err != nil {
			return err
		}
		if err := q.checkPace(); err != nil {
			return err
		}
	}
}

// add takes a view from a source. One whose hand has cost the bot its process may
// do so again, and with it the answers of a batch. So it is asked alone, or not at all.
func (q *inquiry) add(n position.Number, v *view.View) {
	q.added++
	if !q.strikes.has(n.Hand()) {
		q.sent.add(n, v)
	} else if q.whole {
		q.alone = append(q.alone, *v)
	}
}

// askBatch asks the views that have been added.
func (q *inquiry) askBatch(ctx context.Context) error {
	if q.Strict {
		return q.askStrictly(ctx)
	}
	for q.sent.Len() > 0 {
		strike, err := q.askToFirstStrike(ctx)
		if err != nil {
			return err
		}
		if strike == nil {
			break
		}
		if err := q.examine(ctx, *strike); err != nil {
			return err
		}
	}
	return nil
}

var errStruck = errors.New("the bot had a strike")

// askToFirstStrike learns the answers to the batch, or else gives the strike that ended it.
func (q *inquiry) askToFirstStrike(ctx context.Context) (strike *process.ViewFault, err error) {
	err = q.exchange(ctx, func(_ *process.Batch, f process.ViewFault) error {
		strike = &f
		return errStruck
	})
	switch {
	case errors.Is(err, errStruck):
		return strike, nil
	case err != nil:
		return nil, err
	}
	return nil, q.learn(ctx)
}

// A Failed is the error of a strict survey in which the bot failed to answer a view.
type Failed struct {
	Fault process.ViewFault
	// Detail is that of [process.Batch.Detail].
	Detail string
	View   view.View
}

func (e *Failed) Error() string { return fmt.Sprintf("it failed (%s): %s", e.Fault.Reason, e.Detail) }

// askStrictly takes the first fault for an error, and leaves other strikes for the copy to count.
func (q *inquiry) askStrictly(ctx context.Context) error {
	err := q.exchange(ctx, q.copy.Struck)
	// A fault that was pinned to its view says more than the strikes that followed it.
	if len(q.sent.Faults) > 0 && ctx.Err() == nil {
		f := q.sent.Faults[0]
		return &Failed{f, q.sent.Detail(f), q.sent.View(f.View)}
	}
	if err != nil {
		return err
	}
	if len(q.sent.Strikes) > 0 {
		q.table.entry = "" // a table cannot hold them, so no other command is to take it for the bot
	}
	return q.learn(ctx)
}

// viewsAtOnce is few enough that a slow bot loses little when its batch is given
// up, and that another worker seldom asks it the same.
func (t *Table) viewsAtOnce() int {
	const (
		untimed      = 16
		largestBatch = 1 << 12
		batchTime    = 200 * time.Millisecond
	)
	if t.builtin != nil {
		return largestBatch
	}
	each := t.bot.Pace().Recent()
	if each == 0 {
		return untimed
	}
	return int(min(1+batchTime/each, largestBatch))
}

// TooSlow is the error of a bot that would take longer over its questions than it may.
type TooSlow struct{ Needed, Allowed time.Duration }

func (e *TooSlow) Error() string {
	needed := e.Needed.Round(min(time.Second, e.Allowed))
	return fmt.Sprintf("asking it about every position would take about %v, and --max-time is %v", needed, e.Allowed)
}

// checkPace gives up on a bot that is too slow, and tells of a long wait. It goes by the bot's own time.
func (q *inquiry) checkPace() error {
	pace := q.table.bot.Pace()
	// A shorter sample would mistake a bot that prepares itself for a slow one.
	if q.MaxTime == 0 || pace.Spent <= min(q.MaxTime/20, 10*time.Second) {
		return nil
	}
	left := q.planned - q.added
	if left <= 0 {
		return nil
	}
	rest := pace.TimeFor(left)
	if pace.Spent+rest > q.MaxTime && float64(q.planned) > q.LiveViews {
		return &TooSlow{pace.Spent + rest, q.MaxTime}
	}
	if q.Notice != nil && !q.told && rest > 2*time.Second {
		q.told = true
		q.Notice(fmt.Sprintf("asking %s about every position: about %v more", q.table.bot.Name, rest.Round(time.Second)))
	}
	return nil
}
