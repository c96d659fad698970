package contest

import (
	"slices"

	"github.com/dicearena/dicearena/internal/store/record"
)

// perfect is the built-in that plays as well as can be.
const perfect = "optimal"

// noteLikenesses fills in who has the same files or the same answers as whom, and as optimal.
func (d describer) noteLikenesses(entrants []Entrant) {
	alike := map[string][]string{}
	for _, e := range entrants {
		for _, hash := range d.hashesOf(e.entry) {
			alike[hash] = append(alike[hash], e.Bot)
		}
	}
	for i := range entrants {
		e := &entrants[i]
		for _, hash := range d.hashesOf(e.entry) {
			e.SameAs = append(e.SameAs, alike[hash]...)
		}
		slices.Sort(e.SameAs)
		e.SameAs = slices.DeleteFunc(slices.Compact(e.SameAs), func(name string) bool { return name == e.Bot })
		if e.Version != nil && d.answersOf(*e.Version).Optimal {
			e.PlaysAs = new(perfect)
		}
	}
}

// answersOf gives the judgement that knows a version's answers, or else an empty one.
func (d describer) answersOf(version string) record.Judgement {
	for _, occasion := range [...]record.Occasion{record.HandIn, record.Closing} {
		j := d.Judgements[record.JudgementKey{Version: version, Occasion: occasion}]
		if j == nil || j.AsOf < judgedSince(d.Contest, version) {
			continue
		}
		if j.Fingerprint != "" || j.Optimal {
			return *j
		}
	}
	return record.Judgement{}
}

// hashesOf gives those of an entry's files and of its answers, as far as they are known.
func (d describer) hashesOf(entry entryID) []string {
	if entry == noEntry {
		return nil
	}
	e := d.Entry(entry)
	unread := e.Refused != "" && e.Refused != usesSolver
	if unread && !e.Raw {
		return nil // it has no version of its own
	}
	hashes := []string{e.Version, d.answersOf(e.Version).Fingerprint}
	return slices.DeleteFunc(hashes, func(hash string) bool { return hash == "" })
}

// Alike gives each group of entrants with the same files or answers.
func (s State) Alike() (groups [][]string) {
	for _, e := range s.Entrants {
		if len(e.SameAs) > 0 && e.Bot < e.SameAs[0] {
			groups = append(groups, append([]string{e.Bot}, e.SameAs...))
		}
	}
	return groups
}

// PlayingAsOptimal names the entrants whose answers are optimal's, but for that built-in itself.
func (s State) PlayingAsOptimal() (names []string) {
	for _, e := range s.Entrants {
		if e.PlaysAs != nil && e.Bot != perfect {
			names = append(names, e.Bot)
		}
	}
	return names
}
