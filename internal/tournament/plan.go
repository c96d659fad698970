package tournament

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/internal/tournament/pairing"
	"github.com/dicearena/dicearena/internal/usage"
)

// SetLength gives each table of a plan at least so many matches, and keeps the first for replay.
// Either number may be 0 for its default, and replays negative for none.
func SetLength(plan *record.Plan, matches, replays int64) {
	players := int64(plan.Players)
	plan.Sets = (min(cmp.Or(matches, 10_000), 2*MaxMatches) + players - 1) / players
	plan.Replays = min(max(cmp.Or(replays, 100), 0), plan.MatchesPerTable())
}

// tablesOnTime is how many tables each bot gets when --max-time has to choose a sample.
const tablesOnTime = 100

// Pair chooses the format for the plan's gauntlets and a number of tables, which is 0 for all.
// With a time limit, a sample stands in for more tables than a tournament takes.
func Pair(plan *record.Plan, bots []string, tables int64, timed bool, notice func(string)) (pairing.Pairing, error) {
	var all pairing.Pairing = pairing.RoundRobin{}
	var gauntlet pairing.Gauntlet
	for _, name := range plan.Gauntlets {
		gauntlet = append(gauntlet, slices.Index(bots, name))
		all = gauntlet
	}
	sample := pairing.Sample{Size: tables, Seed: plan.Seed}
	count := all.Count(len(bots), plan.Players)
	if len(gauntlet) == 1 {
		sample.Gauntlet = &gauntlet[0]
	}
	if sample.Size == 0 && timed && count > MaxTables && len(gauntlet) <= 1 {
		sample.Size = int64(tablesOnTime * len(bots) / plan.Players)
		notice(fmt.Sprintf("the tables are too many, so a sample of %s is played; --tables sets its size", text.Count(sample.Size)))
	}
	switch least := sample.Least(len(bots), plan.Players); {
	case sample.Size == 0 || sample.Size >= count:
		return all, nil
	case len(gauntlet) > 1:
		return nil, usage.Errorf("--tables takes one --gauntlet at most")
	case sample.Size < least:
		return nil, usage.Errorf("--tables %d is too few: %d bots at tables of %d need %d, so that all are connected", sample.Size, len(bots), plan.Players, least)
	}
	return sample, nil
}
