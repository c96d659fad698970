package tune

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/optimize"
)

const (
	largestGrid = 1000
	// fruitlessClimbs is how many climbs in a row may find nothing better.
	fruitlessClimbs = 48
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
	// spent gives the share of its time that has gone. At 1 the context ends.
	spent func() float64

	mu       sync.Mutex
	measured map[string]*measurement
	tried    []*measurement // the same, in order
	best     point
	strength float64 // of best
	equals   []point // those of that strength
}

type measurement struct {
	once     sync.Once
	at       point
	place    []float64 // of that point
	strength float64
}

// run reports whether it tried every point.
func (s *search) run(ctx context.Context) (whole bool) {
	s.measured = map[string]*measurement{}
	s.best = s.space.centre()
	s.strength = failed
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
	climbs := 0
	for fruitless := 0; fruitless < fruitlessClimbs && ctx.Err() == nil; {
		before := s.strength
		if len(free) > 1 {
			s.climbAll(ctx, climbs)
			s.scatter(ctx)
		}
		// A flat top may have a way up from only a part of it.
		s.best = s.equals[s.random.IntN(len(s.equals))]
		for _, axis := range free {
			s.sweep(ctx, axis, 8)
			s.refine(ctx, axis)
		}
		climbs += s.workers
		fruitless += s.workers
		if s.strength > before {
			fruitless = 0
		}
	}
	return false
}

// gridIsSmall reports whether every point can be tried, at the pace so far.
func (s *search) gridIsSmall() bool {
	size := s.space.size()
	needed := s.spent() / float64(len(s.measured)) * size
	hasFractions := slices.ContainsFunc(s.space, func(a axis) bool { return a.fractional() && a.count > 1 })
	return size <= largestGrid && needed < 1 && !hasFractions
}

func (s *search) try(ctx context.Context, p point) float64 {
	key := fmt.Sprint(p)
	s.mu.Lock()
	m := s.measured[key]
	if m == nil {
		m = &measurement{at: p, place: s.placeOf(p)}
		s.measured[key] = m
		s.tried = append(s.tried, m)
	}
	s.mu.Unlock()
	m.once.Do(func() {
		m.strength = s.measure(ctx, p)
		s.mu.Lock()
		defer s.mu.Unlock()
		if m.strength > s.strength {
			s.best = p
			s.strength = m.strength
			s.equals = nil
		}
		if m.strength == s.strength {
			s.equals = append(s.equals, p)
		}
	})
	return m.strength
}

func (s *search) tryAll(ctx context.Context, points []point) {
	var group errgroup.Group
	group.SetLimit(s.workers)
	for _, p := range points {
		group.Go(func() error {
			s.try(ctx, p)
			return nil
		})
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
		for _, m := range s.tried {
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
		a := line[i]
		steps := b.at[axis] - a.at[axis]
		width := float64(steps) / float64(s.space[axis].count-1)
		// The hope is a rise across the gap at twice the line's whole rise.
		hope := max(a.strength, b.strength) + 2*(s.strength-weakest)*width
		narrowest := 1.0 / 5000
		if a.strength == b.strength {
			narrowest = 1.0 / 32 // a flat seldom hides a peak
		}
		if steps > 1 && width > narrowest && hope >= s.strength {
			middles = append(middles, a.at.with(axis, a.at[axis]+steps/2))
			hopes[a.at[axis]+steps/2] = hope
		}
	}
	slices.SortStableFunc(middles, func(a, b point) int { return cmp.Compare(hopes[b[axis]], hopes[a[axis]]) })
	return middles
}

// climbAll has each worker make one climb, of which there have been so many. They take
// turns to look around the best point, far and near, and to start afresh.
func (s *search) climbAll(ctx context.Context, climbs int) {
	simplexes := make([][][]float64, s.workers)
	for i := range simplexes {
		start := s.placeOf(s.best)
		reach := [...]float64{0.2, 0.06, 0.3, 0.12}[(climbs+i)%4]
		if (climbs+i)%4 == 2 {
			start = s.randomPlace()
		}
		simplexes[i] = [][]float64{start}
		for range start {
			corner := slices.Clone(start)
			for j := range corner {
				corner[j] += reach * s.random.NormFloat64()
			}
			simplexes[i] = append(simplexes[i], corner)
		}
	}
	var group sync.WaitGroup
	for _, simplex := range simplexes {
		group.Go(func() { s.climb(ctx, simplex) })
	}
	group.Wait()
}

// climb is one run of Nelder-Mead. The points that it tries are its result, whatever ends it.
func (s *search) climb(ctx context.Context, simplex [][]float64) {
	cost := func(x []float64) float64 { return min(-s.try(ctx, s.pointAt(x)), math.MaxFloat64) }
	// Gonum's CMA-ES does not scale its samples by its step size, and needs many more of them.
	method := &optimize.NelderMead{InitialVertices: simplex}
	for _, corner := range simplex {
		method.InitialValues = append(method.InitialValues, cost(corner))
	}
	patience := &optimize.FunctionConverge{Absolute: 0.01, Iterations: 2 * len(simplex)}
	_, _ = optimize.Minimize(optimize.Problem{Func: cost}, simplex[0], &optimize.Settings{Converger: patience}, method)
}

// placeOf is the reverse of pointAt.
func (s *search) placeOf(p point) (x []float64) {
	for _, axis := range s.space.free() {
		x = append(x, (float64(p[axis])+0.5)/float64(s.space[axis].count))
	}
	return x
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
		reflected := math.Abs(math.Remainder(x[i], 2))
		index := int64(reflected * float64(count))
		p[axis] = min(max(index, 0), count-1)
	}
	return p
}
