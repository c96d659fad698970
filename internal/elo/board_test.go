package elo

import (
	"reflect"
	"testing"
)

// addSweeps counts sets of two seats, of which each bot won some whole.
func addSweeps(b *Board, first, second int, wonByFirst, wonBySecond int64) {
	b.Add([]int{first, second}, wonByFirst+wonBySecond, []Tally{
		{SeatWins: []int64{wonByFirst, wonByFirst}, Products: []int64{4 * wonByFirst, 0}},
		{SeatWins: []int64{wonBySecond, wonBySecond}, Products: []int64{0, 4 * wonBySecond}},
	})
}

func newTestBoard(t *testing.T) *Board {
	t.Helper()
	b, err := NewBoard("standard", []BotVersion{{Name: "a"}, {Name: "b"}, {Name: "idle"}, {Name: AnchorName}})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestEqualResultsShareARank(t *testing.T) {
	b := newTestBoard(t)
	addSweeps(b, 0, 3, 300, 100)
	addSweeps(b, 3, 1, 100, 300)
	type line struct {
		rank      int
		name      string
		elo       float64
		separated bool
	}
	var got []line
	for _, s := range b.Rank().Standings {
		got = append(got, line{s.Rank, s.Name, s.Rating.Elo, s.Separated})
	}
	// Odds of 3 to 1 are 400 log10(3) Elo.
	want := []line{{1, "a", 1690.849, false}, {1, "b", 1690.849, true}, {3, AnchorName, Base, true}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestATableCountsTheSameInParts(t *testing.T) {
	whole := newTestBoard(t)
	addSweeps(whole, 0, 3, 30, 10)
	addSweeps(whole, 1, 3, 5, 7)
	parts := newTestBoard(t)
	addSweeps(parts, 0, 3, 29, 1)
	addSweeps(parts, 1, 3, 5, 7)
	addSweeps(parts, 0, 3, 1, 9)
	got := parts.Rank().Standings
	want := whole.Rank().Standings
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
