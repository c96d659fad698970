package compare

import (
	"math"

	"github.com/dicearena/dicearena/internal/game/hand"
)

// The verdicts on the first bot.
const (
	Stronger  = "stronger"
	Weaker    = "weaker"
	Equal     = "equal"
	Undecided = "undecided"
)

const (
	// firstLook is the number of sets at the first look. Each later one doubles it.
	firstLook = 512
	// window is the most sets that are held in memory at once.
	window = 1 << 17
)

// A Finding is the end of a comparison.
type Finding struct {
	Verdict string
	Sets    int64
	// Lead is the first bot's chance to win less one half, and Difference is
	// that in Elo. In solitaire both are in points.
	Lead, Difference Interval
}

// Decide asks for sets until it has a verdict or has had maxSets. Play fills a
// slice with the sets from first on, all of which come before the given look.
func Decide(rules hand.Rules, margin float64, maxSets int64, play func(first int64, sets []Set, look int64) error) (Finding, error) {
	evidence := NewEvidence(rules)
	for look := 0; ; look++ {
		for goal := min(firstLook<<look, maxSets); evidence.Sets < goal; {
			sets := make([]Set, min(window, goal-evidence.Sets))
			if err := play(evidence.Sets, sets, goal); err != nil {
				return Finding{}, err
			}
			for _, set := range sets {
				evidence.Add(set)
			}
		}
		f := Finding{Verdict: Undecided, Sets: evidence.Sets, Lead: evidence.interval(look)}
		if f.Difference = f.Lead; rules.Players() > 1 {
			// No number of matches shows a certain win, so the estimate stops half a match short.
			most := 0.5 - 0.5/float64(2*f.Sets+1)
			f.Lead.Mid = min(max(f.Lead.Mid, -most), most)
			f.Lead.Low, f.Lead.High = min(f.Lead.Low, f.Lead.Mid), max(f.Lead.High, f.Lead.Mid)
			f.Difference = Interval{elo(f.Lead.Low), elo(f.Lead.Mid), elo(f.Lead.High)}
		}
		switch d := f.Difference; {
		case d.Low > 0:
			f.Verdict = Stronger
		case d.High < 0:
			f.Verdict = Weaker
		case d.Low >= -margin && d.High <= margin:
			f.Verdict = Equal
		case f.Sets < maxSets:
			continue
		}
		return f, nil
	}
}

// EloBound stands for an interval that has no end on one side.
const EloBound = 9999

func elo(lead float64) float64 {
	return min(max(400*math.Log10((0.5+lead)/(0.5-lead)), -EloBound), EloBound)
}
