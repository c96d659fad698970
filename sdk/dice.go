package sdk

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/game/hand"
)

// Dice are five faces, each 1 to 6. They are ascending in every [View]. The
// zero value is dice that have not been rolled.
type Dice [5]int

// A Hold says which dice to keep: Hold[i] keeps Dice[i], and the others are
// rolled. All 32 holds are legal; the zero value rolls all five.
type Hold [5]bool

// Stand keeps all five dice, which ends the turn.
func Stand() Hold { return Hold{true, true, true, true, true} }

// ParseDice reads five dice as people type them, such as "23455", "2-3-4-5-5"
// or "a k q 10 9", and sorts them.
func ParseDice(text string) (Dice, error) {
	h, err := hand.ParseDice(text)
	if err != nil {
		return Dice{}, err
	}
	return hand.Faces[h], nil
}

// Matching keeps the dice whose face shows twice or more.
func (d Dice) Matching() Hold { return *matching(d[0], d[1], d[2], d[3], d[4]) }

// matching takes and gives only what fits in registers. Most bots call it at every decision,
// and copying the arrays would cost more than the rest.
func matching(a, b, c, d, e int) *Hold {
	hold := both(a == b, 0b00011) | both(b == c, 0b00110) | both(c == d, 0b01100) | both(d == e, 0b11000)
	if a > b || b > c || c > d || d > e { // equal dice need not be neighbours
		hold |= both(a == c, 0b00101) | both(a == d, 0b01001) | both(a == e, 0b10001) |
			both(b == d, 0b01010) | both(b == e, 0b10010) | both(c == e, 0b10100)
	}
	return &allHolds[hold&hand.Stand]
}

var allHolds = func() (all [hand.Stand + 1]Hold) {
	for mask := range all {
		all[mask] = hand.Unmask(uint8(mask))
	}
	return all
}()

// both gives the bits of two dice if they are equal.
func both(equal bool, bits uint) uint {
	var n uint
	if equal { // this compiles to no branch, which the processor could not predict
		n = 1
	}
	return n * bits
}

// Keep keeps one die for each face listed: Keep(5, 5) keeps two fives. It
// panics if the dice do not have them.
func (d Dice) Keep(faces ...int) Hold {
	hold, missing, ok := hand.HoldOf((*[5]int)(&d), faces)
	if !ok {
		panic(fmt.Sprintf("cannot keep %v from %v: there is no %d left to keep", slices.Clone(faces), d, missing))
	}
	return hand.Unmask(hold)
}

// Kept lists the faces that a hold keeps. It is the inverse of [Dice.Keep].
func (d Dice) Kept(h Hold) []int {
	faces := make([]int, 0, len(d))
	for i, face := range d {
		if h[i] {
			faces = append(faces, face)
		}
	}
	return faces
}

// Count is the number of dice that show a face.
func (d Dice) Count(face int) int {
	n := 0
	for i := range d {
		if d[i] == face {
			n++
		}
	}
	return n
}

// AllDice yields the 252 ways that five dice can lie, in the order of [Dice.Index].
func AllDice() iter.Seq[Dice] {
	return func(yield func(Dice) bool) {
		for h := range hand.Count {
			if !yield(hand.Faces[h]) {
				return
			}
		}
	}
}

// Index numbers the dice from 0 to 251, whatever their order, for use in
// tables. It panics if they have not been rolled.
func (d Dice) Index() int {
	h, ok := hand.Of((*[5]int)(&d))
	if !ok {
		panic(fmt.Sprintf("the dice %v have no index: every face must be 1 to 6", [5]int(d)))
	}
	return int(h)
}

// Holds yields the distinct holds: one for each choice of faces to keep.
func (d Dice) Holds() iter.Seq[Hold] {
	return func(yield func(Hold) bool) {
		h := uint8(d.Index())
		sorted := d == hand.Faces[h]
		for _, hold := range hand.Holds(h) {
			if !sorted {
				hold, _, _ = hand.HoldOf((*[5]int)(&d), hand.Kept[h][hold].Faces())
			}
			if !yield(hand.Unmask(hold)) {
				return
			}
		}
	}
}

// Outcomes yields the dice that can follow a hold, ascending, each with its chance.
func (d Dice) Outcomes(h Hold) iter.Seq2[Dice, float64] {
	return func(yield func(Dice, float64) bool) {
		for _, o := range d.keep(h).Outcomes() {
			if !yield(hand.Faces[o.Hand], o.Chance) {
				return
			}
		}
	}
}

// Roll rolls the dice that a hold does not keep, and sorts the result.
func (d Dice) Roll(h Hold, r *rand.Rand) Dice {
	keep := d.keep(h)
	for keep >= hand.Count {
		keep = keep.With(r.IntN(6) + 1)
	}
	return hand.Faces[keep]
}

func (d Dice) keep(h Hold) hand.Keep {
	keep := hand.Nothing
	for i, face := range d {
		if !h[i] {
			continue
		}
		if face < 1 || face > 6 {
			panic(fmt.Sprintf("cannot hold a die that shows %d: a face is 1 to 6", face))
		}
		keep = keep.With(face)
	}
	return keep
}

// String gives the faces, as in "2 3 4 5 5", or "unrolled".
func (d Dice) String() string {
	if d == (Dice{}) {
		return "unrolled"
	}
	return strings.Trim(fmt.Sprint([5]int(d)), "[]")
}

// String says what happens to each die, as in "roll roll roll keep keep", or "stand".
func (h Hold) String() string {
	if h == Stand() {
		return "stand"
	}
	words := make([]string, len(h))
	for i, keep := range h {
		words[i] = "roll"
		if keep {
			words[i] = "keep"
		}
	}
	return strings.Join(words, " ")
}
