// Package hand numbers the 252 ways that five dice can lie, ranks them under
// each set of rules, and says what can follow a hold.
//
// Every table is derived from a readable definition. Tables that a hand
// indexes have 256 rows, so that a uint8 needs no bounds check.
package hand

import "sync"

const (
	// Count is the number of hands: five dice, order ignored.
	Count = 252
	// Unrolled is a row of Faces that holds no hand: its faces are all 0.
	Unrolled = 255
	// KeepCount is the number of keeps.
	KeepCount = 462
	// Stand is the hold of all five dice. A hold is a mask whose bit i keeps
	// the hand's i-th lowest die.
	Stand = 31
	// MaxRolls is the number of rolls in a full turn.
	MaxRolls = 3
	// MaxPlayers is the number of seats at the largest table.
	MaxPlayers = 8
)

// A Keep is the faces of none to five dice, order ignored. The keep of all five
// dice of a hand has the hand's number.
type Keep uint16

// Nothing is the keep of no dice.
const Nothing Keep = KeepCount - 1

var (
	// Faces gives each hand's dice, ascending. Hands are in lexicographic order.
	Faces [256][5]int
	// Kept gives what each hold of each hand keeps.
	Kept [256][32]Keep

	keepFaces [KeepCount][]int
	withFace  [KeepCount][8]Keep
	byRoll    [6 * 6 * 6 * 6 * 6]uint8
)

func init() {
	numberKeeps()
	for h := range Count {
		Faces[h] = [5]int(keepFaces[h])
		Kept[h][0] = Nothing
		for i, face := range Faces[h] {
			for hold := range 1 << i {
				Kept[h][hold|1<<i] = Kept[h][hold].With(face)
			}
		}
	}
	Nothing.AppendRolls(byRoll[:0])
}

func numberKeeps() {
	numbers := make(map[int]Keep, KeepCount) // by counts, three bits a face
	var extend func(faces []int, lowest, counts, size int)
	extend = func(faces []int, lowest, counts, size int) {
		if len(faces) == size {
			keepFaces[len(numbers)] = append([]int{}, faces...)
			numbers[counts] = Keep(len(numbers))
			return
		}
		for face := lowest; face <= 6; face++ {
			extend(append(faces, face), face, counts+1<<(3*face), size)
		}
	}
	for size := 5; size >= 0; size-- {
		extend(make([]int, 0, 5), 1, 0, size)
	}
	for counts, keep := range numbers {
		for face := 1; face <= 6; face++ {
			withFace[keep][face] = numbers[counts+1<<(3*face)]
		}
	}
}

// Of gives the hand of five dice in any order, or false if one is not 1 to 6.
func Of(dice *[5]int) (uint8, bool) {
	a := uint(dice[0] - 1)
	b := uint(dice[1] - 1)
	c := uint(dice[2] - 1)
	d := uint(dice[3] - 1)
	e := uint(dice[4] - 1)
	if a > 5 || b > 5 || c > 5 || d > 5 || e > 5 {
		return 0, false
	}
	return byRoll[a*1296+b*216+c*36+d*6+e], true
}

// Faces gives the kept faces, ascending. The caller must not change them.
func (k Keep) Faces() []int { return keepFaces[k] }

// With adds a die to a keep of fewer than five.
func (k Keep) With(face int) Keep { return withFace[k][face&7] }

// AppendRolls appends the hand that follows each of the 6ⁿ rolls of the n dice
// that are not kept. The first die rolled is the most significant digit.
func (k Keep) AppendRolls(hands []uint8) []uint8 {
	if k < Count {
		return append(hands, uint8(k))
	}
	for face := 1; face <= 6; face++ {
		hands = k.With(face).AppendRolls(hands)
	}
	return hands
}

// An Outcome is a hand that can follow a keep.
type Outcome struct {
	Hand   uint8
	Chance float64
}

// Outcomes lists what can follow a keep. The caller must not change the list.
func (k Keep) Outcomes() []Outcome { return outcomes()[k] }

var outcomes = sync.OnceValue(func() *[KeepCount][]Outcome {
	var all [KeepCount][]Outcome
	var rolls []uint8
	for k := range Keep(KeepCount) {
		rolls = k.AppendRolls(rolls[:0])
		var ways [Count]int
		for _, h := range rolls {
			ways[h]++
		}
		for h, n := range ways {
			if n > 0 {
				all[k] = append(all[k], Outcome{uint8(h), float64(n) / float64(len(rolls))})
			}
		}
	}
	return &all
})

// Holds lists one hold of a hand for each distinct keep, from none to Stand.
// The caller must not change the list.
func Holds(h uint8) []uint8 { return holds()[h] }

var holds = sync.OnceValue(func() *[256][]uint8 {
	var all [256][]uint8
	for h := range Count {
		var seen [KeepCount]bool
		for hold, keep := range Kept[h] {
			if !seen[keep] {
				seen[keep] = true
				all[h] = append(all[h], uint8(hold))
			}
		}
	}
	return &all
})

// HoldOf gives the hold that keeps one die for each of the faces. If the dice
// run out of a face, it gives that face and false.
func HoldOf(dice *[5]int, faces []int) (hold uint8, missing int, ok bool) {
next:
	for _, face := range faces {
		for i, die := range dice {
			if die == face && hold&(1<<i) == 0 {
				hold |= 1 << i
				continue next
			}
		}
		return 0, face, false
	}
	return hold, 0, true
}

// Mask packs a hold.
func Mask(hold *[5]bool) uint8 {
	return bit(hold[0]) | bit(hold[1])<<1 | bit(hold[2])<<2 | bit(hold[3])<<3 | bit(hold[4])<<4
}

// Unmask is the inverse of [Mask]. It copies from a table, because a hold that
// is written a die at a time stalls the processor when it is returned.
func Unmask(hold uint8) [5]bool { return unmasked[hold&Stand] }

var unmasked = func() (holds [Stand + 1][5]bool) {
	for hold := range holds {
		for i := range holds[hold] {
			holds[hold][i] = hold>>i&1 != 0
		}
	}
	return holds
}()

func bit(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}
