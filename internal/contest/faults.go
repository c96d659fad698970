package contest

import (
	"cmp"
	"slices"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/results"
)

// An EntryFault counts an entry's failures for one reason, and describes the first. Its Match is one of Tournament.
type EntryFault struct {
	results.Fault
	Tournament int64 `json:"tournament"`
}

// faults sums those of the current entries, by bot and then reason: in the final, or
// else on the ladder, where those against rivals' earlier versions are included.
func (d describer) faults() []EntryFault {
	sums := faultSums{describer: d, sums: map[faultKey]*EntryFault{}}
	for _, t := range d.lineup.ladder.tournaments {
		sums.addPlayed(t)
	}
	for _, t := range d.lineup.ladder.tournaments {
		sums.addFailings(t)
	}
	faults := []EntryFault{}
	for key, sum := range sums.sums {
		for _, entry := range d.ranked.entries[key.bot] {
			sum.Bot = d.entries.nameOf(entry)
			faults = append(faults, *sum)
		}
	}
	slices.SortFunc(faults, func(a, b EntryFault) int {
		return cmp.Or(cmp.Compare(a.Bot, b.Bot), cmp.Compare(a.Reason, b.Reason))
	})
	return faults
}

type faultKey struct {
	bot    botID
	reason string
}

type faultSums struct {
	describer
	sums map[faultKey]*EntryFault
}

// sumOf gives the sum for one of a tournament's bots, which begins as first. It is nil if the fault is outdated.
func (s faultSums) sumOf(t *store.ContestTournament, bot int, first results.Fault) *EntryFault {
	e := t.Entrants[bot]
	if t.AsOf < judgedSince(s.Contest, e.Version) {
		return nil
	}
	key := faultKey{s.entries.botOf(e.Entry), first.Reason}
	if s.sums[key] == nil {
		s.sums[key] = &EntryFault{first, int64(t.ID)}
	}
	return s.sums[key]
}

func (s faultSums) addPlayed(t *store.ContestTournament) {
	for _, f := range t.Faults {
		sum := s.sumOf(t, f.Bot, results.Fault{Reason: f.Reason, Match: f.Match, Detail: f.Detail, View: &f.View})
		if sum != nil {
			sum.Count += f.Count
			sum.Strikes += f.Strikes
		}
	}
}

// addFailings takes in the failing positions of the bots that have exact tables.
func (s faultSums) addFailings(t *store.ContestTournament) {
	for _, f := range t.Failings {
		ranked := s.ranked.scores[s.entries.botOf(t.Entrants[f.Bot].Entry)]
		if ranked == nil || ranked.standing.Chances == nil {
			continue
		}
		sum := s.sumOf(t, f.Bot, results.Fault{Reason: f.Reason, Detail: f.Detail, View: &f.View})
		if sum != nil {
			sum.Positions = f.Positions
			sum.Chance = new(f.Share * ranked.standing.ForfeitChance)
		}
	}
}
