package host

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/limit"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func patientHost(t *testing.T) *Host {
	h := must(New(process.Limits{PerBot: limit.PerBot{MoveTime: time.Minute, StartTime: time.Minute}}, nil, nil))
	t.Cleanup(h.Close)
	return h
}

func TestProcessesAreBoundedWhateverTheRules(t *testing.T) {
	h := patientHost(t)
	h.Processes = 3
	bot := must(h.OpenBuiltin(t.Context(), "stand", hand.Rules{}))
	var first *Copy
	for ante := range 5 {
		rules := must(hand.ParseRules(fmt.Sprintf("ante=%d", ante+1)))
		var batch process.Batch
		batch.Reset(rules)
		batch.Add(process.ThrowawayViews(rules)())
		for range 2 {
			if err := bot.Under(rules).Ask(t.Context(), &batch); err != nil || batch.Holds[0] != hand.Stand {
				t.Fatalf("under %v: %v, %v", rules, batch.Holds, err)
			}
		}
		if want := min(ante+1, 3); len(h.idle) != want {
			t.Fatalf("%d processes are kept for %d sets of rules, want %d", len(h.idle), ante+1, want)
		}
		first = cmp.Or(first, h.idle[0])
	}
	last := h.idle[2]
	if first.Running() || !last.Running() {
		t.Error("the process that is ended is not the longest unused")
	}
	h.Close()
	if last.Running() {
		t.Error("a process outlives its host")
	}
}

func TestACopyThatIsNotUsedEndsNoProcess(t *testing.T) {
	h := must(New(process.Limits{PerBot: limit.PerBot{StartTime: time.Hour, MoveTime: time.Hour}}, nil, nil))
	defer h.Close()
	h.Processes = 1
	first := must(h.OpenBuiltin(t.Context(), "stand", hand.Rules{}))
	second := must(h.OpenBuiltin(t.Context(), "guide", hand.Rules{}))
	c := second.Borrow(nil)
	defer c.Return()
	if err := first.Start(t.Context()); err != nil || len(h.idle) != 1 {
		t.Fatalf("%d processes are kept: %v", len(h.idle), err)
	}
	if err := c.Start(t.Context()); err != nil || len(h.idle) != 0 {
		t.Errorf("%d processes are kept beside the one allowed: %v", len(h.idle), err)
	}
}
