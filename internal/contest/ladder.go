package contest

import (
	"time"

	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

// A verdict is why an entry does not play.
type verdict struct {
	record.Disqualification
	tournament record.TournamentID // 0 for an entry that was refused as it came
	time       time.Time
}

// progress says how far a bot has come on the ladder.
type progress int

const (
	unplayed progress = iota
	begun             // it has played some matches
	tried             // in a tournament that has finished
	proven            // it has played a table to its end, and so is neither broken nor very slow
)

// A ladder is what all the tournaments before the final have shown.
type ladder struct {
	entries  *catalog
	verdicts map[entryID]verdict
	reached  map[botID]progress
	tables   map[tableKey]table
}

func newLadder(stored *store.ContestResults, entries *catalog) *ladder {
	l := &ladder{
		entries:  entries,
		verdicts: map[entryID]verdict{},
		reached:  map[botID]progress{botID(anchor): proven},
		tables:   map[tableKey]table{},
	}
	for i, e := range stored.Entries {
		if e.Refused != "" {
			why := record.Disqualification{Reason: e.Refused, Detail: e.Detail}
			l.verdicts[entryID(i+1)] = verdict{Disqualification: why}
		}
	}
	for _, t := range stored.Tournaments {
		if t.Stage == record.Ladder {
			l.addVerdicts(t)
			l.addTables(t)
		}
	}
	return l
}

func (l *ladder) addVerdicts(t *store.ContestTournament) {
	for _, e := range t.Entrants {
		switch {
		case e.Entry == anchor, l.broken(e.Entry):
		case e.Disqualified == nil:
			delete(l.verdicts, e.Entry) // it waits no longer
		case e.Disqualified.Reason != process.Withdrawn:
			l.verdicts[e.Entry] = verdict{*e.Disqualified, t.ID, t.Started}
		}
	}
}

func (l *ladder) addTables(t *store.ContestTournament) {
	for _, played := range l.entries.begunTables(t) {
		// Two processes may have played one table. Its dice were the same, so the longer counts.
		key := keyOfBots(played.bots)
		earlier, found := l.tables[key]
		if !found || played.sums.Matches() > earlier.sums.Matches() {
			l.tables[key] = played
		}
		reached := begun
		if played.complete() {
			reached = proven
		} else if t.Finished {
			reached = tried
		}
		for _, bot := range played.bots {
			l.reached[bot] = max(l.reached[bot], reached)
		}
	}
}

// broken reports whether an entry is out by its own fault.
func (l *ladder) broken(entry entryID) bool {
	v, ok := l.verdicts[entry]
	return ok && v.Reason != record.Waiting
}

// stalled reports whether the last try to play an entry failed because of the machine.
func (l *ladder) stalled(entry entryID) bool { return l.verdicts[entry].Reason == record.Waiting }

func (l *ladder) progressOf(entry entryID) progress { return l.reached[l.entries.botOf(entry)] }

// newcomersAt gives the bots of some entries that are not proven.
func (l *ladder) newcomersAt(entries []entryID) (bots []botID) {
	for _, entry := range entries {
		if l.progressOf(entry) < proven {
			bots = append(bots, l.entries.botOf(entry))
		}
	}
	return bots
}
