package hand

import (
	"cmp"
	"fmt"
	"strings"
)

// Rules says which game is played and how. The zero value is standard.
type Rules struct {
	options Option
	// Each number is 0 at its default, so that equal rules compare equal.
	players, wins, rounds, ante uint16
}

// An Option is a rule that is either in force or not.
type Option uint8

// The choice of game, and the house rules.
const (
	Pointy Option = 1 << iota
	AcesWild
	DeadBusts
	FewerRolls
	RollLimit
	ShortStraights
	StraightHigh
	Wraparound
)

const (
	defaultPlayers = 2
	defaultWins    = 5
	defaultRounds  = 5
)

// Has reports whether an option is in force.
func (r Rules) Has(o Option) bool { return r.options&o != 0 }

// Players is the number of seats.
func (r Rules) Players() int {
	if r.players == 0 {
		return defaultPlayers
	}
	return int(r.players)
}

// Ante is what each player pays before each round, or 0.
func (r Rules) Ante() int { return int(r.ante) }

// WithPlayers gives the same rules at a table of another size.
func (r Rules) WithPlayers(n int) (Rules, error) {
	r.players = 0
	return ParseRules(fmt.Sprintf("%s,players=%d", r, n))
}

// String gives the canonical name.
func (r Rules) String() string {
	var parts []string
	for _, w := range words {
		switch {
		case r.Has(w.option):
			parts = append(parts, w.name)
		case w.number != nil && *w.number(&r) != 0:
			parts = append(parts, fmt.Sprintf("%s=%d", w.name, *w.number(&r)))
		}
	}
	return cmp.Or(strings.Join(parts, ","), standard)
}
