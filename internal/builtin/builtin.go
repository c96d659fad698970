// Package builtin gives the built-in bots their versions.
package builtin

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/dicearena/dicearena/bots"
)

// Anchor is the bot that every ladder puts at 1500.
const Anchor = "reference"

// Names lists the built-ins in alphabetical order.
func Names() []string { return bots.Names() }

// Version gives a built-in's version, or false if none has the name. A bot
// whose policy changes needs a new one, or its ratings would mix two bots.
func Version(name string) (string, bool) {
	if !slices.Contains(Names(), name) {
		return "", false
	}
	sum := sha256.Sum256([]byte("built-in " + name + ", policy 1"))
	return hex.EncodeToString(sum[:]), true
}
