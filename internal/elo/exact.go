package elo

import "slices"

// Odds are one bot's exact result in a match at a table of one or two.
type Odds struct {
	// Win and Forfeit are chances over all seats, and FirstSeat is that to win from the first.
	Win, FirstSeat, Forfeit float64
	Points                  float64 // the mean, in Pointy
}

// leastChance is what the fit takes a smaller one for, so that every rating is finite.
// It is a gap of 2,800 Elo.
const leastChance = 1e-7

// weighed sums one bot's odds at its exact tables, each times the matches that it weighs as.
type weighed struct {
	Odds
	matches float64
	raised  bool // one of its chances is below leastChance
}

// AddExact counts a table that was computed, with the odds of each of its bots. It weighs as so many
// matches in the fit. It keeps neither list.
func (b *Board) AddExact(places []int, matches int64, odds []Odds) {
	weight := float64(matches)
	expected := make([]float64, len(places))
	for i, o := range odds {
		expected[i] = weight * max(o.Win, leastChance)
		sum := &b.exact[places[i]]
		sum.matches += weight
		sum.raised = sum.raised || o.Win < leastChance
		sum.Win += weight * o.Win
		sum.FirstSeat += weight * o.FirstSeat
		sum.Forfeit += weight * o.Forfeit
		sum.Points += weight * o.Points
	}
	if len(places) > 1 {
		b.exactTables = append(b.exactTables, Table{Bots: slices.Clone(places), Expected: expected})
	}
}

// SetAnswers gives a bot the fingerprint of its answers. Bots that have the same are
// one player to the fit, so that no luck against others sets them apart.
func (b *Board) SetAnswers(place int, fingerprint string) { b.answers[place] = fingerprint }

// players gives, for each place, the first that has the same answers.
func (b *Board) players() []int {
	players := make([]int, len(b.bots))
	first := map[string]int{}
	for place, fingerprint := range b.answers {
		players[place] = place
		if fingerprint == "" || !b.IsRanked(place) {
			continue
		}
		if twin, known := first[fingerprint]; known {
			players[place] = twin
		} else {
			first[fingerprint] = place
		}
	}
	return players
}

// between gives the tables with each bot's player in its place, less those at which a player meets itself.
func between(players []int, tables []Table) []Table {
	isTwin := func(place int) bool { return players[place] != place }
	for i := range tables {
		t := &tables[i]
		if !slices.ContainsFunc(t.Bots, isTwin) {
			continue
		}
		t.Bots = slices.Clone(t.Bots)
		for seat, place := range t.Bots {
			t.Bots[seat] = players[place]
		}
	}
	return slices.DeleteFunc(tables, func(t Table) bool { return t.Bots[0] == t.Bots[1] })
}

// chances gives a bot's over all its tables, or nil if none of them is exact.
func (b *Board) chances(place int) *Chances {
	exact := b.exact[place]
	if exact.matches == 0 {
		return nil
	}
	played := b.sums[place]
	seats := float64(b.rules.Players())
	matches := exact.matches + float64(b.sets[place])*seats
	c := &Chances{
		Chance:        (exact.Win + float64(played.Wins())) / matches,
		ForfeitChance: (exact.Forfeit + float64(played.Forfeits)) / matches,
	}
	bySeat := []float64{exact.FirstSeat, max(2*exact.Win-exact.FirstSeat, 0)}
	for seat, wins := range played.SeatWins {
		c.SeatChances = append(c.SeatChances, (bySeat[seat]+seats*float64(wins))/matches)
	}
	return c
}
