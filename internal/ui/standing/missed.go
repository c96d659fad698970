package standing

// Missed is the bound on what a bot's table of answers can have missed, at a table of so many players.
// The same share of matches is worth more Elo between unequal bots, and solitaire has no Elo.
func Missed(players int) string {
	if players == 1 {
		return "under 0.15% of its games"
	}
	return "under 1 Elo between equals"
}
