// Package answers asks a bot each position once, and plays from its answers.
//
// That is right only for a bot that reads nothing but the position, which no
// test can prove. So a bot is probed before its table is used, and a sample of
// real views is put to it for as long as it plays. Any difference is a
// [Dependent], after which the table answers nothing more.
package answers

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
	"github.com/dicearena/dicearena/internal/game/view"
)

// Dependent is the error of a bot whose answers depend on more than the position.
type Dependent struct {
	// Why says on what, with an example. It reads "its answers vary with …".
	Why string
	// Asked is the number of views that [Open] sent to the bot to find that out.
	Asked int64

	// proven means that the difference showed again, and owes nothing to the machine.
	proven bool
}

func (d *Dependent) Error() string { return d.Why }

// A Table is one bot's answers under some rules. It is safe for concurrent use.
type Table struct {
	bot     *host.Bot
	holds   *position.Holds
	builtin builtin // nil for a bot that has a process
	entry   string  // in the cache, or ""

	asked     atomic.Int64 // views since TakeAsked
	dependent atomic.Pointer[Dependent]

	mu         sync.Mutex
	known      int // positions with a hold
	faults     map[position.Number]*fault
	probes     int  // views that the bot has answered consistently in probes
	changed    bool // since the cache was read or written
	sample     sample
	askedAhead bool
	pace
}

// An answer is a hold, or process.Failed with a fault.
type answer struct {
	hold uint8
	fault
}

// A fault is how a bot fails in a position.
type fault struct {
	process.ViewFault
	// Struck means that the fault is also a strike.
	Struck bool
	// Repeated means that two views gave it. Until then the bot is asked again.
	Repeated bool
}

// byMachine reports whether another machine, or a quieter moment, might not give the fault.
func (f fault) byMachine() bool { return f.Reason == process.Timeout || f.Reason == process.Memory }

// repeats reports whether a fault for the same reason reads the same, but for what the machine measured.
func (f fault) repeats(other fault) bool {
	return f.Struck == other.Struck && (f.byMachine() || f.What == other.What && f.Output == other.Output)
}

// same reports whether two answers to a hand play alike.
func (a answer) same(b answer, h uint8) bool {
	if a.hold == process.Failed || b.hold == process.Failed {
		return a.hold == b.hold && a.Reason == b.Reason
	}
	return hand.Kept[h][a.hold] == hand.Kept[h][b.hold]
}

// Open gives the table that a bot plays from, or nil if it plays live.
//
// A built-in that reads only the position always has one, which is filled in
// this process. Any other bot has one only with tabulate: it is read from the
// cache, or the bot is probed. The error is then a *Dependent, or one of
// [host.Copy.Ask].
func Open(ctx context.Context, bot *host.Bot, tabulate bool) (*Table, error) {
	if bot.Builtin {
		t, err := openBuiltin(bot)
		if !tabulate {
			return t, nil
		}
		return t, err
	}
	if !tabulate {
		return nil, nil
	}
	c := bot.Borrow(nil)
	defer c.Return()
	// Probing is part of a bot's start, and a slow bot gets less of it.
	allowed := bot.Spec.Limits.StartTime / 10
	return firstThatFits(bot, position.WithLead, true, func(t *Table) error {
		if t.probes > 0 {
			return nil
		}
		return t.Through(c).probe(ctx, usualProbes, allowed)
	})
}

// firstThatFits gives a table of the usual positions, or else of another kind,
// for which try gives no Dependent.
func firstThatFits(bot *host.Bot, other position.Kind, cached bool, try func(*Table) error) (*Table, error) {
	var asked int64
	var dependent *Dependent
	for _, kind := range []position.Kind{position.Usual, other} {
		if !kind.Suits(bot.Spec.Rules) {
			continue
		}
		t := newTable(bot, kind)
		t.asked.Store(asked)
		if cached {
			t.load()
		}
		err := t.refusal()
		if err == nil {
			err = try(t)
		}
		if err == nil {
			return t, nil
		}
		_ = t.Save() // the error in hand matters more
		asked = t.asked.Load()
		if !errors.As(err, &dependent) {
			return nil, err
		}
	}
	dependent.Asked = asked
	return nil, dependent
}

func newTable(bot *host.Bot, kind position.Kind) *Table {
	t := &Table{bot: bot, holds: position.NewHolds(position.NewIndex(bot.Spec.Rules, kind)), faults: map[position.Number]*fault{}}
	if !bot.Builtin {
		t.holds.SetSample(densestSample)
	}
	return t
}

// TakeAsked gives the number of views that were sent to the bot since the last call.
func (t *Table) TakeAsked() int64 { return t.asked.Swap(0) }

// refusal gives the table's Dependent, once there is one.
func (t *Table) refusal() error {
	if d := t.dependent.Load(); d != nil {
		return d
	}
	return nil
}

// recall gives what the table has for a position.
func (t *Table) recall(n position.Number) (a answer, ok bool) {
	if hold := t.holds.Hold(n); hold != position.Unknown {
		return answer{hold: hold}, true
	}
	if f := t.faults[n]; f != nil {
		return answer{process.Failed, *f}, true
	}
	return answer{}, false
}

// A difference is two answers to one position.
type difference struct {
	view        view.View
	before, now answer
}

// learn takes in the answers to a batch, up to the first that differs from the table's.
func (t *Table) learn(batch *process.Batch) *difference {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i, now := range answersOf(batch) {
		v := batch.View(i)
		n := t.holds.Of(&v)
		switch before, ok := t.recall(n); {
		case ok && !before.same(now, v.Own().Hand):
			return &difference{v, before, now}
		case ok && (now.hold != process.Failed || before.Repeated):
		case now.hold != process.Failed:
			t.holds.Set(n, now.hold)
			t.known = t.known + 1
			t.changed = true
		default:
			f := now.fault
			f.Repeated = ok && f.repeats(before.fault)
			t.faults[n] = &f
			t.changed = true
		}
	}
	return nil
}
