package compare

import (
	"math"

	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/elo"
	"github.com/dicearena/dicearena/results"
)

const firstLook = 512 // sets

// A look is a number of sets after which the evidence is judged, by an interval of z standard errors.
type look struct {
	sets int64
	z    float64
}

// looksUpTo gives four looks to each doubling. Neighbours share most of their
// sets, so they are seldom wrong apart: the chance that any at all is wrong stays
// under 5%, however many there are.
func looksUpTo(maxSets int64) (looks []look) {
	var sets int64
	for k := 0.0; sets < maxSets; k++ {
		sets = min(int64(math.Round(firstLook*math.Exp2(k/4))), maxSets)
		looks = append(looks, look{sets, math.Sqrt(7.8 + k/10)})
	}
	return looks
}

// oneLook is that of a number of sets which is fixed beforehand.
func oneLook(sets int64) []look { return []look{{sets, elo.Z}} }

// decide has the evidence grow to each look in turn, until there is a verdict.
func decide(e *duel.Evidence, looks []look, margin float64, grow func(sets int64) error) (s duel.Strength, err error) {
	for _, l := range looks {
		if err := grow(l.sets); err != nil {
			return s, err
		}
		s = e.Strength(l.z)
		if verdict(s.Lead, margin) != results.Undecided {
			break
		}
	}
	return s, nil
}

func verdict(lead duel.Interval, margin float64) results.Verdict {
	switch {
	case lead.Low > 0:
		return results.Stronger
	case lead.High < 0:
		return results.Weaker
	case lead.Low >= -margin && lead.High <= margin:
		return results.Equal
	}
	return results.Undecided
}
