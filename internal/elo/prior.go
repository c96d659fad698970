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
	tiers := components(n, tables, true)
	for number, bots := range tiers {
		for _, bot := range bots {
			tier[bot] = number
		}
	}
	// The winners at a table have beaten each other, and so share a tier.
	top := func(t table) int { return tier[t.Bots[slices.Index(t.Wins, slices.Max(t.Wins))]] }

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

// components divides the bots into those that can all reach each other: by
// having won against, or else by having met. Each component is ascending.
func components(n int, tables []table, byWins bool) [][]int {
	leads := make([]bool, n*n)
	for _, t := range tables {
		for i, from := range t.Bots {
			if byWins && t.Wins[i] == 0 {
				continue
			}
			for _, to := range t.Bots {
				leads[from*n+to] = true
			}
		}
	}

	// Kosaraju's algorithm: one search forwards, then one backwards.
	seen := make([]bool, n)
	var search func(bot, own, other int, found []int) []int
	search = func(bot, own, other int, found []int) []int {
		if seen[bot] {
			return found
		}
		seen[bot] = true
		for next := range n {
			if leads[bot*own+next*other] {
				found = search(next, own, other, found)
			}
		}
		return append(found, bot)
	}
	var order []int
	for bot := range n {
		order = search(bot, n, 1, order)
	}
	clear(seen)
	var all [][]int
	for _, bot := range slices.Backward(order) {
		if found := search(bot, 1, n, nil); found != nil {
			slices.Sort(found)
			all = append(all, found)
		}
	}
	return all
}
