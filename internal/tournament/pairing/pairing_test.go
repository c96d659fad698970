package pairing

import (
	"math"
	"reflect"
	"slices"
	"testing"
)

func listed(p Pairing, bots, seats int) (tables [][]int) {
	for table := range p.Tables(bots, seats) {
		tables = append(tables, slices.Clone(table))
	}
	return tables
}

func TestARoundRobinIsEveryCombinationInOrder(t *testing.T) {
	want := [][]int{{0, 1, 2}, {0, 1, 3}, {0, 2, 3}, {1, 2, 3}}
	if got := listed(RoundRobin{}, 4, 3); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, c := range [][3]int64{{4, 3, 4}, {1, 2, 0}, {200, 2, 19_900}, {1000, 8, math.MaxInt64}} {
		if got := (RoundRobin{}).Count(int(c[0]), int(c[1])); got != c[2] {
			t.Errorf("%d bots at %d seats make %d tables, want %d", c[0], c[1], got, c[2])
		}
	}
}

func TestAGauntletIsTheRoundRobinsTablesWithItsBots(t *testing.T) {
	for seats := 1; seats <= 6; seats++ {
		for _, g := range []Gauntlet{{0}, {3}, {5}, {4, 1}, {0, 1, 2, 3, 4, 5}} {
			want := slices.DeleteFunc(listed(RoundRobin{}, 6, seats), func(table []int) bool {
				return !slices.ContainsFunc(table, func(bot int) bool { return slices.Contains(g, bot) })
			})
			if got := listed(g, 6, seats); !reflect.DeepEqual(got, want) || g.Count(6, seats) != int64(len(want)) {
				t.Errorf("%v at %d seats: got %v, counted as %d, want %v", g, seats, got, g.Count(6, seats), want)
			}
		}
	}
}
