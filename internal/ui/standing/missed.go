package standing

// Missed is the bound on what a bot's table of answers can have missed, at a table of so many players.
// Solitaire has no Elo. With more than two, no number of matches bounds that of a bot that hardly ever wins or loses.
func Missed(players int) string {
	switch players {
	case 1:
		return "under 0.15% of its games"
	case 2:
		return "under 1 Elo"
	}
	return "under 1 Elo, if it wins 10% to 90% of its matches against reference"
}
