package sdk

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/dicearena/dicearena/internal/game/hand"
)

// A Bot decides what to hold. It is asked only when it has a choice.
type Bot func(View) Hold

// A View is all that a player may know when it chooses a hold.
type View struct {
	_ struct{}

	Rules     Rules
	Dice      Dice // ascending
	RollsUsed int
	RollsLeft int // 1 or 2
	Round     int // from 1, draws included
	Seat      int // from 0, in order of play
	// Score is the rounds won, or in Pointy the points, before this round.
	Score int
	// Rivals are the other seats in order. The slice is valid during the call.
	Rivals []Rival
	// Seed differs from decision to decision and tells nothing about the dice.
	// A bot that draws its randomness from it can be played again exactly.
	Seed uint64
}

// A Rival is another seat at the table.
type Rival struct {
	_ struct{}

	Seat int
	// Score is the rounds won, or in Pointy the points, before this round.
	Score int
	// RollsUsed is 0, and Dice are unrolled, until it has played this round.
	RollsUsed int
	Dice      Dice
}

// Hand is what the dice are worth if the player stands now.
func (v View) Hand() Hand { return v.Rules.rank(&v.Dice, v.RollsUsed) }

// ToBeat gives the best rival hand of this round, or false if no rival has played.
func (v View) ToBeat() (Hand, bool) {
	// Kept to numbers until the end, since most bots call this at every decision.
	ranking := hand.Rules(v.Rules).Ranking()
	var best uint32 // a strength, and below it the hand
	for i := range v.Rivals {
		if rival := &v.Rivals[i]; rival.Dice[0] != 0 {
			if h, ok := hand.Of((*[5]int)(&rival.Dice)); ok {
				if strength := uint32(ranking.Strength[rollsOrAll(rival.RollsUsed)][h]); strength > best>>8 {
					best = strength<<8 | uint32(h)
				}
			}
		}
	}
	if best == 0 {
		return Hand{}, false
	}
	h := uint8(best)
	return Hand{uint16(best >> 8), h, ranking.Category[h], ranking.Points[h]}, true
}

// NewRand gives a random generator that depends on Seed alone.
func (v View) NewRand() *rand.Rand { return rand.New(rand.NewPCG(v.Seed, 0x6469636561726e61)) }

// String describes the position in one line.
func (v View) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%v with %s left (%v, round %d, seat %d, score %d)", v.Dice, rollCount(v.RollsLeft), v.Rules, v.Round, v.Seat, v.Score)
	for _, rival := range v.Rivals {
		fmt.Fprintf(&text, "; %v", rival)
	}
	return text.String()
}

// String describes the rival in one line.
func (r Rival) String() string {
	if r.Dice == (Dice{}) {
		return fmt.Sprintf("seat %d (score %d) has not played", r.Seat, r.Score)
	}
	return fmt.Sprintf("seat %d (score %d) has %v after %s", r.Seat, r.Score, r.Dice, rollCount(r.RollsUsed))
}

func rollCount(n int) string {
	if n == 1 {
		return "1 roll"
	}
	return fmt.Sprintf("%d rolls", n)
}
