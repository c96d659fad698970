package contest

import "slices"

// noteLikenesses fills in who has the same files or the same answers as whom, and as optimal.
func (r *reading) noteLikenesses(entrants []Entrant) {
	marksOf := func(e Entrant) []string {
		// A bot that could not be read has no version of its own.
		if e.entry == none || r.entry(e.entry).Refused != "" && r.entry(e.entry).Refused != usesSolver && !r.entry(e.entry).Raw {
			return nil
		}
		return slices.DeleteFunc([]string{*e.Version, r.Findings[*e.Version].Fingerprint}, func(mark string) bool { return mark == "" })
	}
	alike := map[string][]string{}
	for _, e := range entrants {
		for _, mark := range marksOf(e) {
			alike[mark] = append(alike[mark], e.Bot)
		}
	}
	for i := range entrants {
		e := &entrants[i]
		for _, mark := range marksOf(*e) {
			e.SameAs = append(e.SameAs, alike[mark]...)
		}
		slices.Sort(e.SameAs)
		e.SameAs = slices.DeleteFunc(slices.Compact(e.SameAs), func(name string) bool { return name == e.Bot })
		if e.Version != nil && r.Findings[*e.Version].Optimal {
			e.PlaysAs = new(perfect)
		}
	}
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
