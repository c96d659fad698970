package contest

import (
	"slices"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

// A lineup says which entry stands for each entrant. Each choice is noEntry where there is none.
type lineup struct {
	*verdicts
	ladder *ladder
	// seats are those of the finished final, by bot. They are nil until there is one.
	seats map[botID]*record.Entrant
	// fixed has the entries of a final that was played before entries were judged.
	// Its results stand, so no judgement changes who was in it.
	fixed map[entrantID]entryID
}

// seat takes in a finished final that is later than all before.
func (l *lineup) seat(final *store.ContestTournament) {
	l.seats = map[botID]*record.Entrant{}
	for i, e := range final.Entrants {
		l.seats[l.entries.botOf(e.Entry)] = &final.Entrants[i]
		leftWaiting := e.Disqualified != nil && e.Disqualified.Reason == record.Waiting
		if final.AsOf == 0 && e.Entry != anchor && !leftWaiting {
			l.fixed[l.contest.Entry(e.Entry).Entrant] = e.Entry
		}
	}
}

func (l *lineup) isFixed(entry entryID) bool { return l.fixed[l.contest.Entry(entry).Entrant] == entry }

// inFinal reports whether an entry's bot has a seat in the finished final.
func (l *lineup) inFinal(entry entryID) bool { return l.seats[l.entries.botOf(entry)] != nil }

// latest gives an entrant's latest entry that is not broken and of which holds is true.
func (l *lineup) latest(entrant entrantID, holds func(entryID) bool) entryID {
	for _, entry := range l.entries.of(entrant) {
		if !l.broken(entry) && holds(entry) {
			return entry
		}
	}
	return noEntry
}

// newest gives the entry that is to count for an entrant: its mark is theirs.
func (l *lineup) newest(entrant entrantID) entryID {
	if entry, ok := l.fixed[entrant]; ok {
		return entry
	}
	return l.latest(entrant, func(entryID) bool { return true })
}

// contender gives the entry that is to play for an entrant. It is the newest, unless that has lost its rank.
func (l *lineup) contender(entrant entrantID) entryID {
	if entry, ok := l.fixed[entrant]; ok {
		return entry
	}
	return l.latest(entrant, func(entry entryID) bool { return !l.unranked(entry) })
}

// current gives the entry by which an entrant is ranked. On the ladder, a new one
// takes the place of an earlier one when it has a table.
func (l *lineup) current(entrant entrantID) entryID {
	if l.seats == nil {
		return l.latest(entrant, func(entry entryID) bool { return l.ladder.hasTable(entry) && !l.unranked(entry) })
	}
	entry := l.contender(entrant)
	if entry == noEntry || !l.inFinal(entry) {
		return noEntry
	}
	return entry
}

// described gives the entry by which an entrant is described, even if that is broken.
func (l *lineup) described(entrant entrantID) entryID {
	entry := l.newest(entrant)
	all := l.entries.of(entrant)
	if entry != noEntry || len(all) == 0 {
		return entry
	}
	// The final's seed followed from the one that it seated.
	return all[max(slices.IndexFunc(all, l.inFinal), 0)]
}

// mayPlay reports whether an entry that is to count is ready for its tables.
func (l *lineup) mayPlay(entry entryID) bool {
	return entry == anchor || l.isFixed(entry) || l.isJudged(entry) && l.ejection(entry) == nil
}

// lacks gives the judgement that an entry is to have next, if any.
func (l *lineup) lacks(entry entryID) (occasion record.Occasion, lacking bool) {
	if !l.isJudged(entry) && !l.isFixed(entry) {
		return record.HandIn, true
	}
	occasion = l.remeasuring()
	if l.unranked(entry) && l.found(entry, occasion) == nil {
		return occasion, true // to see whether it now fails by itself too
	}
	return occasion, l.measure(entry) == nil
}

// chosen gives the entry that choose gives for each entrant, in the order of the entrants.
func (l *lineup) chosen(choose func(entrantID) entryID) (entries []entryID) {
	for _, entrant := range entrantsOf(l.contest) {
		if entry := choose(entrant); entry != noEntry {
			entries = append(entries, entry)
		}
	}
	return entries
}

// counting gives the entries that are to have a mark, and then those that are to have a rank.
func (l *lineup) counting() []entryID {
	return slices.Concat(l.chosen(l.newest), l.chosen(l.contender))
}

// field is chosen, with the anchor first.
func (l *lineup) field(choose func(entrantID) entryID) []entryID {
	if l.contest.Settings.NoReference {
		return l.chosen(choose)
	}
	return append([]entryID{anchor}, l.chosen(choose)...)
}

// rated gives the field of the standings.
func (l *lineup) rated() []entryID { return l.field(l.current) }

// playing gives the field of the ladder's next tables, with one entry for each bot.
func (l *lineup) playing() []entryID {
	ready := slices.DeleteFunc(l.field(l.contender), func(entry entryID) bool { return !l.mayPlay(entry) })
	return l.entries.distinct(ready)
}

// finalists gives the field of the final, by name, with one entry for each bot.
func (l *lineup) finalists() []entryID {
	isOut := func(entry entryID) bool { return entry != anchor && !l.isFixed(entry) && l.ejection(entry) != nil }
	entries := slices.DeleteFunc(l.field(l.contender), isOut)
	return l.entries.sortedByName(l.entries.distinct(entries))
}

// needed gives the bots whose tables still matter: those that are rated, and those that are to be.
func (l *lineup) needed() botSet {
	return l.entries.setOf(slices.Concat(l.rated(), l.field(l.contender)))
}
