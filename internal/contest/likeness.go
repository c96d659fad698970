package contest

import "slices"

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
		if e.Version != nil && d.Findings[*e.Version].Optimal {
			e.PlaysAs = new(perfect)
		}
	}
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
	hashes := []string{e.Version, d.Findings[e.Version].Fingerprint}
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
