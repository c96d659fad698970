package elo

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dicearena/dicearena/internal/tournament/pairing"
)

// simulate plays every table in mirrored sets. The highest strength plus Gumbel
// luck wins, which is the model exactly. With the chance shared, a match has the
// set's luck seat by seat, and so the matches of a set are correlated.
func simulate(rng *rand.Rand, strength []float64, seats int, setsAt func(bots []int) int, shared float64) []Table {
	var tables []Table
	luck := make([]float64, seats)
	wins := make([]int64, seats)
	gumbel := func() float64 { return -math.Log(rng.ExpFloat64()) }
	for bots := range (pairing.RoundRobin{}).Tables(len(strength), seats) {
		sets := setsAt(bots)
		table := Table{Bots: append([]int(nil), bots...), Sets: int64(sets), Wins: make([]int64, seats), Products: make([]int64, seats*seats)}
		for range sets {
			for seat := range luck {
				luck[seat] = gumbel()
				wins[seat] = 0
			}
			for rotation := range seats {
				winner := 0
				best := math.Inf(-1)
				same := rng.Float64() < shared
				for i, bot := range bots {
					score := luck[(i+rotation)%seats]
					if !same {
						score = gumbel()
					}
					score += strength[bot]
					if score > best {
						winner = i
						best = score
					}
				}
				wins[winner]++
			}
			for i := range wins {
				table.Wins[i] += wins[i]
				for j := range wins {
					table.Products[i*seats+j] += wins[i] * wins[j]
				}
			}
		}
		tables = append(tables, table)
	}
	return tables
}

// Each case has 2,000 intervals or more, so its coverage has a standard error
// of about 0.5%.
func TestIntervalsCoverTheTruth(t *testing.T) {
	for _, c := range []struct {
		bots, seats, sets, trials int
		shared                    float64
		anchor                    int
	}{
		{bots: 2, seats: 2, sets: 400, trials: 2000, shared: 0.8},
		{bots: 2, seats: 2, sets: 200, trials: 2000, shared: 0},
		{bots: 5, seats: 2, sets: 150, trials: 1000, shared: 0.9},
		{bots: 5, seats: 2, sets: 150, trials: 600, shared: 0.9, anchor: -1},
		{bots: 16, seats: 2, sets: 20, trials: 500, shared: 0.7},
		{bots: 4, seats: 3, sets: 150, trials: 1000, shared: 0.8},
		{bots: 8, seats: 8, sets: 250, trials: 400, shared: 0.6},
	} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, 2))
			strength := make([]float64, c.bots)
			mean := 0.0
			for bot := range strength {
				strength[bot] = 0.8 * float64(bot) / float64(c.bots)
				if c.anchor < 0 {
					mean += strength[bot] / float64(c.bots)
				}
			}
			covered := 0.0
			all := 0.0
			for range c.trials {
				for bot, r := range Fit(c.bots, simulate(rng, strength, c.seats, func([]int) int { return c.sets }, c.shared), c.anchor).Bots {
					if bot == c.anchor {
						continue
					}
					all++
					if math.Abs(r.Elo-Base-scale*(strength[bot]-mean)) <= Z*r.Error {
						covered++
					}
				}
			}
			t.Logf("coverage %.3f", covered/all)
			near(t, "coverage", covered/all, 0.95, 0.02)
		})
	}
}

// A time limit leaves a slow bot a few sets at each table, and a sample leaves most tables out.
func TestIntervalsCoverTheTruthWithUnequalTables(t *testing.T) {
	const bots = 8
	strength := []float64{0, 0.5, -0.3, 0.2, 0.7, -0.6, 0.1, 0.4}
	for name, c := range map[string]struct {
		seats  int
		setsAt func(*rand.Rand, []int) int
	}{
		"one slow bot": {2, func(rng *rand.Rand, at []int) int {
			return map[bool]int{true: 1 + rng.IntN(8), false: 150}[at[1] == bots-1]
		}},
		"any lengths": {2, func(rng *rand.Rand, _ []int) int { return 1 << rng.IntN(9) }},
		"a sample of 4": {4, func(rng *rand.Rand, at []int) int {
			return map[bool]int{true: 1 << rng.IntN(7)}[at[3]-at[0] == 3 || rng.IntN(5) == 0]
		}},
	} {
		rng := rand.New(rand.NewPCG(5, 6))
		const trials = 400
		var covered [bots]float64
		for range trials {
			tables := simulate(rng, strength, c.seats, func(at []int) int { return c.setsAt(rng, at) }, 0.8)
			for bot, r := range Fit(bots, tables, 0).Bots {
				if math.Abs(r.Elo-Base-scale*strength[bot]) <= Z*r.Error {
					covered[bot] += 1.0 / trials
				}
			}
		}
		// Each share has a standard error of 1%. Short tables get wide intervals.
		t.Logf("%s: coverage %.3f", name, covered[1:])
		if slices.Min(covered[1:]) < 0.92 {
			t.Errorf("%s: the intervals cover %.3f", name, covered[1:])
		}
	}
}

func TestMeansCoverTheTruth(t *testing.T) {
	const trials, n, rounds = 3000, 100, 5
	rng := rand.New(rand.NewPCG(3, 4))
	covered := 0.0
	for range trials {
		var sum, squares float64
		for range n {
			points := 0.0
			for range rounds {
				points += float64(rng.IntN(7))
			}
			sum += points
			squares += points * points
		}
		if m := meanOf(n, sum, squares, rounds*25); math.Abs(m.Value-3*rounds) <= Z*m.Error {
			covered++
		}
	}
	near(t, "coverage", covered/trials, 0.95, 0.02)

	one := meanOf(1, 10, 100, rounds*25)
	other := meanOf(2, 60, 1800, rounds*25)
	if one.Error < 10 || other.Error < 10 || one.Separated(other) {
		t.Errorf("three matches give %+v and %+v", one, other)
	}
}

func BenchmarkFit(b *testing.B) {
	for _, n := range []int{200, 1000} {
		b.Run(fmt.Sprint(n, " bots"), func(b *testing.B) {
			rng := rand.New(rand.NewPCG(5, 6))
			strength := make([]float64, n)
			for bot := range strength {
				strength[bot] = rng.NormFloat64()
			}
			tables := simulate(rng, strength, 2, func([]int) int { return 10 }, 0.8)
			for b.Loop() {
				Fit(n, tables, 0)
			}
		})
	}
}
