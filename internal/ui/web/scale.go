package web

import (
	"math"
	"strconv"
)

// A scale is an axis with ticks at round numbers.
type scale struct {
	low, high float64
	Ticks     []tick
}

type tick struct {
	At    float64 // percent of the axis
	Label string
}

// newScale covers low to high, with a little room, in about five steps.
func newScale(low, high float64) scale {
	room := (high - low) / 25
	if room < 0.001 {
		room = 1
	}
	low -= room
	high += room
	step := math.Pow(10, math.Floor(math.Log10((high-low)/5)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if (high-low)/(step*factor) <= 7.5 {
			step *= factor
			break
		}
	}
	first := math.Ceil(low / step)
	last := math.Floor(high / step)
	s := scale{low: low, high: high}
	decimals := max(0, int(-math.Floor(math.Log10(step))))
	for n := int(first); n <= int(last); n++ {
		i := float64(n) // never −0
		s.Ticks = append(s.Ticks, tick{s.at(i * step), strconv.FormatFloat(i*step, 'f', decimals, 64)})
	}
	return s
}

func (s scale) at(value float64) float64 { return 100 * (value - s.low) / (s.high - s.low) }

// An interval is an estimate between its bounds.
type interval struct{ Low, Mid, High float64 }

// scaleOf covers at least one interval.
func scaleOf(intervals []interval) scale {
	low := math.Inf(1)
	high := math.Inf(-1)
	for _, v := range intervals {
		low = min(low, v.Low)
		high = max(high, v.High)
	}
	return newScale(low, high)
}

func (s scale) place(v interval) interval { return interval{s.at(v.Low), s.at(v.Mid), s.at(v.High)} }
