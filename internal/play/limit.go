package play

import (
	"slices"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

// Limit finds the turn that, under roll-limit, left the later ones of a round fewer rolls than
// usual. It gives its seat and a sentence that says so, or else [referee.Nobody] and "".
func Limit(rules sdk.Rules, round referee.Round, names []string) (seat int, sentence string) {
	first := slices.IndexFunc(round.Turns, func(t referee.Turn) bool { return !t.Forfeited })
	followed := first >= 0 && first+1 < len(round.Turns)
	if !hand.Rules(rules).Has(hand.RollLimit) || !followed {
		return referee.Nobody, ""
	}
	turn := round.Turns[first]
	switch len(turn.Steps) {
	case 1:
		return turn.Seat, names[turn.Seat] + " stood on the first roll, so under roll-limit nobody else gets a second."
	case 2:
		return turn.Seat, names[turn.Seat] + " stood on the second roll, so under roll-limit nobody else gets a third."
	}
	return referee.Nobody, ""
}
