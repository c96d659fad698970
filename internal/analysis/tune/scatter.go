package tune

import (
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	scatterTries = 100  // for each free axis
	scatterReach = 0.08 // the usual step, as a share of a range
	// A step starts from about so many strengths below the best, and must land among so many of the best.
	usualLevel, goodLevels = 3, 12
	// proposals is how many steps in a row may be turned down before a scatter ends.
	proposals = 60
)

// scatter tries random steps from the strongest points. A climb stops on any flat,
// and a bot's peak is often a narrow one at the edge of a wide flat that is almost
// as high. So each level of strength gets its turn, however few points it has.
func (s *search) scatter(ctx context.Context) {
	for tries := 0; tries < scatterTries*len(s.space.free()) && ctx.Err() == nil; tries += s.workers {
		levels := map[float64][]*measurement{}
		for _, m := range s.tried {
			levels[m.strength] = append(levels[m.strength], m)
		}
		strengths := slices.Sorted(maps.Keys(levels))
		below := func(n int) float64 { return strengths[max(0, len(strengths)-1-n)] }
		var points []point
		for refused := 0; len(points) < s.workers; {
			level := levels[below(int(usualLevel*s.random.ExpFloat64()))]
			x := slices.Clone(level[s.random.IntN(len(level))].place)
			for i := range x {
				x[i] += scatterReach * s.random.NormFloat64() * math.Exp(0.7*s.random.NormFloat64())
			}
			p := s.pointAt(x)
			if s.isOpen(p, below(goodLevels-1)) {
				points = append(points, p)
				refused = 0
				continue
			}
			refused++
			if refused == proposals {
				return
			}
		}
		s.tryAll(ctx, points)
	}
}

// isOpen judges a point by the two nearest that were tried: it is new, beside a good one, and not inside a flat.
func (s *search) isOpen(p point, good float64) bool {
	type neighbour struct{ distance, strength float64 }
	place := s.placeOf(p)
	first := neighbour{math.Inf(1), failed}
	second := first
	for _, m := range s.tried {
		n := neighbour{floats.Distance(place, m.place, 1), m.strength}
		if n.distance < first.distance {
			second = first
			first = n
		} else if n.distance < second.distance {
			second = n
		}
	}
	return first.distance > 0 && first.strength >= good && first.strength != second.strength
}
