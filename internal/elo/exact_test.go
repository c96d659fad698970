package elo

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func boardOf(t *testing.T, names ...string) *Board {
	t.Helper()
	var bots []BotVersion
	for _, name := range names {
		bots = append(bots, BotVersion{Name: name})
	}
	b, err := NewBoard("standard", bots)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func oddsOf(chance float64) []Odds {
	return []Odds{{Win: chance, FirstSeat: chance}, {Win: 1 - chance, FirstSeat: 1 - chance}}
}

// split gives the tallies of sets of which the first bot won some whole, and the rest were shared.
func split(sets, swept int64) []Tally {
	shared := sets - swept
	return []Tally{
		{SeatWins: []int64{sets, swept}, Products: []int64{4*swept + shared, shared}},
		{SeatWins: []int64{shared, 0}, Products: []int64{shared, shared}},
	}
}

func TestAnExactRatingHasNoInterval(t *testing.T) {
	b := boardOf(t, "a", "hopeless", AnchorName)
	b.AddExact([]int{0, 2}, 1000, oddsOf(0.651532562))
	b.AddExact([]int{1, 2}, 1000, oddsOf(0))
	got := b.Rank().Standings
	if want := (RoundedRating{Elo: 1608.710, EloLow: 1608.710, EloHigh: 1608.710, Anchored: true}); *got[0].Rating != want {
		t.Errorf("the rating is %+v", got[0].Rating)
	}
	if !got[0].Exact || !got[0].Separated || got[0].Matches != 0 || got[2].Rating.Elo != Base-2800 {
		t.Errorf("the standings are %+v, and the last has %+v", got, got[2].Rating)
	}
	if !got[2].Rating.Prior {
		t.Error("a rating that rests on the least chance is not marked")
	}
	near(t, "reference's chance", got[1].Chances.Chance, (2-0.651532562)/2, 1e-12)
}

func TestTheSameAnswersShareARankWhateverTheirLuck(t *testing.T) {
	b := boardOf(t, "a", "b", "lots", AnchorName)
	b.AddExact([]int{0, 1}, 200, oddsOf(0.5))
	for twin, swept := range []int64{10, 40} {
		b.AddExact([]int{twin, 3}, 200, oddsOf(0.7))
		b.Add([]int{twin, 2}, 100, split(100, swept))
		b.SetAnswers(twin, "same")
	}
	b.Add([]int{2, 3}, 100, split(100, 5))
	got := b.Rank().Standings
	if got[1].Rank != 1 || *got[0].Rating != *got[1].Rating || got[0].Separated || got[0].Exact {
		t.Errorf("the twins are %+v and %+v", got[0], got[1])
	}
	near(t, "a chance over all tables", got[0].Chances.Chance, (0.5+0.7+0.55)/3, 1e-12)
}

func TestIntervalsCoverTheTruthInAMixedField(t *testing.T) {
	const (
		sets   = 150
		live   = 2 // the last so many bots
		trials = 1000
	)
	strength := []float64{0, 0.5, -0.3, 0.2, 0.7, -0.6}
	rng := rand.New(rand.NewPCG(7, 8))
	covered := make([]float64, len(strength))
	isExact := func(bots []int) bool { return bots[1] < len(strength)-live }
	for range trials {
		tables := simulate(rng, strength, 2, func(bots []int) int { return map[bool]int{false: sets}[isExact(bots)] }, 0.8)
		for i, table := range tables {
			if isExact(table.Bots) {
				chance := 1 / (1 + math.Exp(strength[table.Bots[1]]-strength[table.Bots[0]]))
				tables[i] = Table{Bots: table.Bots, Expected: []float64{2 * sets * chance, 2 * sets * (1 - chance)}}
			}
		}
		for bot, r := range Fit(len(strength), tables, 0).Bots {
			if math.Abs(r.Elo-Base-scale*strength[bot]) <= Z*r.Error {
				covered[bot] += 1.0 / trials
			}
		}
	}
	// Each share has a standard error of 0.7%.
	t.Logf("coverage %.3f", covered[1:])
	if slices.Min(covered[1:]) < 0.93 || slices.Max(covered[1:]) > 0.975 {
		t.Fail()
	}
}
