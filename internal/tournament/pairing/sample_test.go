package pairing

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
)

func checkSample(t *testing.T, s Sample, bots, seats int) {
	t.Helper()
	name := fmt.Sprintf("%d tables of %d for %d bots (gauntlet %v)", s.Size, seats, bots, s.Gauntlet != nil)
	tables := listed(s, bots, seats)
	if int64(len(slices.CompactFunc(slices.Clone(tables), slices.Equal))) != s.Size || !slices.IsSortedFunc(tables, slices.Compare) {
		t.Fatalf("%s are not as many, different and in order: %v", name, tables)
	}
	seated := make([]int, bots)
	reached := map[int]bool{0: true}
	for _, table := range tables {
		if len(slices.Compact(slices.Clone(table))) != seats || !slices.IsSorted(table) {
			t.Fatalf("%s has the table %v", name, table)
		}
		for _, bot := range table {
			seated[bot]++
		}
	}
	for before := 0; len(reached) > before; {
		before = len(reached)
		for _, table := range tables {
			if slices.ContainsFunc(table, func(bot int) bool { return reached[bot] }) {
				for _, bot := range table {
					reached[bot] = true
				}
			}
		}
	}
	if g := s.Gauntlet; g != nil {
		if seated[*g] != len(tables) {
			t.Fatalf("%s: the gauntlet's bot misses a table: %v", name, tables)
		}
		seated = slices.Delete(seated, *g, *g+1)
	}
	if len(reached) < bots || slices.Max(seated)-slices.Min(seated) > 1 {
		t.Fatalf("%s connect %d, who sit at %v", name, len(reached), seated)
	}
}

func TestEverySampleIsBalancedAndConnected(t *testing.T) {
	for bots := 3; bots <= 9; bots++ {
		for seats := 2; seats < bots; seats++ {
			for size := (Sample{}).Least(bots, seats); size < (RoundRobin{}).Count(bots, seats); size++ {
				checkSample(t, Sample{Size: size, Seed: fmt.Sprint(size)}, bots, seats)
				if g := int(size) % bots; size < (Gauntlet{g}).Count(bots, seats) {
					checkSample(t, Sample{Size: size, Gauntlet: &g}, bots, seats)
				}
			}
		}
	}
	checkSample(t, Sample{Size: 500}, 31, 6)
	checkSample(t, Sample{Size: 20_000}, 1000, 8)
}

func TestASampleFollowsItsSeed(t *testing.T) {
	a := listed(Sample{Size: 40, Seed: "a"}, 30, 4)
	if !reflect.DeepEqual(a, listed(Sample{Size: 40, Seed: "a"}, 30, 4)) || reflect.DeepEqual(a, listed(Sample{Size: 40, Seed: "b"}, 30, 4)) {
		t.Error("the tables do not follow the seed")
	}
}
