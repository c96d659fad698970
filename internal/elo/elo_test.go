package elo

import (
	"encoding/csv"
	"errors"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/dicearena/dicearena/internal/dev/gametest"
)

// independent is a table whose matches have nothing in common.
func independent(a, b int, winsA, winsB int64) Table {
	return Table{Bots: []int{a, b}, Wins: []int64{winsA, winsB}, Sets: winsA + winsB}
}

// mirrored is a table of sets of two: swept by a, split, and swept by b.
func mirrored(a, b int, sweptA, split, sweptB int64) Table {
	return Table{
		Bots: []int{a, b}, Wins: []int64{2*sweptA + split, 2*sweptB + split}, Sets: sweptA + split + sweptB,
		Products: []int64{4*sweptA + split, split, split, 4*sweptB + split},
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

func published(t *testing.T, name string) [][]string {
	t.Helper()
	file, err := os.Open(filepath.Join("..", "..", "..", "shared", "ratings", name))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("the published table %s is not beside this checkout", name)
	} else if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[1:]
}

func TestPublishedFits(t *testing.T) {
	for _, name := range []string{"baseball", "citations"} {
		t.Run(name, func(t *testing.T) {
			number := func(text string) float64 {
				n, err := strconv.ParseFloat(text, 64)
				if err != nil {
					t.Fatal(err)
				}
				return n
			}
			expected := published(t, name+".expected.csv")
			bot := func(name string) int {
				return slices.IndexFunc(expected, func(row []string) bool { return row[0] == name })
			}
			var tables []Table
			for _, row := range published(t, name+".csv") {
				tables = append(tables, independent(bot(row[0]), bot(row[1]), int64(number(row[2])), int64(number(row[3]))))
			}
			for i, got := range Fit(len(expected), tables, 0).Bots {
				near(t, expected[i][0], got.Elo-Base, number(expected[i][3]), 0.1)
				near(t, "its error", got.Error, number(expected[i][4]), 0.01*number(expected[i][4]))
			}
		})
	}
}

func TestTwoBotsByHand(t *testing.T) {
	plain := Fit(2, []Table{independent(0, 1, 250, 750)}, 0).Bots
	if want := (Rating{Elo: Base, Anchored: true}); plain[0] != want {
		t.Errorf("the anchor is %+v", plain[0])
	}
	near(t, "three wins in four", plain[1].Elo, Base+400*math.Log10(3), 1e-6)
	near(t, "its error", plain[1].Error, scale/math.Sqrt(1000*0.25*0.75), 1e-6)

	// Where every set is swept, its two matches tell no more than one.
	swept := Fit(2, []Table{mirrored(0, 1, 250, 0, 750)}, 0).Bots[1]
	near(t, "the error of swept sets", swept.Error, plain[1].Error, 0.01*plain[1].Error)
}

func TestPerfectScores(t *testing.T) {
	fit := Fit(2, []Table{mirrored(0, 1, 0, 0, 5000)}, 0)
	near(t, "10,000 to half a win", fit.Bots[1].Elo, Base+400*math.Log10(20_000), 1e-6)
	// By the rule of three, a rival that takes 3 sets in 5,000 is still plausible.
	if low := fit.Bots[1].Elo - Z*fit.Bots[1].Error; low > Base+400*math.Log10(5000.0/3) {
		t.Errorf("the interval starts at %v", low)
	}
	if !fit.Bots[1].Prior || fit.Bots[0].Prior || !fit.Separated(0, 1) {
		t.Errorf("got %+v", fit.Bots)
	}

	// Bot 3 never wins, and bot 4 wins once. The others barely notice.
	tables := []Table{mirrored(0, 1, 100, 250, 150), mirrored(0, 2, 150, 250, 100), mirrored(1, 2, 200, 250, 50)}
	alone := Fit(3, tables, 0).Bots
	for bot := range 3 {
		tables = append(tables, mirrored(bot, 3, 500, 0, 0), mirrored(bot, 4, 500, int64(bot/2), 0))
	}
	all := Fit(5, tables, 0).Bots
	for bot, r := range all {
		if r.Prior != (bot == 3) {
			t.Errorf("bot %d: %+v", bot, r)
		}
		if bot < 3 {
			near(t, "a bystander", r.Elo, alone[bot].Elo, 0.5)
		}
	}
	if all[3].Elo >= all[4].Elo {
		t.Errorf("no win rates %v, and one win %v", all[3].Elo, all[4].Elo)
	}
}

func TestIdenticalBotsAreLevelButNotCertain(t *testing.T) {
	for _, sets := range []int64{10, 5000, 1e9} {
		fit := Fit(2, []Table{mirrored(0, 1, 0, sets, 0)}, 0)
		near(t, "a twin", fit.Bots[1].Elo, Base, 1e-9)
		unseen := Fit(2, []Table{mirrored(0, 1, 0, sets-3, 3)}, 0).Bots[1].Elo - Base
		if margin := Z * fit.Bots[1].Error; margin < unseen || margin > 2*unseen || fit.Separated(0, 1) {
			t.Errorf("%d sets: ± %v, where three sweeps make %v", sets, margin, unseen)
		}
	}
}

func TestTwoMatchesTellNothing(t *testing.T) {
	for _, table := range []Table{mirrored(0, 1, 1, 0, 0), mirrored(0, 1, 0, 1, 0)} {
		if fit := Fit(2, []Table{table}, 0); Z*fit.Bots[1].Error < 400 || fit.Separated(0, 1) {
			t.Errorf("%v gives %+v", table.Wins, fit.Bots[1])
		}
	}
}

func TestAGroupWithoutTheAnchorIsCentred(t *testing.T) {
	fit := Fit(5, []Table{independent(0, 1, 250, 750), independent(2, 3, 250, 750)}, 0)
	for bot, want := range []bool{true, true, false, false, false} {
		if fit.Bots[bot].Anchored != want {
			t.Errorf("bot %d: %+v", bot, fit.Bots[bot])
		}
	}
	near(t, "the mean", (fit.Bots[2].Elo+fit.Bots[3].Elo)/2, Base, 1e-6)
	near(t, "the gap", fit.Bots[3].Elo-fit.Bots[2].Elo, fit.Bots[1].Elo-Base, 1e-6)
	near(t, "each one's error", fit.Bots[2].Error, fit.Bots[1].Error/2, 1e-6)
	if !fit.Separated(2, 3) || fit.Separated(1, 2) {
		t.Error("bots are separated within a group, and only there")
	}
}

func TestSeparationUsesTheDifference(t *testing.T) {
	// Both are vague against the anchor, and well known against each other.
	fit := Fit(3, []Table{independent(0, 1, 5, 5), independent(1, 2, 48_000, 52_000)}, 0)
	if !fit.Separated(1, 2) || fit.Separated(0, 2) || fit.Bots[2].Error < 100 {
		t.Errorf("got %+v", fit.Bots)
	}
}

func TestAnyResultsGiveOneFiniteFit(t *testing.T) {
	gametest.Check(t, 100, func(t *rapid.T) {
		n := rapid.IntRange(2, 12).Draw(t, "bots")
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		tables := make([]Table, rapid.IntRange(0, 30).Draw(t, "tables"))
		for i := range tables {
			table := Table{Bots: rng.Perm(n)[:2+rng.IntN(min(n, 8)-1)]}
			for range table.Bots {
				wins := []int64{0, 0, 1, 7, 1000, 1e6, 1e9}[rng.IntN(7)]
				table.Wins = append(table.Wins, wins)
				table.Sets += wins
			}
			tables[i] = table
		}
		anchor := rng.IntN(n+1) - 1
		first := Fit(n, tables, anchor).Bots
		slices.Reverse(tables)
		for bot, r := range Fit(n, tables, anchor).Bots {
			if sum := r.Elo + r.Error; math.IsNaN(sum) || math.IsInf(sum, 0) || math.Abs(r.Elo-first[bot].Elo) > 0.01+1e-4*r.Error {
				t.Fatalf("bot %d is %+v, and in another order %+v", bot, first[bot], r)
			}
		}
	})
}
