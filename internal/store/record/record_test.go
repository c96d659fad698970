package record

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// spansOf gives the runs of a list of sets.
func spansOf(has []bool) (spans Spans) {
	for set, played := range has {
		if !played {
			continue
		}
		if set == 0 || !has[set-1] {
			spans = append(spans, Span{First: int64(set)})
		}
		spans[len(spans)-1].End = int64(set + 1)
	}
	return spans
}

func TestSpansAgreeWithAListOfSets(t *testing.T) {
	const sets = 24
	random := rand.New(rand.NewPCG(1, 2))
	has := make([]bool, sets)
	var spans Spans
	var count int64
	for range 2000 {
		first := random.Int64N(sets)
		span := Span{first, min(sets, first+1+random.Int64N(6))}
		adding := random.IntN(2) == 0
		var overlap int64
		for set := span.First; set < span.End; set++ {
			if has[set] {
				overlap++
			}
			has[set] = adding
		}
		equal(t, "the overlap", spans.Overlap(span), overlap)

		old := spans
		oldCopy := slices.Clone(old)
		count -= overlap
		if adding {
			spans = old.With(span)
			count += span.End - span.First
		} else {
			spans = old.Without(span)
		}
		equal(t, "the spans", spans, spansOf(has))
		equal(t, "their sets", spans.Sets(), count)
		equal(t, "the spans before", old, oldCopy)
	}
}

// gauntlet plans five sets of b against each of a and c.
func gauntlet() *Plan {
	p := &Plan{Players: 2, Sets: 5, Seed: "secret"}
	p.Entrants = []Entrant{{Name: "a", Version: "y"}, {Name: "b", Version: "x"}, {Name: "c", Version: "z"}}
	p.Seat(slices.Values([][]int{{0, 1}, {1, 2}}))
	return p
}

func TestMatchesAreNumberedByTableSetAndRotation(t *testing.T) {
	p := gauntlet()
	match := int64(1)
	for table := range p.Tables() {
		equal(t, "the first match", p.FirstMatch(table), match)
		for set := range p.Sets {
			for rotation := range p.Players {
				gotTable, gotSet, gotRotation, ok := p.Locate(match)
				equal(t, "the place", []any{gotTable, gotSet, gotRotation, ok}, []any{table, set, rotation, true})
				match++
			}
		}
	}
	for _, outside := range []int64{-1, 0, 21} {
		_, _, _, ok := p.Locate(outside)
		equal(t, "a match outside", ok, false)
	}
}

func TestADisqualifiedBotsTablesAreScheduledButNotPlanned(t *testing.T) {
	p := gauntlet()
	equal(t, "planned", p.PlannedMatches(), 20)
	p.Entrants[2].Disqualified = &Disqualification{}
	equal(t, "planned without c", p.PlannedMatches(), 10)
	equal(t, "scheduled", p.ScheduledMatches(), []int64{10, 20, 10})
	equal(t, "names", p.Names(p.BotsAt(1)), []string{"b", "c"})
}

func TestWhichChunksAPlanHas(t *testing.T) {
	for key, want := range map[Key]bool{
		{0, 0, 5}:         true,
		{1, 4, 1}:         true,
		{2, 0, 1}:         false,
		{-1, 0, 1}:        false,
		{0, -1, 2}:        false,
		{0, 0, 0}:         false,
		{0, 4, 2}:         false,
		{0, 1, 1<<63 - 1}: false,
	} {
		if gauntlet().Has(key) != want {
			t.Errorf("Has(%v) is not %v", key, want)
		}
	}
}

func TestAFaultCountKeepsTheLowestMatch(t *testing.T) {
	var sum FaultCount
	sum.Add(FaultCount{MatchFault: MatchFault{Match: 7}, Strikes: 1})
	sum.Add(FaultCount{MatchFault: MatchFault{Match: 3, Detail: "first"}, Count: 2})
	sum.Add(FaultCount{MatchFault: MatchFault{Match: 5}, Count: 1, Strikes: 1})
	equal(t, "the sum", sum, FaultCount{MatchFault: MatchFault{Match: 3, Detail: "first"}, Count: 3, Strikes: 2})
}

// Stored replays depend on these seeds. The hash is sha256sum's, of "secret\nx\ny\n".
func TestOnlyALaddersTablesHaveSeedsOfTheirOwn(t *testing.T) {
	p := gauntlet()
	p.Stage = Final
	equal(t, "in a final", p.TableSeed([]int{0, 1}), "secret")
	p.Stage = Ladder
	equal(t, "on a ladder", p.TableSeed([]int{0, 1}), "9ac7b6464ccc6197c009e4ec6e43304c5c9c591dfbdbf19c7d56f7d60280b91f")
}
