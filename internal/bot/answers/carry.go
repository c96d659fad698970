package answers

import (
	"bytes"
	"encoding/gob"
	"fmt"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/game/position"
)

// This file lets a caller decide what the cache has of a bot.

var everyKind = [...]position.Kind{position.Usual, position.WithRivalRolls, position.WithLead}

// Forget drops all that the cache has of a bot's answers, so that it is asked again.
func Forget(bot *host.Bot) error {
	for _, kind := range everyKind {
		if err := writeEntry(entryName(bot, kind), nil); err != nil {
			return fmt.Errorf("cannot drop a bot's answers from the cache: %w", err)
		}
	}
	return nil
}

// carried is all that the cache has of one bot.
type carried struct {
	Format string
	Files  map[position.Kind][]byte
}

// Export gives what the cache has of a bot's answers, for [Import].
func Export(bot *host.Bot) ([]byte, error) {
	all := carried{Format: format, Files: map[position.Kind][]byte{}}
	for _, kind := range everyKind {
		if zipped, err := readFile(entryName(bot, kind)); err == nil {
			all.Files[kind] = zipped
		}
	}
	var exported bytes.Buffer
	err := gob.NewEncoder(&exported).Encode(all)
	return exported.Bytes(), err
}

// Import puts in the cache what [Export] gave for the same version, under the same rules and limits. What
// another release exported is left out, and so is what is damaged: the bot is then asked again.
func Import(bot *host.Bot, exported []byte) error {
	var all carried
	usable := gob.NewDecoder(bytes.NewReader(exported)).Decode(&all) == nil && all.Format == format
	if !usable {
		return nil
	}
	for kind, zipped := range all.Files {
		if err := writeFile(entryName(bot, kind), zipped); err != nil {
			return fmt.Errorf("cannot keep a bot's answers in the cache: %w", err)
		}
	}
	return nil
}
