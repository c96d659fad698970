package contest

import (
	"slices"
	"time"

	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

// A lineup says which entry stands for each entrant. Each choice is noEntry where there is none.
type lineup struct {
	contest *record.Contest
	entries *catalog
	ladder  *ladder
	final   *store.ContestTournament // nil until one has finished
}

// latest gives an entrant's latest entry that is not broken and of which holds is true.
func (l lineup) latest(entrant entrantID, holds func(entryID) bool) entryID {
	for _, entry := range l.entries.of(entrant) {
		if !l.ladder.broken(entry) && holds(entry) {
			return entry
		}
	}
	return noEntry
}

// newest gives the entry with which an entrant means to play.
func (l lineup) newest(entrant entrantID) entryID {
	return l.latest(entrant, func(entryID) bool { return true })
}

// current gives the entry by which an entrant is rated. A new one takes the
// place of an earlier one only when it has been seen to work.
func (l lineup) current(entrant entrantID) entryID {
	if l.final != nil {
		finalist := l.finalist(entrant)
		if finalist == nil {
			return noEntry
		}
		return finalist.Entry
	}
	for _, least := range [...]progress{tried, begun} {
		entry := l.latest(entrant, func(entry entryID) bool { return l.ladder.progressOf(entry) >= least })
		if entry != noEntry {
			return entry
		}
	}
	return noEntry
}

// described gives the entry by which an entrant is described, even if that is broken.
func (l lineup) described(entrant entrantID) entryID {
	entry := l.newest(entrant)
	if l.final != nil {
		entry = l.current(entrant)
	}
	all := l.entries.of(entrant)
	if entry == noEntry && len(all) > 0 {
		return all[0]
	}
	return entry
}

// finalist gives an entrant's part in the finished final, or nil.
func (l lineup) finalist(entrant entrantID) *record.Entrant {
	for i, e := range l.final.Entrants {
		if e.Entry != anchor && l.contest.Entry(e.Entry).Entrant == entrant {
			return &l.final.Entrants[i]
		}
	}
	return nil
}

// field gives the anchor and the entry that choose gives for each entrant, in the order of the entrants.
func (l lineup) field(choose func(entrantID) entryID) (entries []entryID) {
	if !l.contest.Settings.NoReference {
		entries = append(entries, anchor)
	}
	for _, entrant := range entrantsOf(l.contest) {
		if entry := choose(entrant); entry != noEntry {
			entries = append(entries, entry)
		}
	}
	return entries
}

// rated gives the field of the standings.
func (l lineup) rated() []entryID { return l.field(l.current) }

// playing gives the field of the ladder's next tables: each entrant's newest
// entry, less those that this machine has failed to run since some time.
func (l lineup) playing(since time.Time) []entryID {
	due := func(entry entryID) bool { return l.ladder.verdicts[entry].time.Before(since) }
	return l.field(func(entrant entrantID) entryID { return l.latest(entrant, due) })
}

// needed gives the bots whose tables still matter: those that are rated, and those that are playing.
func (l lineup) needed(since time.Time) map[botID]bool {
	bots := map[botID]bool{}
	for _, entry := range slices.Concat(l.rated(), l.playing(since)) {
		bots[l.entries.botOf(entry)] = true
	}
	return bots
}

// stalled gives the entries that the final, or before the close the ladder, left waiting because of the machine.
func (l lineup) stalled() (entries []entryID) {
	if !l.contest.Closed {
		return slices.DeleteFunc(l.field(l.newest), func(entry entryID) bool { return !l.ladder.stalled(entry) })
	}
	if !l.contest.Revealed || l.final == nil {
		return nil
	}
	for _, e := range l.final.Entrants {
		if e.Disqualified != nil && e.Disqualified.Reason == record.Waiting {
			entries = append(entries, e.Entry)
		}
	}
	return entries
}

// inDoubt reports whether an entry is its entrant's newest, is not proven, and has another to fall back on.
func (l lineup) inDoubt(entry entryID) bool {
	if l.ladder.progressOf(entry) == proven {
		return false
	}
	entrant := l.contest.Entry(entry).Entrant
	isOther := func(other entryID) bool { return l.entries.botOf(other) != l.entries.botOf(entry) }
	return entry == l.newest(entrant) && l.latest(entrant, isOther) != noEntry
}
