package hand

import (
	"slices"
	"sync/atomic"
)

// A Category is a kind of hand.
type Category uint8

// The categories, worst first under standard rules.
const (
	HighCard Category = iota
	OnePair
	TwoPair
	ThreeOfAKind
	Straight
	FullHouse
	FourOfAKind
	FiveOfAKind
	CategoryCount
)

var categoryNames = [CategoryCount]string{
	"high-card", "one-pair", "two-pair", "three-of-a-kind", "straight", "full-house", "four-of-a-kind", "five-of-a-kind",
}

func (c Category) String() string {
	if c >= CategoryCount {
		return "unknown"
	}
	return categoryNames[c]
}

// MaxPoints is the most that a hand earns.
const MaxPoints = 10

// A Ranking is the worth of every hand under one set of rules.
type Ranking struct {
	// Strength orders the hands that can take a round, by rolls used and hand.
	// It is 0 with no roll used, and otherwise positive.
	Strength [MaxRolls + 1][256]uint16
	Category [256]Category
	Points   [256]uint8
}

// Weakest gives a hand that beats no other.
func (r *Ranking) Weakest() uint8 {
	strengths := r.Strength[MaxRolls][:Count]
	return uint8(slices.Index(strengths, slices.Min(strengths)))
}

var rankings [256]atomic.Pointer[Ranking]

// Ranking gives the rules' ranking. The caller must not change it.
func (r Rules) Ranking() *Ranking {
	if ranking := rankings[r.options].Load(); ranking != nil {
		return ranking
	}
	return r.deriveRanking()
}

func (r Rules) deriveRanking() *Ranking {
	var ranking Ranking
	var worths [Count]int
	for h := range worths {
		best := r.best(Faces[h])
		ranking.Category[h] = best.category
		ranking.Points[h] = [...]uint8{0, 1, 2, 3, 4, 5, 6, MaxPoints}[r.place(best.category)]
		worths[h] = best.worth
		if r.HasPoints() {
			worths[h] = int(ranking.Points[h])
		}
	}
	order := slices.Compact(slices.Sorted(slices.Values(worths[:])))
	for h, worth := range worths {
		below, _ := slices.BinarySearch(order, worth)
		for rolls := 1; rolls <= MaxRolls; rolls++ {
			ranking.Strength[rolls][h] = uint16(below + 1)
			if r.Has(FewerRolls) {
				ranking.Strength[rolls][h] = uint16((below+1)*MaxRolls - rolls + 1)
			}
		}
	}
	rankings[r.options].Store(&ranking)
	return &ranking
}

// A reading is one way to name five dice. The higher worth is the better.
type reading struct {
	category Category
	worth    int
}

// place is a category's position from the worst.
func (r Rules) place(c Category) int {
	if r.Has(StraightHigh) && (c == Straight || c == FullHouse) {
		return int(Straight + FullHouse - c)
	}
	return int(c)
}

// A worth has the category's place, and then up to this many numbers of three bits.
const tieBreaks = 6

// read gives a category its worth, with the numbers that break its ties in order.
func (r Rules) read(c Category, numbers ...int) reading {
	worth := r.place(c) << (3 * tieBreaks)
	for i, n := range numbers {
		worth |= n << (3 * (tieBreaks - 1 - i))
	}
	return reading{c, worth}
}

func (a reading) tieBreak(i int) int { return a.worth >> (3 * (tieBreaks - 1 - i)) & 7 }

func better(a, b reading) reading {
	if b.worth > a.worth {
		return b
	}
	return a
}

// best reads ascending dice in the way that makes the most of them.
func (r Rules) best(dice [5]int) reading {
	natural := Nothing
	for _, face := range dice {
		if face != 6 || !r.Has(AcesWild) {
			natural = natural.With(face)
		}
	}
	if natural < Count {
		return better(r.groups(dice), r.straight(dice))
	}
	var best reading
	for _, o := range natural.Outcomes() {
		best = better(best, better(r.groups(Faces[o.Hand]), r.straight(Faces[o.Hand])))
	}
	return best
}

// groups reads the dice by their equal faces: the larger group decides first,
// then the higher face.
func (r Rules) groups(dice [5]int) reading {
	var count [7]int
	for _, face := range dice {
		count[face]++
	}
	faces := make([]int, 0, 5)
	for size := 5; size >= 1; size-- {
		for face := 6; face >= 1; face-- {
			if count[face] == size {
				faces = append(faces, face)
			}
		}
	}
	switch largest := count[faces[0]]; {
	case largest == 5:
		return r.read(FiveOfAKind, faces...)
	case largest == 4:
		return r.read(FourOfAKind, faces...)
	case largest == 3 && len(faces) == 2:
		return r.read(FullHouse, faces...)
	case largest == 3:
		return r.read(ThreeOfAKind, faces...)
	case largest == 2 && len(faces) == 3:
		return r.read(TwoPair, faces...)
	case largest == 2:
		return r.read(OnePair, faces...)
	case r.Has(DeadBusts):
		return r.read(HighCard)
	}
	return r.read(HighCard, faces...)
}

// straight reads ascending dice as a straight, or gives the zero reading.
func (r Rules) straight(dice [5]int) reading {
	distinct := dice[0] != dice[1] && dice[1] != dice[2] && dice[2] != dice[3] && dice[3] != dice[4]
	switch {
	case distinct && dice[4]-dice[0] == 4:
		return r.read(Straight, NaturalRun, dice[4])
	case distinct && r.Has(Wraparound):
		return r.read(Straight, WrappedRun, dice[4], dice[3], dice[2], dice[1], dice[0])
	case r.Has(ShortStraights):
		for top := 6; top >= 4; top-- {
			if run, _, ok := HoldOf(&dice, []int{top - 3, top - 2, top - 1, top}); ok {
				rest := Unmask(^run)
				return r.read(Straight, ShortRun, top, dice[slices.Index(rest[:], true)])
			}
		}
	}
	return reading{}
}
