// Package builtin gives the built-in bots their versions, and plays them.
package builtin

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"slices"

	"github.com/dicearena/dicearena/bots"
	"github.com/dicearena/dicearena/internal/bot/role"
	"github.com/dicearena/dicearena/sdk"
)

// Anchor is the bot that every ladder puts at 1500.
const Anchor = "reference"

func init() {
	role.Builtin.Take(func(name string) {
		if bot, ok := bots.Named(name); ok {
			sdk.Serve(bot)
		}
		if name != "" { // or else it is started only to see that it can be
			os.Exit(1)
		}
	})
}

// Names lists the built-ins in alphabetical order.
func Names() []string { return bots.Names() }

// policies counts each built-in's policies. A bot whose policy changes needs the
// next number, or its ratings would mix two bots.
var policies = map[string]int{"guide": 1, "largest-group": 1, "optimal": 1, "random": 1, "reference": 1, "stand": 1}

// Version gives a built-in's version, or false if none has the name.
func Version(name string) (string, bool) {
	if !slices.Contains(Names(), name) {
		return "", false
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "built-in %s, policy %d", name, policies[name]))
	return hex.EncodeToString(sum[:]), true
}
