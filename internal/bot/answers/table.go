// Package answers asks a bot each position once, and plays or computes from its answers.
//
// That is right only for a bot that reads nothing but the position, which no test can
// prove. So a table is used only once the bot has agreed with it in enough matches to
// bound what was missed: see [MissedElo]. Any difference is a [Dependent], after which
// the table answers nothing more.
package answers

import (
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

	// proven means that the difference showed again, and owes nothing to the machine.
	proven bool
	// noKindFits means that more parts of the view would not explain it, so no other kind of position is tried.
	noKindFits bool
}

func (d *Dependent) Error() string { return d.Why }

// A Table is one bot's answers under some rules. It is safe for concurrent use.
type Table struct {
	bot     *host.Bot
	holds   *position.Holds
	builtin builtin       // nil for a bot that has a process
	entry   string        // in the cache, or ""
	asked   *atomic.Int64 // see [Options.Asked]

	// standsIn means that the table is whole, and plays without the bot. Its failures then cost no process.
	standsIn bool

	dependent atomic.Pointer[Dependent]

	mu         sync.Mutex
	known      int // positions with a hold
	failures   map[position.Number]*failure
	trust      trust
	changed    bool // since the cache was read or written
	sample     sample
	askedAhead bool
}

// A trust is how far a bot has been seen to agree with its table.
type trust uint8

const (
	unchecked trust = iota
	agreed          // with the positions that its matches met
	surveyed        // with the whole table
)

// An answer is a hold, or process.Failed with a failure.
type answer struct {
	hold uint8
	failure
}

// A failure is how a bot fails in a position.
type failure struct {
	process.ViewFault
	// Struck means that it is also a strike.
	Struck bool
	// Repeated means that two views gave it in the same words.
	Repeated bool
}

// mostWorded bounds the memory for a bot that fails everywhere. Further failures
// keep their words only if they come up again.
const mostWorded = 1 << 10

// byMachine reports whether another machine, or a quieter moment, might not give the failure.
func (f failure) byMachine() bool { return f.Reason == process.Timeout || f.Reason == process.Memory }

// repeats reports whether a failure for the same reason reads the same, but for what the machine measured.
func (f failure) repeats(other failure) bool {
	sameWords := f.What == other.What && f.Output == other.Output
	return f.Struck == other.Struck && (sameWords || f.byMachine())
}

// same reports whether two answers to a hand play alike.
func (a answer) same(b answer, h uint8) bool {
	if a.hold == process.Failed || b.hold == process.Failed {
		return a.hold == b.hold && a.Reason == b.Reason
	}
	return hand.Kept[h][a.hold] == hand.Kept[h][b.hold]
}

func newTable(bot *host.Bot, kind position.Kind, asked *atomic.Int64) *Table {
	if asked == nil {
		asked = new(atomic.Int64)
	}
	holds := position.NewHolds(position.NewIndex(bot.Spec.Rules, kind))
	return &Table{bot: bot, holds: holds, asked: asked, failures: map[position.Number]*failure{}}
}

// Positions is the number that have a hold.
func (t *Table) Positions() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.known
}

// Fails reports whether the bot fails in any position.
func (t *Table) Fails() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.failures) > 0
}

// missing is the number of positions that have no answer.
func (t *Table) missing() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.holds.Count() - t.known - len(t.failures)
}

// refusal gives the table's Dependent, once there is one.
func (t *Table) refusal() error {
	if d := t.dependent.Load(); d != nil {
		return d
	}
	return nil
}

// refuse closes the table, and gives the first reason for that.
func (t *Table) refuse(d *Dependent) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.dependent.CompareAndSwap(nil, d)
	t.holds.SetSample(1) // so that no engine plays another turn without asking
	return t.refusal()
}

// recall gives what the table has for a position. The caller holds the lock.
func (t *Table) recall(n position.Number) (a answer, ok bool) {
	if hold := t.holds.Hold(n); hold != position.Unknown {
		return answer{hold: hold}, true
	}
	if f := t.failures[n]; f != nil {
		return answer{process.Failed, *f}, true
	}
	return answer{}, false
}

// lookUp is recall, for a caller that does not hold the lock.
func (t *Table) lookUp(n position.Number) (a answer, ok bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.recall(n)
}

// settled gives a position's answer, if a match can take it without asking the bot.
func (t *Table) settled(n position.Number) (answer, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	a, ok := t.recall(n)
	if a.hold != process.Failed {
		return a, ok
	}
	return a, a.Repeated || t.standsIn && a.What != ""
}

// A difference is two answers to one position.
type difference struct {
	view        view.View
	before, now answer
}

// learn takes in the answers to a batch, up to the first that differs from the table's.
func (t *Table) learn(q *questions) *difference {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i, hold := range q.Holds {
		n := q.positions[i]
		known := t.holds.Hold(n)
		if hold == known {
			continue
		}
		if known == position.Unknown && hold != process.Failed && !t.failsIn(n) {
			t.holds.Set(n, hold)
			t.known++
			t.changed = true
			continue
		}
		now := q.answer(i)
		before, ok := t.recall(n)
		if ok && !before.same(now, n.Hand()) {
			return &difference{q.View(i), before, now}
		}
		if hold == process.Failed && !before.Repeated {
			t.addFailure(n, now.failure)
		}
	}
	return nil
}

func (t *Table) failsIn(n position.Number) bool { return len(t.failures) > 0 && t.failures[n] != nil }

func (t *Table) addFailure(n position.Number, f failure) {
	if before := t.failures[n]; before != nil {
		f.Repeated = f.repeats(*before)
	} else if len(t.failures) >= mostWorded && !f.Struck {
		f.What = ""
		f.Output = ""
	}
	t.failures[n] = &f
	t.changed = true
}
