package contest

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/dicearena/dicearena/internal/analysis/duel"
	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/store"
	"github.com/dicearena/dicearena/internal/store/record"
)

// A summary is what a contest keeps of a judgement, but for its mistakes. It is stored as JSON, whose names never change.
type summary struct {
	mark.Judgement
	// AnyForfeits means that the version was measured however often it forfeited.
	AnyForfeits bool `json:"any_forfeits,omitempty"`
	// MatchTime is roughly what a match of an estimate took. It bears only on what is played when.
	MatchTime time.Duration `json:"match_time_ns,omitempty"`

	answers []byte // of a new one that is exact
}

// A judgement is a stored one, with its summary read.
type judgement struct {
	summary
	key    record.JudgementKey
	stored *record.Judgement
}

// starts reports whether the bot got as far as to be shown a view.
func starts(j mark.Judgement) bool {
	return j.Status != mark.Disqualified || j.Faults[0].View != ""
}

// readJudgements reads no summary again that is known.
func readJudgements(stored record.Judgements, known map[record.JudgementKey]*judgement) (map[record.JudgementKey]*judgement, error) {
	all := make(map[record.JudgementKey]*judgement, len(stored))
	for key, row := range stored {
		j := known[key]
		if j == nil || j.stored != row {
			j = &judgement{key: key, stored: row}
			if len(row.Summary) == 0 {
				continue // only its answers are known
			}
			if err := json.Unmarshal(row.Summary, &j.summary); err != nil {
				return nil, fmt.Errorf("the judgement of version %s is damaged: %w", short(key.Version), err)
			}
		}
		all[key] = j
	}
	return all, nil
}

// A stop is why a tournament did not let a bot play on.
type stop struct {
	record.Disqualification
	tournament record.TournamentID
	entry      entryID
	// amongRivals means that it failed in matches. Rivals had a part in those, so it costs the rank and never the mark.
	amongRivals bool
}

// newStop gives that of an entrant who is out. One from before entries were judged is the only verdict that there is.
func newStop(t *store.ContestTournament, e record.Entrant) *stop {
	amongRivals := e.Disqualified.Match != 0 && t.AsOf != 0
	return &stop{*e.Disqualified, t.ID, e.Entry, amongRivals}
}

// isOurs reports whether the machine was the cause, and not the bot.
func (s *stop) isOurs() bool { return s.Reason == record.Waiting }

// Verdicts say which entries work and which have their marks, by all that still counts.
type verdicts struct {
	contest    *record.Contest
	entries    *catalog
	judgements map[record.JudgementKey]*judgement
	stops      map[botID]*stop
}

// addStops takes in those of a tournament that is later than all before.
func (v *verdicts) addStops(t *store.ContestTournament) {
	for _, e := range t.Entrants {
		if e.Entry == anchor || t.AsOf < judgedSince(v.contest, e.Version) {
			continue
		}
		bot := v.entries.botOf(e.Entry)
		earlier := v.stops[bot]
		switch {
		case earlier != nil && !earlier.isOurs() && earlier.entry == e.Entry:
		case e.Disqualified == nil:
			delete(v.stops, bot)
		case e.Disqualified.Reason != process.Withdrawn:
			v.stops[bot] = newStop(t, e)
		}
	}
}

// ejection gives the stop that is a bot's own fault, or nil.
func (v *verdicts) ejection(entry entryID) *stop {
	if s := v.stops[v.entries.botOf(entry)]; s != nil && !s.isOurs() {
		return s
	}
	j := v.found(entry, record.AmongRivals)
	if j == nil || v.contest.Entry(entry).Forced {
		return nil
	}
	why := record.Disqualification{Reason: j.Faults[0].Reason, Detail: j.Reason, View: j.Faults[0].View}
	return &stop{Disqualification: why, entry: entry, amongRivals: true}
}

// unranked reports whether an entry has lost its rank, and only that.
func (v *verdicts) unranked(entry entryID) bool {
	out := v.ejection(entry)
	return out != nil && out.amongRivals && !v.contest.Entry(entry).Forced
}

// stall gives the stop by which a bot's last tournament left it waiting, or nil.
func (v *verdicts) stall(entry entryID) *stop {
	if s := v.stops[v.entries.botOf(entry)]; s != nil && s.isOurs() {
		return s
	}
	return nil
}

// found gives one of an entry's judgements, or nil if it has none that counts.
func (v *verdicts) found(entry entryID, occasion record.Occasion) *judgement {
	return v.foundOf(v.entries.versionOf(entry), occasion)
}

func (v *verdicts) foundOf(version string, occasion record.Occasion) *judgement {
	j := v.judgements[record.JudgementKey{Version: version, Occasion: occasion}]
	if j == nil || j.stored.AsOf < judgedSince(v.contest, version) {
		return nil
	}
	return j
}

// isJudged reports whether an entry has its verdict.
func (v *verdicts) isJudged(entry entryID) bool {
	j := v.found(entry, record.HandIn)
	return j != nil && j.stored.Settled
}

// against gives the judgement that disqualifies an entry, or nil.
func (v *verdicts) against(entry entryID) *judgement {
	forced := v.contest.Entry(entry).Forced
	for _, occasion := range [...]record.Occasion{record.HandIn, record.Again, record.Closing} {
		j := v.found(entry, occasion)
		if j == nil || j.Status != mark.Disqualified {
			continue
		}
		if !forced || !starts(j.Judgement) {
			return j
		}
	}
	return nil
}

// broken reports whether an entry is out by its own fault.
func (v *verdicts) broken(entry entryID) bool {
	e := v.contest.Entry(entry)
	ejected := v.ejection(entry) != nil && !e.Forced && !v.unranked(entry)
	return e.Refused != "" || ejected || v.against(entry) != nil
}

// measure gives the judgement from which an entry's mark follows, or nil if there is none yet.
// It may be one that says why there can be no mark.
func (v *verdicts) measure(entry entryID) *judgement {
	for _, occasion := range [...]record.Occasion{record.Closing, record.Again, record.HandIn} {
		j := v.found(entry, occasion)
		if j == nil || !j.stored.Settled || j.Status == mark.Disqualified && starts(j.Judgement) {
			continue
		}
		if j.Exact {
			return j
		}
		// A student could hand in one bot until its estimate is lucky, so a closed contest takes only its own.
		onFreshDice := occasion == record.Closing || !v.contest.Closed
		if onFreshDice && j.stored.AsOf >= v.contest.Amendments.Scale {
			return j
		}
	}
	return nil
}

// remeasuring is the occasion of a judgement that is wanted for a mark, and not for a verdict.
func (v *verdicts) remeasuring() record.Occasion {
	if v.contest.Closed {
		return record.Closing
	}
	return record.Again
}

// slowMatch is far above what a match of an ordinary Python bot takes.
const slowMatch = 20 * time.Millisecond

// A speed says what an entry's tables cost.
type speed int

const (
	computed speed = iota
	ordinary
	slow
)

func (v *verdicts) speedOf(entry entryID) speed {
	j := v.found(entry, record.HandIn)
	if entry == anchor || j == nil {
		return computed
	}
	for _, fault := range j.Faults {
		if fault.Reason == process.Timeout {
			return slow // each tournament waits for those again
		}
	}
	switch {
	case j.Exact:
		return computed
	case j.Why == duel.WhySlow, j.MatchTime > slowMatch:
		return slow
	}
	return ordinary
}
