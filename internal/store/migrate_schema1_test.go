package store

import (
	"slices"
	"testing"

	"github.com/dicearena/dicearena/internal/store/record"
)

// Package e2e/promises opens whole databases of schema 1.

func TestImpliedSeating(t *testing.T) {
	t.Parallel()
	names := []string{"a", "b", "c", "d"}
	for _, test := range []struct {
		players  int
		gauntlet string
		want     []byte
	}{
		{1, "", []byte{0, 1, 2, 3}},
		{2, "", []byte{0, 1, 0, 2, 0, 3, 1, 2, 1, 3, 2, 3}},
		{1, "c", []byte{2}},
		{2, "c", []byte{0, 2, 1, 2, 2, 3}},
		{3, "b", []byte{0, 1, 2, 0, 1, 3, 1, 2, 3}},
	} {
		var want []byte
		for _, bot := range test.want {
			want = append(want, bot, 0)
		}
		got := impliedSeating(names, test.players, test.gauntlet)
		if !slices.Equal(got, want) {
			t.Errorf("%d seats with the gauntlet %q: %v, want %v", test.players, test.gauntlet, got, want)
		}
	}
}

func TestOnlyTotalsOfSchema1LackStrikes(t *testing.T) {
	t.Parallel()
	for players := 1; players <= 8; players++ {
		sums := newTotals(make([]int, players))
		sums.played = record.Spans{{First: 0, End: 300}, {First: 500, End: 70_000}}
		whole := sums.encode()
		old := whole[:len(whole)-players]
		if lacksStrikes(whole, players) || !lacksStrikes(old, players) {
			t.Errorf("with %d seats, the two are not told apart", players)
		}
	}
}
