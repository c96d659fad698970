package hand

import (
	"cmp"
	"slices"
	"strings"
	"testing"
)

func mustRules(t *testing.T, text string) Rules {
	t.Helper()
	r, err := ParseRules(text)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func mustDice(t *testing.T, text string) uint8 {
	t.Helper()
	h, err := ParseDice(text)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// everyRoll yields the 7,776 rolls of five dice.
func everyRoll(yield func([5]int) bool) {
	for n := range 7776 {
		if !yield([5]int{n%6 + 1, n/6%6 + 1, n/36%6 + 1, n/216%6 + 1, n/1296 + 1}) {
			return
		}
	}
}

func TestCategoriesOfAllRolls(t *testing.T) {
	usual := [CategoryCount]int{480, 3600, 1800, 1200, 240, 300, 150, 6}
	for rules, want := range map[string][CategoryCount]int{
		"standard": usual, "pointy": usual, "straight-high": usual, "roll-limit": usual, "fewer-rolls": usual, "dead-busts": usual,
		"aces-wild":       {0, 1200, 900, 2400, 1320, 500, 1300, 156},
		"wraparound":      {0, 3600, 1800, 1200, 720, 300, 150, 6},
		"short-straights": {240, 2880, 1800, 1200, 1200, 300, 150, 6},
	} {
		var got [CategoryCount]int
		ranking := mustRules(t, rules).Ranking()
		for dice := range everyRoll {
			h, _ := Of(&dice)
			got[ranking.Category[h]]++
		}
		if got != want {
			t.Errorf("%s: ways from high-card up are %v, want %v", rules, got, want)
		}
	}
}

func TestOrderOfHands(t *testing.T) {
	for _, c := range []struct{ rules, order string }{
		{"standard", "11111 > 66665 > 11112 > 66655 > 11122 > 23456 > 12345 > 66654 > 11123 > 66554 > 11223 > 66543 > 11234 > 65431"},
		{"standard", "55552 > 44446 > 44411 > 33366 > 55221 > 55116 > 44336 > 66531 > 66432"},
		{"standard", "13456 > 12456 > 12356 > 12346"},
		{"dead-busts", "11234 > 13456 = 12456 = 12356 = 12346"},
		{"straight-high", "11112 > 23456 > 12345 > 66655 > 11122 > 66654"},
		{"wraparound", "11122 > 23456 > 12345 > 13456 > 12456 > 12356 > 12346 > 66654"},
		{"short-straights", "12345 > 34566 > 34556 > 34456 > 33456 > 13456 > 23455 > 22345 > 12346 > 12344 > 11234 > 66654 > 12456"},
		{"short-straights,wraparound", "12345 > 13456 > 12346 > 34566 > 11234 > 66654"},
		{"aces-wild", "66666 > 56666 = 55555 > 11116 > 44665 = 44445 > 55446 > 23456 = 23466 > 12346 = 12345 > 12556"},
		{"aces-wild", "44446 > 33333"},
		{"aces-wild,straight-high", "12666 > 23466 > 55446"},
		{"pointy", "11111 = 66666 > 11112 = 66665 > 11122 > 12345 = 23456 > 66654 > 11223 = 66554 > 11234 > 13456 = 12346"},
	} {
		strength := mustRules(t, c.rules).Ranking().Strength[MaxRolls]
		words := strings.Fields(c.order)
		for i := 1; i < len(words); i += 2 {
			got := "<=>"[1+cmp.Compare(strength[mustDice(t, words[i-1])], strength[mustDice(t, words[i+1])])]
			if string(got) != words[i] {
				t.Errorf("%s: %s %c %s, want %s", c.rules, words[i-1], got, words[i+1], words[i])
			}
		}
	}
}

func TestFewerRollsBreaksOnlyTies(t *testing.T) {
	plain := Rules{}.Ranking().Strength[MaxRolls]
	fewer := mustRules(t, "fewer-rolls").Ranking().Strength
	for a := range Count * MaxRolls {
		for b := range Count * MaxRolls {
			want := cmp.Or(cmp.Compare(plain[a%Count], plain[b%Count]), cmp.Compare(b/Count, a/Count))
			if got := cmp.Compare(fewer[1+a/Count][a%Count], fewer[1+b/Count][b%Count]); got != want {
				t.Fatalf("%v in %d against %v in %d: %d, want %d", Faces[a%Count], 1+a/Count, Faces[b%Count], 1+b/Count, got, want)
			}
		}
	}
}

func TestPoints(t *testing.T) {
	hands := strings.Fields("12346 11234 11223 11123 12345 11122 11112 11111")
	for rules, want := range map[string][]uint8{
		"pointy":               {0, 1, 2, 3, 4, 5, 6, 10},
		"pointy,straight-high": {0, 1, 2, 3, 5, 4, 6, 10},
	} {
		for i, dice := range hands {
			if got := mustRules(t, rules).Ranking().Points[mustDice(t, dice)]; got != want[i] {
				t.Errorf("%s: %s earns %d, want %d", rules, dice, got, want[i])
			}
		}
	}
}

// Under every combination of options, categories keep their order, and without
// a rule that makes hands equal no two are.
func TestEveryRankingIsATotalOrder(t *testing.T) {
	for options := range 256 {
		r := Rules{options: Option(options)}
		ranking := r.Ranking()
		strength := ranking.Strength[MaxRolls]
		for a := range Count {
			if strength[a] == 0 || ranking.Strength[0][a] != 0 {
				t.Fatalf("%v: %v does not rank above unrolled dice", r, Faces[a])
			}
			for b := range Count {
				if r.place(ranking.Category[a]) > r.place(ranking.Category[b]) && strength[a] <= strength[b] {
					t.Fatalf("%v: %v does not beat %v", r, Faces[a], Faces[b])
				}
			}
		}
		distinct := len(slices.Compact(slices.Sorted(slices.Values(strength[:Count]))))
		if !r.Has(Pointy|AcesWild|DeadBusts) && distinct != Count {
			t.Errorf("%v: %d strengths for %d hands", r, distinct, Count)
		}
	}
}
