package arena

import (
	"slices"

	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/tournament"
)

// findGauntlets accepts a bot's name, or its path as it was entered.
func findGauntlets(wanted []string, entrants []manifest.Manifest) (found []string, err error) {
	for _, name := range wanted {
		bot := slices.Index(names(entrants), name)
		if bot < 0 {
			bot = slices.IndexFunc(entrants, func(e manifest.Manifest) bool { return e.Shown == name })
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
