package solver

import (
	"cmp"
	"slices"
	"sync"

	"github.com/dicearena/dicearena/internal/game/hand"
)

// Tolerance is the difference below which two holds are equally good.
const Tolerance = 1e-12

// partial is the number of keeps (see [hand.Keep]) of fewer than five dice.
const partial = hand.KeepCount - hand.Count

// A goal is what one turn is played for.
type goal struct {
	limit int // rolls allowed
	// payoff is the worth of ending on a hand after so many rolls.
	payoff func(rolls int, h uint8) float64
}

// worths gives, by rolls left less one, the mean payoff of keeping some dice and
// playing perfectly from there.
type worths [hand.MaxRolls - 1][hand.KeepCount]float64

// solve fills w by backward induction, and gives the turn's worth before its first roll.
func (g goal) solve(w *worths) float64 {
	links := keepLinks()
	var next [hand.KeepCount]float64
	clear(w[g.limit-1:])
	for h := range hand.Count {
		next[h] = g.payoff(g.limit, uint8(h))
	}
	links.average(&next)
	for left := 1; left < g.limit; left++ {
		now := &w[left-1]
		copy(now[hand.Count:], next[hand.Count:])
		for h := range hand.Count {
			now[h] = g.payoff(g.limit-left, uint8(h))
		}
		next = *now
		links.maximise(&next)
		links.average(&next)
	}
	return next[hand.Nothing]
}

// choose picks the best holds: of equals, the most dice, then the lowest faces.
func (w *worths) choose() Choices {
	var c Choices
	links := keepLinks()
	for left := range w {
		best := w[left]
		links.maximise(&best)
		for h := range hand.Count {
			for _, hold := range links.preferred[h] {
				if w[left][hand.Kept[h][hold]] >= best[h]-Tolerance {
					c[left][h] = hold
					break
				}
			}
		}
	}
	return c
}

// links joins each keep of fewer than five dice to the keeps of one die more,
// which have lower numbers. Walking them costs a tenth of summing over outcomes.
type links struct {
	larger    [partial][6]hand.Keep
	preferred [hand.Count][]uint8 // distinct holds, in the order that breaks ties
}

var keepLinks = sync.OnceValue(func() *links {
	var l links
	for i := range l.larger {
		for face := range 6 {
			l.larger[i][face] = hand.Keep(hand.Count + i).With(face + 1)
		}
	}
	for h := range l.preferred {
		// Keeps are numbered by falling size, then by rising faces.
		l.preferred[h] = slices.SortedFunc(slices.Values(hand.Holds(uint8(h))), func(a, b uint8) int {
			return cmp.Compare(hand.Kept[h][a], hand.Kept[h][b])
		})
	}
	return &l
})

// average gives each partial keep the mean of the hands that can follow it.
func (l *links) average(v *[hand.KeepCount]float64) {
	for i := range l.larger {
		k := &l.larger[i]
		v[hand.Count+i] = (v[k[0]] + v[k[1]] + v[k[2]] + (v[k[3]] + v[k[4]] + v[k[5]])) / 6
	}
}

// maximise gives each keep the most of any keep within it.
func (l *links) maximise(v *[hand.KeepCount]float64) {
	for i := partial - 1; i >= 0; i-- {
		within := v[hand.Count+i]
		for _, k := range &l.larger[i] {
			v[k] = max(v[k], within)
		}
	}
}

// spread rolls out the chance of each partial keep, adding it to the hands that follow.
func (l *links) spread(chance *[hand.KeepCount]float64) {
	for i := partial - 1; i >= 0; i-- {
		if share := chance[hand.Count+i] / 6; share != 0 {
			for _, k := range &l.larger[i] {
				chance[k] += share
			}
		}
	}
}

// A Course is how a turn goes under a policy. Its rows are by rolls used.
type Course struct {
	// Asked is the chance of having to choose a hold for a hand, and Holds is the choice.
	Asked [hand.MaxRolls][hand.Count]float64
	Holds [hand.MaxRolls][hand.Count]uint8
	// Ends is the chance of ending the turn on a hand, and Fails that of a forfeit.
	Ends  [hand.MaxRolls + 1][hand.Count]float64
	Fails float64
}

func follow(limit int, choices *Choices) *Course {
	c := new(Course)
	c.play(limit, choices)
	return c
}

// play works out a turn, in place of whatever the course held.
func (c *Course) play(limit int, choices *Choices) {
	*c = Course{}
	links := keepLinks()
	var kept [hand.KeepCount]float64
	kept[hand.Nothing] = 1
	for rolls := 1; rolls < limit; rolls++ {
		links.spread(&kept)
		copy(c.Asked[rolls][:], kept[:])
		copy(c.Holds[rolls][:], choices[limit-rolls-1][:])
		clear(kept[:])
		for h, hold := range &c.Holds[rolls] {
			if hold > hand.Stand {
				c.Fails += c.Asked[rolls][h]
			} else {
				kept[hand.Kept[h][hold]] += c.Asked[rolls][h]
			}
		}
		copy(c.Ends[rolls][:], kept[:])
		clear(kept[:hand.Count])
	}
	links.spread(&kept)
	copy(c.Ends[limit][:], kept[:])
}

// Endings yields each way in which the turn can end, with its chance.
func (c *Course) Endings(yield func(end Ending, chance float64) bool) {
	for rolls := 1; rolls <= hand.MaxRolls; rolls++ {
		for h, chance := range &c.Ends[rolls] {
			if chance > 0 && !yield(Ending{Hand: uint8(h), Rolls: uint8(rolls)}, chance) {
				return
			}
		}
	}
}

// An Ending is a final hand, and the rolls that it took.
type Ending struct{ Hand, Rolls uint8 }
