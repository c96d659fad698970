package contest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/analysis/mark"
	"github.com/dicearena/dicearena/internal/analysis/remedy"
	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/store/record"
)

// This file holds the ladder and the final to the limit of forfeits. A tournament of the
// ladder has only some of a bot's tables, so it cannot tell.

// A suspect is a bot that is over the limit at some table.
type suspect struct {
	// Both have all the matches that it is to have, and exact only the forfeits that owe nothing to luck.
	exact, all host.Forfeits
	// example is from a table at which it is over the limit.
	example mark.FaultChance
}

// isOver gives the share of its matches that it forfeits, and reports whether that is too many.
func (s *suspect) isOver() (share float64, over bool) {
	forfeits, matches := s.all.WithoutWorstRival()
	if matches == 0 {
		return 0, false
	}
	computed, computedOf := s.exact.WithoutWorstRival()
	exactlyOver := computed > host.ForfeitLimit*float64(computedOf)
	return forfeits / float64(matches), exactlyOver || host.SurelyOverLimit(int64(forfeits), matches)
}

// add takes in a table that is to have so many matches.
func (s *suspect) add(t seatedTable, seat int, matches int64) {
	var classmates []int
	for i, bot := range t.bots {
		if i != seat && bot != botID(anchor) {
			classmates = append(classmates, int(bot))
		}
	}
	var computed float64
	if t.isExact() {
		computed = t.forfeitsOf(seat)
	}
	s.exact.Add(classmates, computed, matches)
	s.all.Add(classmates, t.forfeitsOf(seat), matches)
}

// unrankForfeiters stores the verdict on each version that forfeits too often, and reports whether there was any.
func (s *session) unrankForfeiters(ctx context.Context, r *reading) (changed bool, err error) {
	field := r.lineup.field(r.lineup.contender)
	suspects, err := r.suspectsAmong(r.entries.distinct(field))
	if err != nil {
		return false, err
	}
	for _, entry := range field {
		found := suspects[r.entries.botOf(entry)]
		if found == nil || !r.lineup.mayLoseRank(entry) {
			continue
		}
		share, over := found.isOver()
		if !over {
			continue
		}
		verdict := r.unranking(entry, share, found.example)
		key := record.JudgementKey{Version: r.entries.versionOf(entry), Occasion: record.AmongRivals}
		if err := s.save(ctx, key, judgedAsOf(r.Contest, key.Version), summary{Judgement: verdict}); err != nil {
			return changed, err
		}
		changed = true
		s.host.Notice(fmt.Sprintf("version %s of %s loses its rank: %s", short(key.Version), r.entries.nameOf(entry), verdict.Reason))
	}
	return changed, nil
}

// mayLoseRank is false where the organiser or an earlier release has had the last word.
func (l *lineup) mayLoseRank(entry entryID) bool {
	if entry == anchor || l.isFixed(entry) || l.contest.Entry(entry).Forced {
		return false
	}
	return l.isJudged(entry)
}

// suspectsAmong sums their forfeits at the tables of a field. A match that is yet to
// come counts as no forfeit, so that no verdict depends on which table was played first.
func (r *reading) suspectsAmong(field []entryID) (map[botID]*suspect, error) {
	present := r.entries.setOf(field)
	suspects := map[botID]*suspect{}
	for _, t := range r.tables().list {
		for seat, bot := range t.bots {
			isOver := t.forfeitsOf(seat) > host.ForfeitLimit*float64(t.weight())
			if isOver && suspects[bot] == nil && present.hasAll(t.bots) {
				suspects[bot] = &suspect{example: t.faultOf(seat)}
			}
		}
	}
	if len(suspects) == 0 {
		return nil, nil
	}
	tables, err := r.allTables(field)
	matches := emptyPlan(r.Settings, r.rules).MatchesPerTable()
	for _, t := range tables {
		for seat, bot := range t.bots {
			if suspects[bot] != nil && present.hasAll(t.bots) {
				suspects[bot].add(t, seat, matches)
			}
		}
	}
	return suspects, err
}

// allTables gives those of the final, or else those that the ladder has and is to have for a
// field. One that is not begun has only its bots.
func (r *reading) allTables(field []entryID) (all []seatedTable, err error) {
	var planned [][]entryID
	if r.final != nil {
		planned = plannedTables(r.final.Plan)
	} else {
		planned, err = planner{r}.missingTables(field)
		for _, t := range r.unfinished(record.Ladder) {
			planned = append(planned, plannedTables(t.Plan)...)
		}
	}
	all = slices.Clone(r.tables().list)
	seen := map[tableKey]bool{}
	for _, entries := range planned {
		key := r.entries.keyOf(entries)
		if _, begun := r.tables().find(key); !begun && !seen[key] {
			all = append(all, seatedTable{bots: r.entries.botsOf(entries)})
		}
		seen[key] = true
	}
	return all, err
}

// forfeitsOf counts those of one of the table's bots, among the matches that the table counts as.
func (t table) forfeitsOf(seat int) float64 {
	switch {
	case t.isExact():
		return t.odds[seat].Forfeit * float64(t.weight())
	case t.sums == nil:
		return 0
	}
	return float64(t.sums.Tallies[seat].Forfeits)
}

// faultOf gives an example of the commonest fault of one of the table's bots, in its tournament.
func (t table) faultOf(seat int) (example mark.FaultChance) {
	var most float64
	consider := func(bot int, weight float64, f mark.FaultChance) {
		if bot == t.seated[seat] && weight >= most {
			most = weight
			example = f
		}
	}
	for _, f := range t.in.Failings {
		consider(f.Bot, f.Share, mark.FaultChance{Reason: f.Reason, Detail: f.Detail, View: f.View})
	}
	for _, f := range t.in.Faults {
		consider(f.Bot, float64(f.Count), mark.FaultChance{Reason: f.Reason, Detail: f.Detail, View: f.View})
	}
	return example
}

// unranking words the verdict on an entry that forfeits a share of its matches.
func (r *reading) unranking(entry entryID, share float64, example mark.FaultChance) mark.Judgement {
	bot := manifest.Manifest{Record: manifestOf(r.Entry(entry))}
	failure := remedy.Failure{Bot: bot, Spec: new(process.Spec), Reason: example.Reason, Detail: example.Detail}
	where := "on the ladder"
	if r.final != nil {
		where = "in the final"
	}
	detail, _, _ := strings.Cut(example.Detail, "\nTraceback")
	const words = "it forfeits at least %.1f%% of its matches %s, and a bot may forfeit one in ten at most. It failed %s\nWhat to change: %s"
	reason := fmt.Sprintf(words, 100*share, where, detail, failure.Advice().Fix)
	return mark.Judgement{Status: mark.Disqualified, Reason: reason, Faults: []mark.FaultChance{example}}
}
