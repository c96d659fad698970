package batch

import (
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/position"
)

// DecisionsPerSet estimates how often all the bots of a table are asked in a set.
func DecisionsPerSet(rules hand.Rules) float64 {
	players := float64(rules.Players())
	return position.ViewsPerMatch(rules) * players * players
}

// ChunkSets is the most sets to play in one go: few enough matches for the processor's cache.
func ChunkSets(rules hand.Rules) int64 { return setsWithin(rules, 16384) }

// SharedSets is the most where size saves more than the cache does: when many small tables are
// played together, or each job is a trip to a database.
func SharedSets(rules hand.Rules) int64 { return setsWithin(rules, 65536) }

// setsWithin also keeps the decisions few enough for the log of moves, at a byte each.
func setsWithin(rules hand.Rules, matches int64) int64 {
	const decisions = 32e6
	return max(1, min(matches/int64(rules.Players()), int64(decisions/DecisionsPerSet(rules))))
}
