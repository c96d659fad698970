package hand

import (
	"math"
	"slices"
	"testing"
)

func TestEveryRollHasItsSortedHand(t *testing.T) {
	for dice := range everyRoll {
		h, ok := Of(&dice)
		slices.Sort(dice[:])
		if !ok || Faces[h] != dice {
			t.Fatalf("%v is hand %v, %v", dice, Faces[h], ok)
		}
	}
	for _, dice := range [][5]int{{}, {1, 2, 3, 4, 7}, {-1, 2, 3, 4, 5}} {
		if _, ok := Of(&dice); ok {
			t.Errorf("%v is taken for a hand", dice)
		}
	}
}

func TestHoldsKeepTheirDice(t *testing.T) {
	for h := range uint8(Count) {
		distinct := map[Keep]bool{}
		for hold := range uint8(32) {
			kept := Unmask(hold)
			want := []int{}
			for i, face := range Faces[h] {
				if kept[i] {
					want = append(want, face)
				}
			}
			again, _, ok := HoldOf(&Faces[h], want)
			if got := Kept[h][hold].Faces(); !slices.Equal(got, want) || Mask(&kept) != hold || !ok || Kept[h][again] != Kept[h][hold] {
				t.Fatalf("hold %05b of %v keeps %v, want %v", hold, Faces[h], got, want)
			}
			distinct[Kept[h][hold]] = true
		}
		if len(Holds(h)) != len(distinct) {
			t.Errorf("%v has %d holds, want %d", Faces[h], len(Holds(h)), len(distinct))
		}
	}
}

func TestOutcomesAgreeWithCountingRolls(t *testing.T) {
	for keep := range Keep(KeepCount) {
		var want [Count]float64
		for dice := range everyRoll {
			copy(dice[:], keep.Faces())
			h, _ := Of(&dice)
			want[h] += 1.0 / 7776
		}
		for _, o := range keep.Outcomes() {
			want[o.Hand] -= o.Chance
		}
		if h := slices.IndexFunc(want[:], func(miss float64) bool { return math.Abs(miss) > 1e-9 }); h >= 0 {
			t.Fatalf("the chance of %v after keeping %v is out by %g", Faces[h], keep.Faces(), want[h])
		}
	}
}
