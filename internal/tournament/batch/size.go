package batch

import (
	"time"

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

// ChunkSets is the most sets that a bot with this time for a decision should
// play in one go: about a second's work, and few enough matches for the
// processor's cache.
//
// A batch has a view for each set. So where matches are long, a fast bot gets
// more work, or it would spend most of its time waiting for messages.
func ChunkSets(rules hand.Rules, decision time.Duration) int64 {
	const (
		matches, decisions, work = 16384, 6e6, time.Second
		mostDecisions, batchTime = 24e6, 50 * time.Microsecond
	)
	each, perSet := float64(max(decision, 1)), DecisionsPerSet(rules)
	usual := min(decisions, float64(work)/each) / perSet
	forBatches := min(float64(batchTime)/each, min(mostDecisions, 2*float64(work)/each)/perSet)
	return max(1, min(matches/int64(rules.Players()), int64(max(usual, forBatches))))
}
