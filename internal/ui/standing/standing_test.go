package standing

import (
	"maps"
	"testing"

	"github.com/dicearena/dicearena/results"
)

type scores map[[2]int]Score

func wantScores(t *testing.T, standings []results.Standing, tables []results.Table, want scores) {
	t.Helper()
	got := scores{}
	EachPair(standings, tables, func(bot, rival int, more Score) {
		sum := got[[2]int{bot, rival}]
		sum.Add(more)
		got[[2]int{bot, rival}] = sum
	})
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestScoresAddUpOverTablesAmongTheListedBots(t *testing.T) {
	standings := []results.Standing{{Bot: "bo", Version: "1"}, {Bot: "ann", Version: "1"}}
	wantScores(t, standings, []results.Table{
		{Bots: []string{"ann", "bo", "cy"}, Wins: []int64{1, 2, 40}},
		{Bots: []string{"ann", "bo", "di"}, Wins: []int64{10, 20, 40}},
	}, scores{{0, 1}: {Won: 22, Lost: 11}, {1, 0}: {Won: 11, Lost: 22}})
}

func TestVersionsOfOneNameAreKeptApart(t *testing.T) {
	standings := []results.Standing{{Bot: "ann", Version: "1"}, {Bot: "bo", Version: "1"}, {Bot: "ann", Version: "2"}}
	wantScores(t, standings, []results.Table{
		{Bots: []string{"ann", "bo"}, Versions: []string{"1", "1"}, Wins: []int64{0, 0}, Exact: true, Chances: []float64{0.75, 0.25}},
	}, scores{{0, 1}: {Exact: true, Chance: 0.75}, {1, 0}: {Exact: true, Chance: 0.25}})
}

func TestAnExactChanceStandsWhateverIsPlayed(t *testing.T) {
	var s Score
	if s.Known() {
		t.Error("a share is known of no matches")
	}
	played := Score{Won: 3, Lost: 1}
	s.Add(played)
	if !s.Known() || s.Share() != 0.75 {
		t.Errorf("3 of 4 gives %v", s.Share())
	}
	s.Add(Score{Exact: true, Chance: 0.4})
	s.Add(played)
	if s.Share() != 0.4 {
		t.Errorf("a chance of 0.4 gives %v", s.Share())
	}
}

func TestOnlyLuckLeavesAnOrderInDoubt(t *testing.T) {
	standings := []results.Standing{{Exact: true}, {Exact: true}, {}, {Separated: true}}
	for place, want := range []bool{false, true, true, false} {
		if InDoubt(standings, place) != want {
			t.Errorf("place %d: want %v", place, want)
		}
	}
}

func TestCellsGiveChancesWhereThereAreAny(t *testing.T) {
	for _, c := range []struct {
		standing results.Standing
		want     [3]string
	}{
		{results.Standing{}, [3]string{"0", "-", "0"}},
		{results.Standing{Matches: 2000, Wins: 500, Forfeits: 3}, [3]string{"2,000", "25.0%", "3"}},
		{results.Standing{Exact: true, Chances: &results.Chances{Chance: 0.6}}, [3]string{"exact", "60.0%", "0"}},
		{results.Standing{Matches: 10, Chances: &results.Chances{Chance: 0.5, ForfeitChance: 0.0012}}, [3]string{"10", "50.0%", "0.12%"}},
	} {
		got := [3]string{Matches(c.standing), Wins(c.standing), Forfeits(c.standing)}
		if got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
