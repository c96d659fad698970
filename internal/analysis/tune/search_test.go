package tune

import (
	"context"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/option"
)

func spaceOf(t *testing.T, typed string) (space, error) {
	options, err := option.Parse(typed)
	if err != nil {
		t.Fatal(err)
	}
	return newSpace(options)
}

func TestRanges(t *testing.T) {
	for _, c := range []struct {
		typed, first, second, last string
		count                      int64
	}{
		{"a=1..4", "1", "2", "4", 4},
		{"a=-2 .. 2", "-2", "-1", "2", 5},
		{"a=0..1.0", "0", "0.001", "1", 1001},
		{"a=-.5..0", "-0.5", "-0.499", "0", 501},
		{"a=1e-4..1e-2", "0.0001", "0.00011", "0.01", 991},
		{"a=0..1e6", "0", "1000", "1000000", 1001},
		{"a=bold | shy|bold", "bold", "shy", "shy", 2},
		{"a=../x|../y", "../x", "../y", "../y", 2},
	} {
		s, err := spaceOf(t, c.typed)
		if err != nil {
			t.Fatal(err)
		}
		if a := s[0]; a.count != c.count || a.value(0) != c.first || a.value(1) != c.second || a.value(a.count-1) != c.last {
			t.Errorf("%s has %d values: %s, %s … %s", c.typed, a.count, a.value(0), a.value(1), a.value(a.count-1))
		}
	}
	for typed, cause := range map[string]string{
		"a=4..1": "empty", "a=1..": "a number on each side", "a=1...4": "two dots", "a=0..inf": "within", "a=NaN..1": "within",
		"a=x|": "empty choice", "a=1,b": "nothing to tune", "a=1..x": "a number on each side", "a=0..1..2": "two dots",
	} {
		if _, err := spaceOf(t, typed); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", typed, err)
		}
	}
}

func TestSearchFindsThePeak(t *testing.T) {
	// Like a bot's strength, these are flat between jumps.
	step := func(x, size float64) float64 { return math.Floor(x/size) * size }
	for _, c := range []struct {
		name, typed string
		strength    func(x []float64) float64
		whole       bool
	}{
		{"a grid", "a=0..9,b=0..9", func(x []float64) float64 { return min(math.Abs(x[0]-7)+math.Abs(x[1]-1), 1) * -50 }, true},
		{"one option", "a=0..1.0", func(x []float64) float64 { return -200 * math.Abs(step(x[0], 0.01)-0.31) }, false},
		{"a slanted ridge", "a=0..1.0,b=0..1.0,c=1..20", func(x []float64) float64 {
			return -step(300*math.Abs(x[0]-x[1]-0.2)+30*math.Abs(x[0]+x[1]-1.4)+math.Abs(x[2]-3), 0.9)
		}, false},
		{"a needle beside a wide flat", "a=0..1.0,b=0..1.0,c=0..1.0", func(x []float64) float64 {
			if far := math.Abs(x[0]-0.2) + math.Abs(x[1]-0.64) + math.Abs(x[2]-0.4); far < 0.06 {
				return -step(60*far, 2)
			}
			return -4 - step(40*(max(x[0]-0.2, 0)+max(0.7-x[1], 0)+math.Abs(x[2]-0.4)), 1)
		}, false},
		{"a peak beside faults", "a=0..1.0,b=0..1.0", func(x []float64) float64 {
			if x[0] > 0.3 {
				return failed
			}
			return -step(100*(0.3-x[0])+50*math.Abs(x[1]-0.8), 0.9)
		}, false},
	} {
		space, _ := spaceOf(t, c.typed)
		s := search{space: space, workers: 1, random: rand.New(rand.NewPCG(1, 2)), spent: func() float64 { return 0 }}
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		s.measure = func(_ context.Context, p point) float64 {
			if len(s.tried) == 700 { // about a minute's worth of a Go bot
				stop()
			}
			x := make([]float64, len(p))
			for i, o := range space.options(p) {
				x[i], _ = strconv.ParseFloat(o.Value, 64)
			}
			return c.strength(x)
		}
		if whole := s.run(ctx); whole != c.whole || s.strength < -1 {
			t.Errorf("%s: after %d points the best is %v at %v; whole is %v", c.name, len(s.measured), s.strength, space.options(s.best), whole)
		}
	}
}
