package main

import (
	"crypto/aes"
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"
	"time"
)

// The lean loop is the least that a program can do and still play standard matches: an AES block
// for each turn, a look-up for each roll, and a call of a function for each decision. It uses none
// of the arena's code, so that nothing slow there can flatter the arena.

type leanRival struct {
	score, rollsUsed int
	dice             [5]int
}

type leanView struct {
	dice                                     [5]int
	rollsUsed, rollsLeft, round, seat, score int
	rivals                                   []leanRival
	seed                                     uint64
}

// leanBot is a variable so that it is called, as any user's function would be, and not inlined.
var leanBot = func(v leanView) (hold [5]bool) {
	var shown [8]int
	for _, face := range v.dice {
		shown[face&7]++
	}
	for i, face := range v.dice {
		hold[i] = shown[face&7] >= 2
	}
	return hold
}

// pairsSource is leanBot as a user's program.
const pairsSource = `package main

import "github.com/dicearena/dicearena/sdk"

func main() { sdk.Serve(pairs) }

func pairs(v sdk.View) (hold sdk.Hold) {
	var shown [8]int
	for _, face := range v.Dice {
		shown[face&7]++
	}
	for i, face := range v.Dice {
		hold[i] = shown[face&7] >= 2
	}
	return hold
}
`

// leanDice number the 252 hands. Any strict order of them costs as much as the real one, so the
// number is also the rank.
type leanDice struct {
	faces [256][5]int
	// rolls has, by hand and hold, the part of outcomes that a roll is drawn from.
	rolls    [256][32]struct{ first, count uint32 }
	outcomes []uint8
}

var leanTables = sync.OnceValue(func() *leanDice {
	d := new(leanDice)
	numbers := map[[5]int]uint8{}
	// finish appends the number of every hand that some kept faces can become.
	var finish func(kept []int)
	finish = func(kept []int) {
		if len(kept) < 5 {
			for face := 1; face <= 6; face++ {
				finish(append(kept, face))
			}
			return
		}
		faces := [5]int(slices.Sorted(slices.Values(kept)))
		if _, known := numbers[faces]; !known {
			d.faces[len(numbers)] = faces
			numbers[faces] = uint8(len(numbers))
		}
		d.outcomes = append(d.outcomes, numbers[faces])
	}
	parts := map[[5]int]struct{ first, count uint32 }{}
	for hand := range 252 { // the first hold of the first hand numbers them all
		for hold := range 32 {
			var key [5]int
			kept := key[:0]
			for die := range 5 {
				if hold&(1<<die) != 0 {
					kept = append(kept, d.faces[hand][die])
				}
			}
			part, known := parts[key]
			if !known {
				part.first = uint32(len(d.outcomes))
				finish(slices.Clone(kept))
				part.count = uint32(len(d.outcomes)) - part.first
				parts[key] = part
			}
			d.rolls[hand][hold] = part
		}
	}
	return d
})

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}

// play plays matches of five wins, and counts the decisions.
func (d *leanDice) play(matches uint64) (decisions int) {
	cipher, err := aes.NewCipher(make([]byte, aes.BlockSize))
	check(err)
	// Both are padded, so that two workers do not share a line of the cache.
	block := make([]byte, 256)
	rivals := make([]leanRival, 1, 8)
	for match := range matches {
		var score [2]int
		for round := 1; score[0] < 5 && score[1] < 5; round++ {
			var hands [2]uint8
			for seat := range hands {
				binary.LittleEndian.PutUint64(block, match)
				binary.LittleEndian.PutUint64(block[8:], uint64(2*round+seat))
				cipher.Encrypt(block, block)
				random := binary.LittleEndian.Uint64(block)
				rivals[0] = leanRival{score[1-seat], 3 * seat, d.faces[hands[0]]}
				hand := uint8(0)
				hold := 0
				for roll := 1; hold != 31; roll++ {
					var outcome uint64
					part := d.rolls[hand][hold&31]
					outcome, random = bits.Mul64(random, uint64(part.count))
					hand = d.outcomes[part.first+uint32(outcome)]
					if roll == 3 {
						break
					}
					keep := leanBot(leanView{d.faces[hand], roll, 3 - roll, round, seat, score[seat], rivals, random})
					hold = one(keep[0]) | one(keep[1])<<1 | one(keep[2])<<2 | one(keep[3])<<3 | one(keep[4])<<4
					decisions++
				}
				hands[seat] = hand
			}
			score[0] += one(hands[0] > hands[1])
			score[1] += one(hands[1] > hands[0])
		}
	}
	return decisions
}

// leanRate is the decisions a second of the lean loop on some workers.
func leanRate(workers int) float64 {
	const matchesEach = 1_000_000
	d := leanTables()
	decisions := make([]int, workers)
	var group sync.WaitGroup
	began := time.Now()
	for i := range workers {
		group.Go(func() { decisions[i] = d.play(matchesEach) })
	}
	group.Wait()
	return float64(decisions[0]*workers) / time.Since(began).Seconds() // all play the same matches
}
