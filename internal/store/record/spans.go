package record

import (
	"cmp"
	"math"
	"slices"
)

// A Span is the sets from First up to, but not including, End.
type Span struct{ First, End int64 }

// Spans are some of a table's sets: ascending, and neither touching nor overlapping.
type Spans []Span

// Sets counts them.
func (s Spans) Sets() int64 { return s.Overlap(Span{0, math.MaxInt64}) }

// Overlap counts those that are in a span.
func (s Spans) Overlap(with Span) (sets int64) {
	for _, span := range s {
		sets += max(0, min(span.End, with.End)-max(span.First, with.First))
	}
	return sets
}

// With gives the sets and those of a span.
func (s Spans) With(span Span) Spans {
	all := append(slices.Clone(s), span)
	slices.SortFunc(all, func(a, b Span) int { return cmp.Compare(a.First, b.First) })
	joined := all[:1]
	for _, next := range all[1:] {
		last := &joined[len(joined)-1]
		if next.First <= last.End {
			last.End = max(last.End, next.End)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// Without gives the sets that are not in a span.
func (s Spans) Without(span Span) (rest Spans) {
	for _, old := range s {
		before := Span{old.First, min(old.End, span.First)}
		after := Span{max(old.First, span.End), old.End}
		for _, part := range [...]Span{before, after} {
			if part.First < part.End {
				rest = append(rest, part)
			}
		}
	}
	return rest
}
