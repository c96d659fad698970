package answers

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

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

	sent    questions // to the process
	sentFor []int     // for each view of sent, that of the batch in hand
	seen    map[position.Number]bool
}

// Through gives an asker for a copy of the table's bot. The copy is left alone
// until there is something to ask it.
func (t *Table) Through(c *host.Copy) *Asker {
	return &Asker{table: t, copy: c, random: newRandom(), seen: map[position.Number]bool{}}
}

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
	const lastPass = 3
	t := a.table
	for pass := 1; len(open) > 0; pass++ {
		clear(a.seen)
		waiting := open[:0]
		for rest := open; len(rest) > 0; {
			a.sent.reset(t.holds.Rules)
			a.sentFor = a.sentFor[:0]
			most := t.viewsAtOnce()
			for ; len(rest) > 0 && len(a.sentFor) < most; rest = rest[1:] {
				waits, err := a.takeUp(batch, rest[0], pass < lastPass)
				if err != nil {
					return err
				}
				if waits {
					waiting = append(waiting, rest[0])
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

// takeUp answers a view from the table, or else adds it to those for the bot. If it may,
// it waits instead for the answer to another view of its position.
func (a *Asker) takeUp(batch *process.Batch, i int, mayWait bool) (waits bool, err error) {
	v := batch.View(i)
	n := a.table.holds.Of(&v)
	if known, ok := a.table.settled(n); ok {
		return false, a.give(batch, i, known)
	}
	if a.seen[n] && mayWait {
		return true, nil
	}
	a.seen[n] = true
	a.sentFor = append(a.sentFor, i)
	a.sent.add(n, &v)
	return false, nil
}

// give answers a view from the table.
func (a *Asker) give(batch *process.Batch, i int, known answer) error {
	batch.Holds[i] = known.hold
	if known.hold != process.Failed {
		return nil
	}
	known.View = i
	batch.Faults = append(batch.Faults, known.ViewFault)
	if !known.Struck || a.table.standsIn {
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
	if err := a.refuseUnrepeated(); err != nil {
		return err
	}
	return a.learn(ctx)
}

// refuseUnrepeated gives a Dependent if the bot had a strike on a view of a.sent that it then answered.
func (a *Asker) refuseUnrepeated() error {
	for _, strike := range a.sent.Strikes {
		if a.sent.Holds[strike.View] != process.Failed {
			return a.table.refuse(unrepeated(&a.sent.Batch, strike))
		}
	}
	return nil
}

// learn takes the answers of a.sent into the table, or gives a Dependent.
func (a *Asker) learn(ctx context.Context) error {
	d := a.table.learn(&a.sent)
	if d == nil {
		return nil
	}
	dependent, err := a.explain(ctx, d)
	refusal := a.table.refuse(dependent)
	return cmp.Or(err, refusal)
}

// exchange puts a.sent to the bot, whose strikes are told to a function in place of the copy's own.
func (a *Asker) exchange(ctx context.Context, struck func(*process.Batch, process.ViewFault) error) error {
	t := a.table
	if t.builtin != nil {
		t.builtin.answer(t.holds.Rules, &a.sent.Batch)
		return nil
	}
	own := a.copy.Struck
	a.copy.Struck = struck
	err := a.copy.Ask(ctx, &a.sent.Batch)
	a.copy.Struck = own
	t.asked.Add(int64(a.sent.Len()))
	return err
}

// pack makes some views those for the bot.
func (a *Asker) pack(views []view.View) {
	x := a.table.holds.Index
	a.sent.reset(x.Rules)
	for i := range views {
		a.sent.add(x.Of(&views[i]), &views[i])
	}
}
