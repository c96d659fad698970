package standing

// Missed is the bound on what a bot's table of answers can have missed, at a table of so many players.
// No number of matches bounds the Elo of a bot that hardly ever wins or loses, and solitaire has no Elo.
func Missed(players int) string {
	if players == 1 {
		return "under 0.15% of its games"
	}
	return "under 1 Elo, if it beats reference in 10% to 90% of matches"
}
