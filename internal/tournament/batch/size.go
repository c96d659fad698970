package batch

import (
	"github.com/dicearena/dicearena/internal/game/hand"
)

// DecisionsPerSet estimates how often all the bots of a table are asked in a set.
func DecisionsPerSet(rules hand.Rules) float64 {
	players := float64(rules.Players())
	rounds := float64(rules.Rounds())
	if rounds == 0 {
		rounds = 1 + 0.9*players*float64(rules.Wins()-1)
	}
	return 1.8 * rounds * players * players
}

// ChunkSets is the most sets to play in one go: few enough matches for the
// processor's cache, and few enough decisions for the log of moves, at a byte each.
func ChunkSets(rules hand.Rules) int64 {
	const matches, decisions = 16384, 32e6
	return max(1, min(matches/int64(rules.Players()), int64(decisions/DecisionsPerSet(rules))))
}
