package bots

import "github.com/dicearena/dicearena/sdk"

// Reference is the computer opponent that people know from playing online, and
// the anchor of every ladder. It ignores its rivals. It stands on a straight, a
// full house or five of a kind; else holds four faces in a row, even over a
// pair; else holds every die whose face shows twice or more, and wild aces.
func Reference(v sdk.View) sdk.Hold {
	hold, _ := reference(&v)
	return hold
}

func reference(v *sdk.View) (sdk.Hold, string) {
	switch v.Rules.Rank(v.Dice).Category() {
	case sdk.Straight, sdk.FullHouse, sdk.FiveOfAKind:
		return sdk.Stand(), "the hand uses all five dice"
	}
	if low := runOfFour(&v.Dice); low > 0 {
		return v.Dice.Keep(low, low+1, low+2, low+3), "four in a row may become a straight"
	}
	return matching(v)
}

// runOfFour gives the lowest face of the highest four in a row, or 0.
func runOfFour(d *sdk.Dice) int {
	var faces uint
	for _, face := range d {
		faces |= 1 << (face & 7)
	}
	for low := 3; low >= 1; low-- {
		if faces>>low&0b1111 == 0b1111 {
			return low
		}
	}
	return 0
}

func matching(v *sdk.View) (sdk.Hold, string) {
	hold := v.Dice.Matching()
	if v.Rules.AcesWild() && v.Dice.Count(6) > 0 {
		for i, face := range v.Dice {
			hold[i] = hold[i] || face == 6
		}
		return hold, "wild aces and matching dice can grow into a better hand"
	}
	if hold == (sdk.Hold{}) {
		return hold, "nothing is worth keeping"
	}
	return hold, "matching dice can grow into a better hand"
}
