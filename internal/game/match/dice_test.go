package match

import (
	"math"
	"slices"
	"testing"

	"github.com/dicearena/dicearena/internal/game/hand"
)

func mustRules(t *testing.T, text string) hand.Rules {
	t.Helper()
	r, err := hand.ParseRules(text)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// Stored replays rest on these values. A change that alters them is wrong.
func TestKeyedDiceNeverChange(t *testing.T) {
	two := NewDice("7", hand.Rules{}, []string{"reference", "optimal"})
	for _, c := range []struct {
		set   int64
		round uint16
		seat  uint8
		want  Draw
	}{
		{0, 1, 0, Draw{0xec25285acff76b24, 0x9a34820c78b34d4a}},
		{1 << 40, 300, 1, Draw{0x2c327a3db0602343, 0x8d31aa749a614481}},
	} {
		if got := two.Draw(c.set, c.round, c.seat); got != c.want {
			t.Errorf("set %d, round %d, seat %d: got %#x, want %#x", c.set, c.round, c.seat, got, c.want)
		}
	}
	eight := NewDice("7", mustRules(t, "players=8"), []string{"a", "b", "c", "d", "e", "f", "g", "h"})
	got := eight.Order(5)
	want := [8]uint8{5, 0, 7, 1, 6, 3, 4, 2}
	if got != want {
		t.Errorf("the order is %v, want %v", got, want)
	}
}

func TestDrawsAgreeWithDraw(t *testing.T) {
	dice := NewDice("7", hand.Rules{}, nil)
	blocks := make([]byte, 40*DrawSize)
	for _, first := range []int64{0, 250, 1<<32 - 20, 1e12} {
		dice.Draws(blocks, first, 9, 1)
		for i := range 40 {
			got := ReadDraw(blocks[i*DrawSize:])
			want := dice.Draw(first+int64(i), 9, 1)
			if got != want {
				t.Fatalf("set %d: got %x, want %x", first+int64(i), got, want)
			}
		}
	}
}

func TestEveryPartOfTheKeyMatters(t *testing.T) {
	dice := NewDice("7", hand.Rules{}, []string{"ab", "c"})
	if NewDice("7", hand.Rules{}, []string{"c", "ab"}).Draw(0, 1, 0) != dice.Draw(0, 1, 0) {
		t.Error("the order of the names matters")
	}
	seen := map[Draw]bool{}
	for i, draw := range []Draw{
		dice.Draw(0, 1, 0), dice.Draw(1, 1, 0), dice.Draw(0, 2, 0), dice.Draw(0, 1, 1), dice.Draw(0, 257, 0),
		NewDice("8", hand.Rules{}, []string{"ab", "c"}).Draw(0, 1, 0),
		NewDice("7", mustRules(t, "wins=6"), []string{"ab", "c"}).Draw(0, 1, 0),
		NewDice("7", hand.Rules{}, []string{"a", "bc"}).Draw(0, 1, 0),
	} {
		if seen[draw] {
			t.Errorf("draw %d repeats an earlier one", i)
		}
		seen[draw] = true
	}
}

// fits fails if a chi-squared statistic is over four standard errors from its mean.
func fits(t *testing.T, what string, counts []int, chance func(cell int) float64) {
	t.Helper()
	total := 0
	statistic := 0.0
	freedom := -1.0
	for _, n := range counts {
		total += n
	}
	for cell, n := range counts {
		if expected := chance(cell) * float64(total); expected > 0 {
			statistic += math.Pow(float64(n)-expected, 2) / expected
			freedom++
		} else if n > 0 {
			t.Errorf("%s: the impossible outcome %d came up", what, cell)
		}
	}
	if math.Abs(statistic-freedom) > 4*math.Sqrt(2*freedom) {
		t.Errorf("%s: chi-squared is %.1f on %.0f degrees of freedom", what, statistic, freedom)
	}
}

func chances(keep hand.Keep) func(int) float64 {
	var chance [hand.Count]float64
	for _, o := range keep.Outcomes() {
		chance[o.Hand] = o.Chance
	}
	return func(h int) float64 { return chance[h] }
}

func TestRollsAreUniform(t *testing.T) {
	dice := NewDice("uniform", hand.Rules{}, nil)
	keeps := []hand.Keep{hand.Nothing, hand.Nothing.With(6), hand.Nothing.With(2).With(2).With(5)}
	from, _ := hand.Of(&[5]int{2, 2, 4, 5, 6})
	holds := []uint8{0, 0b10000, 0b01011}
	var counts [hand.MaxRolls][3][hand.Count]int
	for set := range int64(300_000) {
		digits := dice.Draw(set, 1, 0).Dice
		for r := range hand.MaxRolls {
			for k, hold := range holds {
				counts[r][k][roll(from, hold, digits)]++
			}
			digits *= fiveDigits
		}
	}
	for r := range counts {
		for k, keep := range keeps {
			fits(t, "roll "+string(rune('1'+r)), counts[r][k][:], chances(keep))
		}
	}
}

// Nothing that a bot sees before a roll, dice or seed, says anything about it.
func TestRollsAreIndependentOfWhatCameBefore(t *testing.T) {
	dice := NewDice("independent", hand.Rules{}, nil)
	g := NewReferee(hand.Rules{})
	sixes := func(h uint8) int {
		first := slices.Index(hand.Faces[h][:], 6)
		return min(2, (5-first)%6)
	}
	var ofSixes [3]float64
	for _, o := range hand.Nothing.Outcomes() {
		ofSixes[sixes(o.Hand)] += o.Chance
	}
	counts := make([]int, 3*3*3*4)
	for set := range int64(200_000) {
		s := g.Start()
		g.Begin(&s, dice.Draw(set, 1, 0))
		cell := int(s.Seed >> 52)
		for r := range hand.MaxRolls {
			if r == 1 {
				cell += 2 * 3 * int(s.Seed&1)
			}
			cell = 3*cell + sixes(s.Seats[0].Hand)
			if r < 2 {
				g.Hold(&s, 0)
			}
		}
		counts[cell]++
	}
	fits(t, "three rolls and two seeds", counts, func(cell int) float64 {
		return ofSixes[cell%3] * ofSixes[cell/3%3] * ofSixes[cell/9%3] / 4
	})
}

func TestOrdersAreUniform(t *testing.T) {
	dice := NewDice("orders", mustRules(t, "players=5"), nil)
	seen := map[[8]uint8]int{}
	for set := range int64(60_000) {
		seen[dice.Order(set)]++
	}
	var counts []int
	for order, n := range seen {
		counts = append(counts, n)
		if !slices.Equal(slices.Sorted(slices.Values(order[:5])), []uint8{0, 1, 2, 3, 4}) {
			t.Fatalf("%v does not seat five bots", order)
		}
	}
	fits(t, "orders", counts, func(int) float64 { return 1.0 / 120 })
	if len(counts) != 120 {
		t.Errorf("%d of the 120 orders came up", len(counts))
	}
}
