package student

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
)

// Nobody stands in a [Matching] for an entrant who matches no other.
const Nobody = -1

// A Matching says which of the entrants that were found are among those that are known.
// All its numbers are places in the two lists.
type Matching struct {
	// Known has, for each that was found, the known one that it is, or Nobody.
	// Several may be the same one, as the members of a team are.
	Known []int
	// Unmatched are the found ones that match nobody, and Missing the known ones that nobody matches.
	Unmatched, Missing []int
	// Candidates has, for each of Unmatched, the known ones that it might be.
	Candidates map[int][]int
}

// Match finds entrants among those that are known: by ID, else by email or folder, else by name.
// A name matches only where one student on each side has it, and no ID or email differs.
// The order of the lists changes nothing.
func Match(found, known []Entrant) Matching {
	m := &matcher{
		found:      withoutGroupNumbers(found, known),
		known:      known,
		ids:        indexIDs(known),
		result:     slices.Repeat([]int{Nobody}, len(found)),
		taken:      map[person]bool{},
		split:      map[int]bool{},
		candidates: map[int][]int{},
	}
	m.kinds = countEqualIDs(m.found, known, m.ids)
	m.byID()
	m.byKey(emails)
	m.byKey(folders)
	m.byName(teamName)
	m.byName(spelt(exactly))
	m.byName(spelt(loosely))
	return m.matching()
}

// A person is one student of one entrant in a list.
type person struct{ entrant, student int }

// wholeTeam stands for the student in what has a team's own name.
const wholeTeam = -1

func people(entrants []Entrant) iter.Seq2[person, Student] {
	return func(yield func(person, Student) bool) {
		for i, e := range entrants {
			for j, s := range e.Students {
				if !yield(person{i, j}, s) {
					return
				}
			}
		}
	}
}

type matcher struct {
	found, known []Entrant
	ids          idIndex
	kinds        tallies

	result []int
	taken  map[person]bool // the known ones that have been matched
	// split has the found ones whose students are those of several entrants. No name overrules that.
	split      map[int]bool
	candidates map[int][]int
}

func (m *matcher) byID() {
	for i, e := range m.found {
		var same []person
		for _, id := range e.ids() {
			for _, held := range m.ids[id.key()] {
				if m.kinds.sameKind(id.Kind, held.kind) {
					same = append(same, held.person)
					m.suggest(i, held.person)
				} else if id.Kind != Moodle && held.kind != Moodle { // its numbers are nobody's elsewhere
					m.suggest(i, held.person)
				}
			}
		}
		m.takeClosest(i, same)
	}
}

// keysOf gives an entrant's keys of one sort, each with the place of the student who has it.
type keysOf func(Entrant) map[string][]int

func emails(e Entrant) map[string][]int {
	keys := map[string][]int{}
	for i, s := range e.Students {
		if s.Email != "" {
			key := strings.ToLower(s.Email)
			keys[key] = append(keys[key], i)
		}
	}
	return keys
}

func folders(e Entrant) map[string][]int {
	keys := map[string][]int{}
	for i, s := range e.Students {
		for _, id := range s.IDs {
			if id.Kind == Folder {
				keys[id.Value] = append(keys[id.Value], i)
			}
		}
	}
	return keys
}

func teamName(e Entrant) map[string][]int {
	if !e.IsTeam {
		return nil
	}
	return map[string][]int{strings.ToLower(Tidy(e.Name)): {wholeTeam}}
}

// spelt gives the spellings of an entrant's name and of its students'. A username
// counts as a name, since teachers name folders by it.
func spelt(spellings func(string) []string) keysOf {
	return func(e Entrant) map[string][]int {
		keys := map[string][]int{}
		add := func(name string, student int) {
			for _, key := range spellings(name) {
				keys[key] = append(keys[key], student)
			}
		}
		if len(e.Students) == 1 {
			add(e.Name, 0)
		} else {
			add(e.Name, wholeTeam)
		}
		for i, s := range e.Students {
			add(s.Name, i)
			for _, id := range s.IDs {
				if id.Kind == Username {
					add(id.Value, i)
				}
			}
		}
		return keys
	}
}

// sharing gives, for each found entrant, the known people who have one of its keys.
// It also counts the found entrants that each of those has a key in common with.
func (m *matcher) sharing(keys keysOf) (shared [][]person, rivals map[person]int) {
	index := map[string][]person{}
	for i, e := range m.known {
		for key, students := range keys(e) {
			for _, s := range students {
				index[key] = append(index[key], person{i, s})
			}
		}
	}
	shared = make([][]person, len(m.found))
	rivals = map[person]int{}
	for i, e := range m.found {
		for key := range keys(e) {
			shared[i] = append(shared[i], index[key]...)
		}
		shared[i] = distinct(shared[i])
		for _, p := range shared[i] {
			m.suggest(i, p)
			rivals[p]++
		}
	}
	return shared, rivals
}

func distinct(list []person) []person {
	slices.SortFunc(list, func(a, b person) int { return cmp.Or(a.entrant-b.entrant, a.student-b.student) })
	return slices.Compact(list)
}

// byKey matches by what is nearly as good as an ID, where no ID differs.
func (m *matcher) byKey(keys keysOf) {
	shared, rivals := m.sharing(keys)
	for i, e := range m.found {
		doubtful := func(p person) bool {
			return rivals[p] > 1 || m.taken[p] || m.kinds.differ(e, m.known[p.entrant])
		}
		if m.isOpen(i) {
			m.takeClosest(i, slices.DeleteFunc(shared[i], doubtful))
		}
	}
}

func (m *matcher) byName(keys keysOf) {
	shared, rivals := m.sharing(keys)
	for i, namesakes := range shared {
		if !m.isOpen(i) || len(namesakes) == 0 {
			continue
		}
		only := namesakes[0].entrant
		doubtful := func(p person) bool { return p.entrant != only || rivals[p] > 1 || m.taken[p] }
		if !slices.ContainsFunc(namesakes, doubtful) && !m.knownToDiffer(m.found[i], m.known[only]) {
			m.takeClosest(i, namesakes)
		}
	}
}

func (m *matcher) knownToDiffer(found, known Entrant) bool {
	a := slices.Collect(maps.Keys(emails(found)))
	b := slices.Collect(maps.Keys(emails(known)))
	emailsDiffer := len(a) > 0 && len(b) > 0 && !overlap(a, b)
	return emailsDiffer || m.kinds.differ(found, known)
}

// takeClosest matches a found entrant with the known one that has most of these people.
// A tie goes to the one of the same name, then to the smaller, and else to nobody.
func (m *matcher) takeClosest(found int, same []person) {
	inCommon := map[int]int{}
	for _, p := range distinct(slices.Clone(same)) {
		inCommon[p.entrant]++
	}
	sameTeam := func(known int) int {
		if m.known[known].IsTeam && SameName(m.known[known].Name, m.found[found].Name) {
			return 1
		}
		return 0
	}
	closer := func(a, b int) int {
		return cmp.Or(inCommon[b]-inCommon[a], sameTeam(b)-sameTeam(a), len(m.known[a].Students)-len(m.known[b].Students))
	}
	ranked := slices.SortedFunc(maps.Keys(inCommon), closer)
	if len(ranked) == 0 {
		return
	}
	if len(ranked) > 1 && closer(ranked[0], ranked[1]) == 0 {
		m.split[found] = len(m.found[found].Students) > 1
		return
	}
	m.result[found] = ranked[0]
	for _, p := range same {
		if p.entrant == ranked[0] {
			m.taken[p] = true
		}
	}
}

func (m *matcher) isOpen(found int) bool { return m.result[found] == Nobody && !m.split[found] }

func (m *matcher) suggest(found int, p person) {
	m.candidates[found] = append(m.candidates[found], p.entrant)
}

func (m *matcher) matching() Matching {
	result := Matching{Known: m.result, Candidates: map[int][]int{}}
	matched := make([]bool, len(m.known))
	for i, known := range m.result {
		if known != Nobody {
			matched[known] = true
			continue
		}
		result.Unmatched = append(result.Unmatched, i)
		slices.Sort(m.candidates[i])
		result.Candidates[i] = slices.Compact(m.candidates[i])
	}
	for i := range m.known {
		if !matched[i] {
			result.Missing = append(result.Missing, i)
		}
	}
	return result
}
