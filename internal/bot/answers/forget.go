package answers

import (
	"fmt"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/game/position"
)

// Forget drops all that the cache has of a bot's answers, so that it is asked again.
func Forget(bot *host.Bot) error {
	if bot.Builtin {
		return nil
	}
	for _, kind := range []position.Kind{position.Usual, position.WithRivalRolls, position.WithLead} {
		if err := writeEntry(entryName(bot, kind), nil); err != nil {
			return fmt.Errorf("cannot drop a bot's answers from the cache: %w", err)
		}
	}
	return nil
}
