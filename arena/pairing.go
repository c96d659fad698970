package arena

import (
	"fmt"
	"slices"

	"github.com/dicearena/dicearena/internal/bot/source"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament"
	"github.com/dicearena/dicearena/internal/tournament/pairing"
	"github.com/dicearena/dicearena/internal/ui/text"
	"github.com/dicearena/dicearena/internal/ui/usage"
)

// tablesOnTime is how many tables each bot gets when --max-time has to choose a sample.
const tablesOnTime = 100

// pairing chooses the format. With a time limit, a sample stands in for more tables than a tournament takes.
func (s Setup) pairing(plan *record.Plan, bots []string, timed bool, notice func(string)) (pairing.Pairing, error) {
	var all pairing.Pairing = pairing.RoundRobin{}
	var gauntlet pairing.Gauntlet
	for _, name := range plan.Gauntlets {
		gauntlet = append(gauntlet, slices.Index(bots, name))
		all = gauntlet
	}
	sample, count := pairing.Sample{Size: s.Tables, Seed: plan.Seed}, all.Count(len(bots), plan.Players)
	if len(gauntlet) == 1 {
		sample.Gauntlet = &gauntlet[0]
	}
	if sample.Size == 0 && timed && count > tournament.MaxTables && len(gauntlet) <= 1 {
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

// findGauntlets accepts a bot's name, or its path as it was entered.
func findGauntlets(wanted []string, entrants []source.Entrant) (found []string, err error) {
	for _, name := range wanted {
		if name == "" {
			continue
		}
		bot := slices.Index(names(entrants), name)
		if bot < 0 {
			bot = slices.IndexFunc(entrants, func(e source.Entrant) bool { return e.Path() == name })
		}
		if bot < 0 {
			return nil, tournament.NotEntered("--gauntlet", name, names(entrants))
		}
		if !slices.Contains(found, entrants[bot].Name) {
			found = append(found, entrants[bot].Name)
		}
	}
	return found, nil
}
