package answers

import (
	"context"
	"math"

	"github.com/dicearena/dicearena/internal/game/hand"
)

// MissedElo bounds how far a bot's strength against reference is from its table's, with 95% confidence.
//
// The table plays some matches, and the bot is asked every view of them. Where it agrees in all
// of a match, it would have had the same result. So its chance to win differs from the table's
// by no more than the share of matches in which it does not agree. If none of n has shown
// that, the share is below ln(20)/n.
//
// A given chance is worth more Elo the further it is from even, so a table that is
// much stronger or weaker than reference plays more matches.
const MissedElo = 0.99

// recheckMatches are played again with a table from the cache, to see that nothing around the bot has changed.
const recheckMatches = 32

// leastChance is the lowest chance to win, or to lose, for which [MissedElo] holds. The matches grow without end towards 0.
const leastChance = 0.1

// agreementMatches is the n for [MissedElo] between equals. Solitaire, which has no Elo, plays as many as two seats.
func agreementMatches(rules hand.Rules) int {
	seats := max(rules.Players(), 2)
	return matchesAt(1/float64(seats), seats)
}

// matchesAt is the n for a table that has some chance to win. It takes each seat equally often.
func matchesAt(chance float64, seats int) int {
	chancePerElo := chance * (1 - chance) * math.Ln10 / 400
	matches := math.Log(20) / (MissedElo * chancePerElo)
	return seats * int(math.Ceil(matches/float64(seats)))
}

// matchesAfter is the n for a table that has won some of its first matches.
func matchesAfter(wins, played, seats int) int {
	if seats == 1 {
		return played
	}
	chance := float64(min(wins, played-wins)) / float64(played) // of the rarer result
	chance -= 2 * math.Sqrt(chance*(1-chance)/float64(played))  // the least that it may well be
	return max(played, matchesAt(max(chance, leastChance), seats))
}

// checkAgreement plays the matches for [MissedElo]. Against itself a weak table would need fewer,
// but would miss what only reference does, such as standing on its first roll.
func (q *inquiry) checkAgreement(ctx context.Context) error {
	rules := q.table.holds.Rules
	played := agreementMatches(rules)
	first := q.rehearse(0, played)
	if err := q.ask(ctx, first.addViews); err != nil {
		return err
	}
	needed := matchesAfter(first.wins, played, rules.Players())
	return q.ask(ctx, q.rehearse(played, needed).addViews)
}
