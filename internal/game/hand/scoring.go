package hand

import "cmp"

// A scoring says how hands decide a match. Other packages ask for the one
// property that they need, and not for the name of the game.
type scoring struct {
	name         string
	points       bool // hands earn points; otherwise the best takes the round
	wins, rounds int  // the usual length of a match, by one of the two
}

var (
	dicePoker = &scoring{name: "Dice Poker", wins: defaultWins}
	pointy    = &scoring{name: "Pointy Poker Dice", points: true, rounds: defaultRounds}
)

func (r Rules) scoring() *scoring {
	if r.Has(Pointy) {
		return pointy
	}
	return dicePoker
}

// Game names the game that is played, for people.
func (r Rules) Game() string { return r.scoring().name }

// HasPoints reports whether a hand earns its category's points, whatever its
// faces, so that scores are points and not rounds won.
func (r Rules) HasPoints() bool { return r.scoring().points }

// HasHandToBeat reports whether a turn scores only by beating the round's other
// hands. Such a game cannot be played alone.
func (r Rules) HasHandToBeat() bool { return !r.scoring().points }

// Wins is the number of rounds that win a match, or 0 if it has a fixed length.
func (r Rules) Wins() int { return cmp.Or(int(r.wins), r.scoring().wins) }

// Rounds is the fixed length of a match, or 0 if it goes on until somebody has [Rules.Wins].
func (r Rules) Rounds() int { return cmp.Or(int(r.rounds), r.scoring().rounds) }

// An Aim is what the best hold makes the most of.
type Aim uint8

// The aims.
const (
	TakeRound  Aim = iota // the chance to take the round, draws replayed
	WinMatch              // the chance to win the match
	MostPoints            // the turn's mean points
)

// Aim says what perfect play plays for. With three players or more it is what
// the solver's heuristic plays for.
func (r Rules) Aim() Aim {
	switch {
	case r.HasHandToBeat():
		return TakeRound
	case r.Players() == 2:
		return WinMatch
	}
	return MostPoints
}
