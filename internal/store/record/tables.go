package record

import "iter"

// Seat lists the plan's tables. Each is its entrants' indexes, ascending.
func (p *Plan) Seat(tables iter.Seq[[]int]) {
	p.Seating = nil
	for table := range tables {
		for _, bot := range table {
			p.Seating = append(p.Seating, uint16(bot))
		}
	}
}

// TableCount is the number of tables, those of disqualified bots included.
func (p *Plan) TableCount() int { return len(p.Seating) / p.Players }

// BotsAt gives the indexes of a table's entrants, ascending.
func (p *Plan) BotsAt(table int) []int {
	bots := make([]int, p.Players)
	for i := range bots {
		bots[i] = int(p.Seating[table*p.Players+i])
	}
	return bots
}

// Tables yields each table's number and its entrants' indexes.
func (p *Plan) Tables() iter.Seq2[int, []int] {
	return func(yield func(int, []int) bool) {
		for table := range p.TableCount() {
			if !yield(table, p.BotsAt(table)) {
				return
			}
		}
	}
}

// ScheduledMatches gives the number of matches that were planned for each entrant.
func (p *Plan) ScheduledMatches() []int64 {
	matches := make([]int64, len(p.Entrants))
	for _, bots := range p.Tables() {
		if p.IsExact(bots) {
			continue
		}
		for _, bot := range bots {
			matches[bot] += p.MatchesPerTable()
		}
	}
	return matches
}

// PlannedMatches counts the matches of the tables that count.
func (p *Plan) PlannedMatches() (matches int64) {
	for _, bots := range p.Tables() {
		if p.Plays(bots) {
			matches += p.MatchesPerTable()
		}
	}
	return matches
}

// Has reports whether a chunk is part of the plan.
func (p *Plan) Has(k Key) bool {
	if k.Table < 0 || k.Table >= p.TableCount() {
		return false
	}
	return k.First >= 0 && k.Sets > 0 && k.Sets <= p.Sets-k.First
}
