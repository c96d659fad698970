package reproduce

import (
	"slices"

	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/store/record"
)

// InTournament is [Command] for an entrant of a stored tournament, under that
// tournament's limits. It gives "" if there is no view.
func InTournament(plan *record.Plan, bot, line, dbFlag string) string {
	i := slices.IndexFunc(plan.Entrants, func(e record.Entrant) bool { return e.Name == bot })
	if i < 0 || line == "" {
		return ""
	}
	e := plan.Entrants[i]
	limits := process.Limits{PerBot: plan.PerBot}
	return Command(line, manifest.Argument(e.Name, e.Version, e.Origin), limits) + dbFlag
}
