package answers

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/view"
)

// An Asker answers batches from a table, and asks one process for the rest. It
// is for one goroutine.
type Asker struct {
	table  *Table
	copy   *host.Copy
	random *rand.Rand

	sent    process.Batch // to the process
	sentFor []int         // for each view of sent, that of the batch in hand
	seen    map[position.Number]bool
}

// Through gives an asker for a copy of the table's bot. The copy is left alone
// until there is something to ask it.
func (t *Table) Through(c *host.Copy) *Asker {
	return &Asker{table: t, copy: c, random: newRandom(0), seen: map[position.Number]bool{}}
}

// newRandom gives the same draws every time, so that a bot always gets the same questions.
func newRandom(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(1, stream)) }

// Holds lets the engine look holds up by itself. It must still ask about a
// view that is in the sample, or whose hold is unknown.
func (a *Asker) Holds() *position.Holds { return a.table.holds }

// Ask fills in a batch as the bot's process would. The error is a *Dependent,
// or one of [host.Copy.Ask].
func (a *Asker) Ask(ctx context.Context, batch *process.Batch) error {
	t := a.table
	if err := cmp.Or(ctx.Err(), t.refusal()); err != nil {
		return err
	}
	batch.Holds = slices.Grow(batch.Holds[:0], batch.Len())[:batch.Len()]
	batch.Faults = batch.Faults[:0]
	batch.Strikes = batch.Strikes[:0]
	var open []int
	var sampled []view.View
	for i := range batch.Holds {
		v := batch.View(i)
		n := t.holds.Of(&v)
		batch.Holds[i] = t.holds.Hold(n)
		if batch.Holds[i] == position.Unknown {
			open = append(open, i)
		}
		if t.holds.Sample().Has(v.Seed) {
			if _, ok := t.settled(n); ok {
				sampled = append(sampled, v)
			}
		}
	}
	if len(open) > 0 {
		err := a.settle(ctx, batch, open)
		byView := func(a, b process.ViewFault) int { return a.View - b.View }
		slices.SortFunc(batch.Faults, byView)
		slices.SortStableFunc(batch.Strikes, byView)
		if err != nil {
			return err
		}
	}
	return a.checkSample(ctx, sampled)
}

// settle answers the views of a batch for which the table had no hold.
//
// The first pass asks each position once, and the second asks again where that
// failed. What is left then are faults whose words differ from view to view.
func (a *Asker) settle(ctx context.Context, batch *process.Batch, open []int) error {
	t := a.table
	for pass := 1; len(open) > 0; pass++ {
		clear(a.seen)
		waiting := open[:0]
		for rest := open; len(rest) > 0; {
			a.sent.Reset(t.holds.Rules)
			a.sentFor = a.sentFor[:0]
			for most := t.viewsAtOnce(); len(rest) > 0 && len(a.sentFor) < most; rest = rest[1:] {
				i := rest[0]
				v := batch.View(rest[0])
				n := t.holds.Of(&v)
				switch known, ok := t.settled(n); {
				case ok:
					if err := a.give(batch, i, known); err != nil {
						return err
					}
				case a.seen[n] && pass < 3:
					waiting = append(waiting, i)
				default:
					a.seen[n], a.sentFor = true, append(a.sentFor, i)
					a.sent.Add(&v)
				}
			}
			if err := a.askOpen(ctx, batch); err != nil {
				return err
			}
		}
		open = waiting
	}
	return nil
}

// settled gives a position's answer, if there is no need to ask the bot.
func (t *Table) settled(n position.Number) (answer, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	a, ok := t.recall(n)
	return a, ok && (a.hold != process.Failed || a.Repeated)
}

// give answers a view from the table.
func (a *Asker) give(batch *process.Batch, i int, known answer) error {
	batch.Holds[i] = known.hold
	if known.hold != process.Failed {
		return nil
	}
	known.View = i
	batch.Faults = append(batch.Faults, known.ViewFault)
	if !known.Struck {
		return nil
	}
	return addStrike(batch, known.ViewFault, a.copy.Struck)
}

// addStrike adds one to the batch in hand.
func addStrike(batch *process.Batch, f process.ViewFault, struck func(*process.Batch, process.ViewFault) error) error {
	batch.Strikes = append(batch.Strikes, f)
	if struck == nil {
		return nil
	}
	return struck(batch, f)
}

// askOpen puts the views of a.sent to the bot, and passes its answers on to the batch in hand.
func (a *Asker) askOpen(ctx context.Context, batch *process.Batch) error {
	if len(a.sentFor) == 0 {
		return nil
	}
	struck := a.copy.Struck
	err := a.exchange(ctx, func(_ *process.Batch, f process.ViewFault) error {
		f.View = a.sentFor[f.View]
		return addStrike(batch, f, struck)
	})
	for _, f := range a.sent.Faults {
		f.View = a.sentFor[f.View]
		batch.Faults = append(batch.Faults, f)
	}
	if err != nil {
		return err
	}
	for i, hold := range a.sent.Holds {
		batch.Holds[a.sentFor[i]] = hold
	}
	for _, strike := range a.sent.Strikes {
		if a.sent.Holds[strike.View] != process.Failed {
			return a.table.refuse(unrepeated(&a.sent, strike))
		}
	}
	return a.learn(ctx)
}

// learn takes the answers of a.sent into the table, or gives a Dependent.
func (a *Asker) learn(ctx context.Context) error {
	d := a.table.learn(&a.sent)
	if d == nil {
		return nil
	}
	dependent, err := a.explain(ctx, d)
	if refusal := a.table.refuse(dependent); err == nil {
		return refusal
	}
	return err
}

// refuse closes the table, and gives the first reason for that.
func (t *Table) refuse(d *Dependent) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.dependent.CompareAndSwap(nil, d)
	t.holds.SetSample(1) // so that no engine plays another turn without asking
	return t.refusal()
}

// exchange puts a.sent to the bot, whose strikes are told to a function in place of the copy's own.
func (a *Asker) exchange(ctx context.Context, struck func(*process.Batch, process.ViewFault) error) error {
	t := a.table
	if t.builtin != nil {
		t.builtin.answer(&a.sent)
		return nil
	}
	own := a.copy.Struck
	warm := a.copy.Running()
	began := time.Now()
	a.copy.Struck = struck
	err := a.copy.Ask(ctx, &a.sent)
	a.copy.Struck = own
	t.asked.Add(int64(a.sent.Len()))
	if err == nil && warm && len(a.sent.Strikes) == 0 {
		t.mu.Lock()
		t.add(a.sent.Len(), time.Since(began))
		t.mu.Unlock()
	}
	return err
}

var errStruck = errors.New("the bot had a strike")

// askAside puts views to the bot that no match waits for, so that failures count
// for nothing. It stops at the first strike, and gives it; a.sent then has no answers.
func (a *Asker) askAside(ctx context.Context, views ...view.View) (strike *process.ViewFault, err error) {
	a.pack(views)
	err = a.exchange(ctx, func(_ *process.Batch, f process.ViewFault) error {
		strike = &f
		return errStruck
	})
	if errors.Is(err, errStruck) {
		err = nil
	}
	return strike, err
}

func (a *Asker) pack(views []view.View) {
	a.sent.Reset(a.table.holds.Rules)
	for i := range views {
		a.sent.Add(&views[i])
	}
}

// answersOf gives an answered batch's answers, by view.
func answersOf(batch *process.Batch) iter.Seq2[int, answer] {
	return func(yield func(int, answer) bool) {
		faults := batch.Faults
		for i, hold := range batch.Holds {
			a := answer{hold: hold}
			if hold == process.Failed {
				a.ViewFault = faults[0]
				faults = faults[1:]
				a.Struck = slices.ContainsFunc(batch.Strikes, func(f process.ViewFault) bool { return f.View == i })
			}
			if !yield(i, a) {
				return
			}
		}
	}
}
