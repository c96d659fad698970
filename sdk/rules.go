package sdk

import "github.com/dicearena/dicearena/internal/game/hand"

// Rules says which game is played and how. The zero value is standard Dice
// Poker: two players, first to five rounds.
type Rules hand.Rules

// ParseRules reads a comma-separated list of rules, such as
// "pointy,players=3,aces-wild", in any order and letter case.
func ParseRules(text string) (Rules, error) {
	r, err := hand.ParseRules(text)
	return Rules(r), err
}

// Rank judges dice in any order. Unrolled dice rank below everything. Under
// fewer-rolls the dice count as having taken all three rolls; see [Rules.RankAfter].
func (r Rules) Rank(d Dice) Hand { return r.rank(&d, hand.MaxRolls) }

// RankAfter is [Rules.Rank] for dice that took this many rolls, 1 to 3. The
// number matters only under fewer-rolls.
func (r Rules) RankAfter(d Dice, rolls int) Hand { return r.rank(&d, rolls) }

func (r Rules) rank(d *Dice, rolls int) Hand {
	h, ok := hand.Of((*[5]int)(d))
	if !ok {
		return Hand{}
	}
	ranking := hand.Rules(r).Ranking()
	return Hand{ranking.Strength[rollsOrAll(rolls)][h], h, ranking.Category[h], ranking.Points[h]}
}

func rollsOrAll(rolls int) int {
	if rolls < 1 || rolls > hand.MaxRolls {
		return hand.MaxRolls
	}
	return rolls
}

// String gives the canonical name, which [ParseRules] reads back.
func (r Rules) String() string { return hand.Rules(r).String() }

// MarshalText gives the canonical name.
func (r Rules) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads what [ParseRules] does.
func (r *Rules) UnmarshalText(text []byte) error {
	parsed, err := ParseRules(string(text))
	if err == nil {
		*r = parsed
	}
	return err
}

// Pointy reports whether the game is Pointy Poker Dice rather than Dice Poker.
func (r Rules) Pointy() bool { return hand.Rules(r).Has(hand.Pointy) }

// Players is the number of seats, 1 to 8.
func (r Rules) Players() int { return hand.Rules(r).Players() }

// Wins is the number of rounds that win a match of Dice Poker, and 0 in Pointy.
func (r Rules) Wins() int { return hand.Rules(r).Wins() }

// Rounds is the length of a match of Pointy, and 0 in Dice Poker.
func (r Rules) Rounds() int { return hand.Rules(r).Rounds() }

// Ante is the number of chips that each player pays before each round, or 0.
func (r Rules) Ante() int { return hand.Rules(r).Ante() }

// AcesWild reports whether each 6 counts as the face that makes the best hand.
func (r Rules) AcesWild() bool { return hand.Rules(r).Has(hand.AcesWild) }

// DeadBusts reports whether all high-card hands are equal.
func (r Rules) DeadBusts() bool { return hand.Rules(r).Has(hand.DeadBusts) }

// FewerRolls reports whether, of equal hands, the one with fewer rolls wins.
func (r Rules) FewerRolls() bool { return hand.Rules(r).Has(hand.FewerRolls) }

// RollLimit reports whether later seats get no more rolls than the first used.
func (r Rules) RollLimit() bool { return hand.Rules(r).Has(hand.RollLimit) }

// ShortStraights reports whether four faces in a row are a straight.
func (r Rules) ShortStraights() bool { return hand.Rules(r).Has(hand.ShortStraights) }

// StraightHigh reports whether a straight beats a full house.
func (r Rules) StraightHigh() bool { return hand.Rules(r).Has(hand.StraightHigh) }

// Wraparound reports whether any five different faces are a straight.
func (r Rules) Wraparound() bool { return hand.Rules(r).Has(hand.Wraparound) }
