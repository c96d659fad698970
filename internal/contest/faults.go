package contest

import (
	"cmp"
	"slices"

	"github.com/dicearena/dicearena/internal/store/record"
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
	faults := []EntryFault{}
	rated := map[botID]bool{}
	for _, entry := range d.lineup.rated() {
		rated[d.entries.botOf(entry)] = true
	}
	for _, t := range d.Tournaments {
		counts := t == d.final || d.final == nil && t.Stage == record.Ladder
		if !counts {
			continue
		}
		for _, f := range t.Faults {
			entry := t.Entrants[f.Bot].Entry
			if !rated[d.entries.botOf(entry)] {
				continue
			}
			name := d.entries.nameOf(entry)
			i := slices.IndexFunc(faults, func(known EntryFault) bool { return known.Bot == name && known.Reason == f.Reason })
			if i < 0 {
				i = len(faults)
				first := results.Fault{Bot: name, Reason: f.Reason, Match: f.Match, Detail: f.Detail, View: &f.View}
				faults = append(faults, EntryFault{first, int64(t.ID)})
			}
			faults[i].Count += f.Count
			faults[i].Strikes += f.Strikes
		}
	}
	slices.SortFunc(faults, func(a, b EntryFault) int {
		return cmp.Or(cmp.Compare(a.Bot, b.Bot), cmp.Compare(a.Reason, b.Reason))
	})
	return faults
}
