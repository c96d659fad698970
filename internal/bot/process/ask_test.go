package process

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/dicearena/dicearena/internal/dev/gametest"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
)

const (
	moveTime = 100 * time.Millisecond
	quick    = 10 * time.Microsecond
)

// numbered gives a view whose seed is its number. The views of a warm-up have far larger seeds.
func numbered(n int) *view.View {
	v := view.View{Seed: uint64(n), Round: 1, RollsLeft: 2}
	*v.Own() = view.Seat{Hand: uint8(n * n * 31 % 251), Rolls: 1}
	return &v
}

// An outcome is what came of the views, by their numbers.
type outcome struct {
	holds           []byte
	faults, strikes []ViewFault
}

// askAll asks so many views in batches whose sizes are given in turn.
func askAll(p *Process, count int, sizes ...int) (o outcome, err error) {
	defer p.End()
	var batch Batch
	for i := 0; len(o.holds) < count && err == nil; i++ {
		batch.Reset(hand.Rules{})
		first := len(o.holds)
		for n := first; n < min(count, first+sizes[i%len(sizes)]); n++ {
			batch.Add(numbered(n))
		}
		err = p.Ask(context.Background(), &batch)
		o.holds = append(o.holds, batch.Holds...)
		o.faults = appendMoved(o.faults, batch.Faults, first)
		o.strikes = appendMoved(o.strikes, batch.Strikes, first)
	}
	return o, err
}

func appendMoved(all, faults []ViewFault, by int) []ViewFault {
	for _, f := range faults {
		f.View += by
		all = append(all, f)
	}
	return all
}

func verdicts(faults []ViewFault) (all []string) {
	for _, f := range faults {
		all = append(all, fmt.Sprint(f.View, " ", f.Reason))
	}
	return all
}

// at gives the deeds of a bot that is quick and sound but for some views.
func at(deeds map[int]deed) func(view.View, int) deed {
	return func(v view.View, _ int) deed {
		if d, ok := deeds[int(v.Seed)]; ok {
			return d
		}
		return deed{think: quick}
	}
}

type habit struct {
	deed   deed
	reason string
	strike bool
}

var (
	anyHabits = []habit{
		{deed{think: moveTime + grace - time.Millisecond}, "", false},
		{deed{think: moveTime + grace + time.Millisecond}, Timeout, true},
		{deed{think: time.Hour}, Timeout, true},
		{deed{kind: "crash"}, Crash, true},
		{deed{kind: "panic"}, Panic, false},
		{deed{kind: "wrong"}, Illegal, false},
		{deed{kind: "print"}, Illegal, true},
		{deed{kind: "trail"}, Illegal, true},
		{deed{kind: "crash after"}, Crash, true},
	}
	// A line too few and one too many can make up for each other, so a bot has only one of these.
	lineHabits = []habit{{deed{kind: "skip"}, Timeout, true}, {deed{kind: "blurt"}, Illegal, true}}
)

func TestVerdictsDoNotDependOnBatches(t *testing.T) {
	gametest.Check(t, 300, func(t *rapid.T) {
		const count = 60
		f := &fake{packed: rapid.Bool().Draw(t, "packed"), readsAhead: rapid.Bool().Draw(t, "reads ahead"), constant: rapid.IntRange(0, 4).Draw(t, "constant") == 4}
		choice := anyHabits
		if !f.packed {
			choice = append(slices.Clone(choice), rapid.SampledFrom(lineHabits).Draw(t, "habit on lines"))
		}
		habits := rapid.MapOfN(rapid.IntRange(0, count-1), rapid.SampledFrom(choice), 0, 8).Draw(t, "habits")
		sizes := rapid.SliceOfN(rapid.IntRange(1, count), 1, 4).Draw(t, "sizes")

		deeds := map[int]deed{}
		var holds []byte
		var faults, strikes []string
		for n := range count {
			hold, _ := f.hold(*numbered(n))
			h, ok := habits[n]
			if ok {
				deeds[n] = h.deed
			}
			if h.reason != "" {
				hold = Failed
				faults = append(faults, fmt.Sprint(n, " ", h.reason))
			}
			holds = append(holds, hold)
			if h.strike {
				strikes = append(strikes, fmt.Sprint(n, " ", h.reason))
			}
		}
		f.deed = at(deeds)
		rapid.SyncTest(t, func(t *rapid.T) {
			got, err := askAll(f.spec().New(), count, sizes...)
			if err != nil || !slices.Equal(got.holds, holds) || !slices.Equal(verdicts(got.faults), faults) || !slices.Equal(verdicts(got.strikes), strikes) {
				t.Fatalf("%v\nholds %v\n want %v\nfaults %q, want %q\nstrikes %q, want %q", err, got.holds, holds, verdicts(got.faults), faults, verdicts(got.strikes), strikes)
			}
			for _, fault := range got.faults {
				if want := fmt.Sprint("thinking of ", fault.View); fault.Output != want {
					t.Fatalf("the fault %+v should have the output %q", fault, want)
				}
			}
		})
	})
}

// bothProtocols runs a test, on a clock of its own, for a bot on lines and for a packed one.
func bothProtocols(t *testing.T, test func(*testing.T, *fake)) {
	for name, packed := range map[string]bool{"lines": false, "packed": true} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { test(t, &fake{packed: packed}) })
		})
	}
}

func always(think time.Duration) func(view.View, int) deed {
	return func(view.View, int) deed { return deed{think: think} }
}

func wantBlameless(t *testing.T, got outcome, err error) {
	t.Helper()
	if err != nil || len(got.faults)+len(got.strikes) > 0 {
		t.Errorf("%v; faults %v; strikes %v", err, got.faults, got.strikes)
	}
}

func TestNoViewGetsTheTimeForStarting(t *testing.T) {
	bothProtocols(t, func(t *testing.T, f *fake) {
		f.prepares = 3 * time.Second
		f.deed = at(map[int]deed{0: {think: 130 * time.Millisecond}})
		got, err := askAll(f.spec().New(), 2, 1)
		want := []ViewFault{{0, Timeout, "no answer within 110ms (--move-time is 100ms)", "thinking of 0"}}
		if err != nil || !slices.Equal(got.faults, want) || !slices.Equal(got.strikes, want) {
			t.Errorf("%v; faults %q; strikes %q", err, got.faults, got.strikes)
		}
	})
}

func TestReadingAheadCostsOneRestart(t *testing.T) {
	bothProtocols(t, func(t *testing.T, f *fake) {
		const count, each = 3000, 8 * time.Millisecond
		f.readsAhead = true
		f.deed = always(each)
		began := time.Now()
		got, err := askAll(f.spec().New(), count, 1000)
		wantBlameless(t, got, err)
		if took := time.Since(began); f.starts.Load() != 2 || took > count*each*11/10 {
			t.Errorf("%d starts, in %v", f.starts.Load(), took)
		}
	})
}

func TestFrequentTimeoutsCostOneWaitEach(t *testing.T) {
	bothProtocols(t, func(t *testing.T, f *fake) {
		hangs := deed{think: time.Hour}
		f.deed = at(map[int]deed{0: hangs, 20: hangs, 40: hangs, 60: hangs})
		got, err := askAll(f.spec().New(), 80, 10)
		const starts = 1 + 1 + 4 // the first, one after the first batch, and one for each timeout
		if err != nil || len(got.faults) != 4 || f.starts.Load() != starts {
			t.Errorf("%v; faults %q; %d starts", err, got.faults, f.starts.Load())
		}
	})
}

func TestHalfTheMoveTimeIsEnoughOnACrowdedMachine(t *testing.T) {
	bothProtocols(t, func(t *testing.T, f *fake) {
		f.share = 0.2
		f.deed = always(moveTime / 2)
		got, err := askAll(f.spec().New(), 20, 1, 9)
		wantBlameless(t, got, err)

		f.deed = at(map[int]deed{3: {think: 2 * moveTime}})
		got, _ = askAll(f.spec().New(), 20, 9)
		if !slices.Equal(verdicts(got.strikes), []string{"3 timeout"}) {
			t.Errorf("twice the move time gives %v", got.strikes)
		}
	})
}

func TestSuspendingTheArenaCostsNoBotAnything(t *testing.T) {
	bothProtocols(t, func(t *testing.T, f *fake) {
		f.suspended = time.Hour
		f.deed = always(moveTime / 2)
		got, err := askAll(f.spec().New(), 20, 1, 9)
		wantBlameless(t, got, err)
		if f.starts.Load() != 1 {
			t.Errorf("it was started %d times", f.starts.Load())
		}
	})
}

func TestWhatNoViewRepeatsIsNoFault(t *testing.T) {
	for kind, c := range map[string]struct {
		deed    deed
		strikes int
	}{"stall": {deed{think: time.Hour}, 0}, "crash": {deed{kind: "crash"}, 1}} {
		t.Run(kind, func(t *testing.T) {
			bothProtocols(t, func(t *testing.T, f *fake) {
				f.deed = func(_ view.View, asked int) deed {
					if asked == 20 && f.starts.Load() == 1 {
						return c.deed
					}
					return deed{think: quick}
				}
				if got, err := askAll(f.spec().New(), 100, 50); err != nil || len(got.faults) > 0 || len(got.strikes) != c.strikes {
					t.Errorf("%v; faults %v; strikes %v", err, got.faults, got.strikes)
				}
			})
		})
	}
}

func TestABotMayFailWhereItWarmsUp(t *testing.T) {
	for _, d := range []deed{{kind: "crash"}, {kind: "trail"}, {think: 2 * moveTime}} {
		bothProtocols(t, func(t *testing.T, f *fake) {
			for i := range 2 {
				s := f.spec()
				f.deed = at(map[int]deed{int(s.throwaways(0)[i].Seed): d})
				got, err := askAll(s.New(), 20, 5)
				wantBlameless(t, got, err)
			}
		})
	}
}

func TestASoundBotSeesEachViewOfAMatchOnce(t *testing.T) {
	bothProtocols(t, func(t *testing.T, f *fake) {
		var seen [50]int
		f.deed = func(v view.View, _ int) deed {
			if v.Seed < uint64(len(seen)) {
				seen[v.Seed]++
			}
			return deed{think: quick}
		}
		got, err := askAll(f.spec().New(), len(seen), 1, 7)
		wantBlameless(t, got, err)
		if slices.Min(seen[:]) != 1 || slices.Max(seen[:]) != 1 {
			t.Errorf("it saw them %v times", seen)
		}
	})
}

func TestOutputIsThatOfTheLatestView(t *testing.T) {
	bothProtocols(t, func(t *testing.T, f *fake) {
		f.deed = always(quick)
		p := f.spec().New()
		if _, err := askAll(p, 3, 1); err != nil || p.Output() != "thinking of 2\n" {
			t.Errorf("%q, %v", p.Output(), err)
		}
	})
}

func TestABuiltinIsNeverBlamed(t *testing.T) {
	bothProtocols(t, func(t *testing.T, f *fake) {
		f.deed = at(map[int]deed{1: {think: 2 * moveTime}, 7: {kind: "crash"}})
		s := f.spec()
		s.Program.Builtin = true
		got, err := askAll(s.New(), 10, 5)
		if _, blamed := errors.AsType[*Disqualified](err); err == nil || blamed || !strings.Contains(err.Error(), "--memory 1.0 GiB") {
			t.Errorf("the error is %v", err)
		}
		wantBlameless(t, got, nil)
	})
}

func TestAPythonExceptionNamesTheBotsOwnLine(t *testing.T) {
	const printed = `thinking
Traceback (most recent call last):
  File "bot.py", line 9, in <module>
    main()
  File "odds/table.py", line 4, in load
    return json.loads(text)
           ^^^^^^^^^^^^^^^^
  File "/usr/lib/python3.11/json/__init__.py", line 346, in loads
    return _default_decoder.decode(s)
ValueError: no good
`
	const want = "ValueError: no good (odds/table.py:4)"
	if got := pythonException(printed); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
