package elo

import "slices"

// priorWins is less than one, so that a bot which never won stays below one
// which won once against the same rivals.
const priorWins = 0.5

// addPrior makes the fit finite, and returns each bot's tier.
//
// A tier is a set of bots among which chains of wins lead both ways. Between
// tiers every match went one way, and the likelihood grows for ever with the
// gap. Each tier therefore gets priorWins, shared by their size among the
// tables where it meets others. Data with one tier is left as it is.
func addPrior(n int, tables []table) []int {
	tier := make([]int, n)
	tiers := hasBeaten(n, tables).components()
	for number, bots := range tiers {
		for _, bot := range bots {
			tier[bot] = number
		}
	}
	// The winners at a table have beaten each other, and so share a tier.
	top := func(t table) int { return tier[t.Bots[t.winner()]] }

	across := make([]float64, len(tiers)) // matches against other tiers
	for _, t := range tables {
		upper := top(t)
		for _, bot := range t.Bots {
			if tier[bot] != upper {
				across[tier[bot]] += t.matches()
				across[upper] += t.matches()
			}
		}
	}
	for i := range tables {
		t := &tables[i]
		upper := top(*t)
		for seat, bot := range t.Bots {
			if tier[bot] == upper {
				continue
			}
			if t.prior == nil {
				t.prior = make([]float64, len(t.Bots))
			}
			t.prior[seat] = priorWins * t.matches() / min(across[upper], across[tier[bot]])
		}
	}
	return tier
}

// A relation says for each pair of n bots whether the first leads to the second.
type relation struct {
	n     int
	pairs []bool
}

func (r relation) leads(from, to int) bool { return r.pairs[from*r.n+to] }

// relate has each seat that qualifies lead to all the bots at its table.
func relate(n int, tables []table, qualifies func(t table, seat int) bool) relation {
	r := relation{n, make([]bool, n*n)}
	for _, t := range tables {
		for seat, from := range t.Bots {
			if !qualifies(t, seat) {
				continue
			}
			for _, to := range t.Bots {
				r.pairs[from*n+to] = true
			}
		}
	}
	return r
}

func hasMet(n int, tables []table) relation {
	return relate(n, tables, func(table, int) bool { return true })
}

func hasBeaten(n int, tables []table) relation {
	return relate(n, tables, func(t table, seat int) bool { return t.won(seat) > 0 })
}

// components divides the bots into those that can all reach each other. Each component is ascending.
// This is Kosaraju's algorithm: one search forwards, then one backwards.
func (r relation) components() [][]int {
	seen := make([]bool, r.n)
	var order []int
	for bot := range r.n {
		order = reach(bot, r.leads, seen, order)
	}
	clear(seen)
	backwards := func(from, to int) bool { return r.leads(to, from) }
	var all [][]int
	for _, bot := range slices.Backward(order) {
		found := reach(bot, backwards, seen, nil)
		if found != nil {
			slices.Sort(found)
			all = append(all, found)
		}
	}
	return all
}

// reach appends the unseen bots that one leads to, and then that one.
func reach(bot int, leads func(from, to int) bool, seen []bool, found []int) []int {
	if seen[bot] {
		return found
	}
	seen[bot] = true
	for next := range seen {
		if !seen[next] && leads(bot, next) {
			found = reach(next, leads, seen, found)
		}
	}
	return append(found, bot)
}
