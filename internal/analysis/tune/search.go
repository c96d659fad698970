package tune

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/optimize"
)

const (
	largestGrid = 1000
	// evolutionShare is the part of the time that CMA-ES may use. The rest is left for polishing.
	evolutionShare = 0.75
	// fruitlessRuns is how many runs of CMA-ES in a row may find nothing better.
	fruitlessRuns = 4
	// blindTries is how many random points may fail before a search gives up.
	blindTries = 8
)

// failed is the strength of a point that has none.
var failed = math.Inf(-1)

// A search looks for the strongest point of a space. Strength is flat wherever
// no decision changes and jumps where one does, so no step relies on a slope.
type search struct {
	space   space
	workers int
	// measure gives a point's strength, or failed. It is called once for each point.
	measure func(context.Context, point) float64
	random  *rand.Rand
	// allowed is the time from began in which the context ends.
	began   time.Time
	allowed time.Duration

	mu       sync.Mutex
	measured map[string]*measurement
	best     point
	strength float64 // of best
}

type measurement struct {
	once     sync.Once
	at       point
	strength float64
}

// run reports whether it tried every point.
func (s *search) run(ctx context.Context) (whole bool) {
	s.measured, s.best, s.strength = map[string]*measurement{}, s.space.centre(), failed
	s.try(ctx, s.best)
	free := s.space.free()
	for _, axis := range free {
		s.sweep(ctx, axis, 4)
	}
	for i := 0; s.strength == failed && i < blindTries; i++ {
		s.try(ctx, s.pointAt(s.randomPlace()))
	}
	if s.strength == failed && s.space.size() > 4*blindTries {
		return false
	}
	if s.gridIsSmall() {
		var points []point
		for _, n := range s.random.Perm(int(s.space.size())) {
			points = append(points, s.space.nth(int64(n)))
		}
		s.tryAll(ctx, points)
		return ctx.Err() == nil
	}
	for run, fruitless := 0, 0; len(free) > 1 && fruitless < fruitlessRuns && !s.evolved(ctx); run++ {
		before := s.strength
		s.evolve(ctx, run)
		if fruitless++; s.strength > before {
			fruitless = 0
		}
	}
	for before := failed; s.strength > before; {
		before = s.strength
		for _, axis := range free {
			s.sweep(ctx, axis, 8)
			s.refine(ctx, axis)
		}
	}
	return false
}

// gridIsSmall reports whether every point can be tried, at the pace so far.
func (s *search) gridIsSmall() bool {
	size := s.space.size()
	needed := float64(time.Since(s.began)) / float64(len(s.measured)) * size
	return size <= largestGrid && needed < float64(s.allowed) && !slices.ContainsFunc(s.space, func(a axis) bool { return a.fractional() && a.count > 1 })
}

func (s *search) try(ctx context.Context, p point) float64 {
	s.mu.Lock()
	m := s.measured[fmt.Sprint(p)]
	if m == nil {
		m = &measurement{at: p}
		s.measured[fmt.Sprint(p)] = m
	}
	s.mu.Unlock()
	m.once.Do(func() { m.strength = s.measure(ctx, p) })
	s.mu.Lock()
	defer s.mu.Unlock()
	// Equals are ordered too, so that the best does not depend on which worker was first.
	if m.strength > s.strength || m.strength == s.strength && m.strength > failed && s.space.compare(p, s.best) < 0 {
		s.best, s.strength = p, m.strength
	}
	return m.strength
}

func (s *search) tryAll(ctx context.Context, points []point) {
	var group errgroup.Group
	group.SetLimit(s.workers)
	for _, p := range points {
		group.Go(func() error { s.try(ctx, p); return nil })
	}
	_ = group.Wait() // no try has an error
}

// sweep tries evenly spaced values of one option, or all its choices, with the others at their best.
func (s *search) sweep(ctx context.Context, axis int, gaps int64) {
	last := s.space[axis].count - 1
	if s.space[axis].choices != nil {
		gaps = last
	}
	var points []point
	for i := range gaps + 1 {
		points = append(points, s.best.with(axis, last*i/gaps))
	}
	s.tryAll(ctx, points)
}

// refine halves the gaps between the tried values of one option, the most
// promising first, until none seems able to hide a better one.
func (s *search) refine(ctx context.Context, axis int) {
	through := s.best
	for ctx.Err() == nil {
		var line []*measurement
		for m := range maps.Values(s.measured) {
			if slices.Equal(m.at.with(axis, through[axis]), through) {
				line = append(line, m)
			}
		}
		middles := s.promising(line, axis)
		if len(middles) == 0 {
			return
		}
		s.tryAll(ctx, middles[:min(len(middles), s.workers)])
	}
}

// promising gives the middles of a line's gaps that are worth trying, in order.
func (s *search) promising(line []*measurement, axis int) (middles []point) {
	slices.SortFunc(line, func(a, b *measurement) int { return cmp.Compare(a.at[axis], b.at[axis]) })
	weakest := s.strength
	for _, m := range line {
		if m.strength > failed {
			weakest = min(weakest, m.strength)
		}
	}
	hopes := map[int64]float64{}
	for i, b := range line[1:] {
		a, steps := line[i], b.at[axis]-line[i].at[axis]
		width := float64(steps) / float64(s.space[axis].count-1)
		// The hope is a rise across the gap at twice the line's whole rise.
		hope := max(a.strength, b.strength) + 2*(s.strength-weakest)*width
		if flat := a.strength == b.strength; steps > 1 && width > 1.0/5000 && hope >= s.strength && (!flat || width > 1.0/32) {
			middles = append(middles, a.at.with(axis, a.at[axis]+steps/2))
			hopes[a.at[axis]+steps/2] = hope
		}
	}
	slices.SortStableFunc(middles, func(a, b point) int { return cmp.Compare(hopes[b[axis]], hopes[a[axis]]) })
	return middles
}

func (s *search) evolved(ctx context.Context) bool {
	return ctx.Err() != nil || float64(time.Since(s.began)) > evolutionShare*float64(s.allowed)
}

// evolve makes one run of CMA-ES. Runs take turns to look around the best point
// and, with ever larger populations, to start afresh.
func (s *search) evolve(ctx context.Context, run int) {
	start := s.randomPlace()
	method := &optimize.CmaEsChol{InitStepSize: 0.3, Population: 6 + 2*len(start) + 2*run, Src: rand.NewPCG(s.random.Uint64(), 0)}
	if run%2 == 0 {
		for i, axis := range s.space.free() {
			start[i] = (float64(s.best[axis]) + 0.5) / float64(s.space[axis].count)
		}
		method.InitStepSize, method.Population = 0.15, 6+2*len(start)
	}
	// The points that it tried are the result, whatever ended the run.
	_, _ = optimize.Minimize(optimize.Problem{
		Func: func(x []float64) float64 { return min(-s.try(ctx, s.pointAt(x)), math.MaxFloat64) },
		Status: func() (optimize.Status, error) {
			if s.evolved(ctx) {
				return optimize.RuntimeLimit, nil
			}
			return optimize.NotTerminated, nil
		},
	}, start, &optimize.Settings{Concurrent: s.workers, Converger: &optimize.FunctionConverge{Absolute: 1e-3, Iterations: 8}}, method)
}

// randomPlace gives a number from 0 to 1 for each free axis.
func (s *search) randomPlace() (x []float64) {
	for range s.space.free() {
		x = append(x, s.random.Float64())
	}
	return x
}

// pointAt gives the point of a place. What lies outside 0 to 1 is reflected inside.
func (s *search) pointAt(x []float64) point {
	p := make(point, len(s.space))
	for i, axis := range s.space.free() {
		count := s.space[axis].count
		p[axis] = min(max(int64(math.Abs(math.Remainder(x[i], 2))*float64(count)), 0), count-1)
	}
	return p
}
