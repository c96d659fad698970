package sdk

import (
	"fmt"

	"github.com/dicearena/dicearena/internal/game/hand"
)

// A Category is a kind of hand.
type Category int

// The categories, worst first under standard rules. House rules can reorder
// them, so compare hands with [Hand.Beats].
const (
	HighCard Category = iota
	OnePair
	TwoPair
	ThreeOfAKind
	Straight
	FullHouse
	FourOfAKind
	FiveOfAKind
)

// String gives the name that JSON and the line protocol use, such as "two-pair".
func (c Category) String() string {
	if c < HighCard || c > FiveOfAKind {
		return fmt.Sprintf("Category(%d)", int(c))
	}
	return hand.Category(c).String()
}

// A Hand is dice as some rules judge them. The zero value is unrolled dice,
// which every other hand beats.
type Hand struct {
	strength uint16
	dice     uint8
	category hand.Category
	points   uint8
}

// Category is the kind of hand.
func (h Hand) Category() Category { return Category(h.category) }

// Beats reports whether the hand would take a round from the other: in Pointy
// by points, and under fewer-rolls minding the rolls that each took.
func (h Hand) Beats(other Hand) bool { return h.strength > other.strength }

// Strength orders the hands of one set of rules as [Hand.Beats] does. It is 0
// for unrolled dice. The numbers themselves mean nothing more.
func (h Hand) Strength() int { return int(h.strength) }

// Points is what the hand earns in Pointy.
func (h Hand) Points() int { return int(h.points) }

// Dice gives the hand's dice, ascending.
func (h Hand) Dice() Dice {
	if h.strength == 0 {
		return Dice{}
	}
	return hand.Faces[h.dice]
}

// String gives the category and the dice, as in "two-pair (2 2 4 6 6)".
func (h Hand) String() string {
	if h.strength == 0 {
		return h.Dice().String()
	}
	return fmt.Sprintf("%v (%v)", h.Category(), h.Dice())
}
