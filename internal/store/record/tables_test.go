package record

import (
	"math"
	"slices"
	"testing"
)

func TestTablesAreNumberedOneWay(t *testing.T) {
	var entrants []Entrant
	for _, name := range []string{"a", "b", "c", "d", "e", "f"} {
		entrants = append(entrants, Entrant{Name: name})
	}
	for players := 1; players <= 6; players++ {
		for _, gauntlet := range []string{"", "a", "c", "f"} {
			p := &Plan{Entrants: entrants, Players: players, Gauntlet: gauntlet, Sets: 5}
			var previous []int
			seen, matches := 0, make([]int64, len(entrants))
			for table, bots := range p.Tables() {
				if !slices.Equal(p.BotsAt(table), bots) || p.TableOf(bots) != table {
					t.Fatalf("table %d of %v is found as %v and %d", table, bots, p.BotsAt(table), p.TableOf(bots))
				}
				if slices.Compare(previous, bots) >= 0 || !slices.IsSorted(bots) {
					t.Fatalf("%v follows %v", bots, previous)
				}
				if gauntlet != "" && !slices.Contains(p.Names(bots), gauntlet) {
					t.Fatalf("%v lacks %s", bots, gauntlet)
				}
				if at, set, rotation, ok := p.Locate(p.FirstMatch(table) + p.MatchesPerTable() - 1); !ok || at != table || set != 4 || rotation != players-1 {
					t.Fatalf("the last match of table %d is at %d, %d, %d", table, at, set, rotation)
				}
				for _, bot := range bots {
					matches[bot] += p.MatchesPerTable()
				}
				previous = bots
				seen++
			}
			var byBlock []int
			for table := range p.TablesByBlock(2) {
				byBlock = append(byBlock, table)
			}
			if slices.Sort(byBlock); len(byBlock) != seen || len(slices.Compact(byBlock)) != seen {
				t.Errorf("by block, the %d tables are %v", seen, byBlock)
			}
			if seen != p.TableCount() {
				t.Errorf("%d tables, counted as %d", seen, p.TableCount())
			}
			for bot, want := range matches {
				if got := p.ScheduledMatches(bot); got != want {
					t.Errorf("bot %d plays %d matches, counted as %d", bot, want, got)
				}
			}
		}
	}
}

func TestCombinationsSaturate(t *testing.T) {
	if got := Combinations(1000, 2); got != 499_500 {
		t.Errorf("1000 choose 2 = %d", got)
	}
	if got := Combinations(1000, 8); got != math.MaxInt64 {
		t.Errorf("1000 choose 8 = %d", got)
	}
}
