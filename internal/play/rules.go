package play

import (
	"cmp"
	"slices"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/sdk"
)

// A HouseRule is one of the options that a table may agree on.
type HouseRule struct {
	Option  hand.Option
	Word    string // as in --rules
	Meaning string // a clause
	// PokerOnly is set if it means nothing where hands earn points.
	PokerOnly bool
}

// HouseRules lists them all.
func HouseRules() []HouseRule {
	return []HouseRule{
		{hand.AcesWild, "aces-wild", "sixes (aces) are wild", false},
		{hand.RollLimit, "roll-limit", "nobody rolls more often than the first player", false},
		{hand.ShortStraights, "short-straights", "four in a row is a straight", false},
		{hand.StraightHigh, "straight-high", "a straight beats a full house", false},
		{hand.Wraparound, "wraparound", "any five different faces are a straight", false},
		{hand.DeadBusts, "dead-busts", "all high-card hands are equal", true},
		{hand.FewerRolls, "fewer-rolls", "fewer rolls win between equal hands", true},
	}
}

// Title names the game and how it is won, as in "Dice Poker, first to 5 rounds".
func Title(rules sdk.Rules) string {
	game := hand.Rules(rules).Game()
	if rules.Rounds() > 0 {
		return game + ", most points in " + text.Plural(rules.Rounds(), "round")
	}
	return game + ", first to " + text.Plural(rules.Wins(), "round")
}

// Terms gives in words the rules that [Title] leaves out, the size of the table first.
func Terms(rules sdk.Rules) []string {
	terms := []string{text.Plural(rules.Players(), "player")}
	if rules.Players() == 1 {
		terms[0] = "Solitaire"
	}
	if rules.Ante() > 0 {
		terms = append(terms, "an ante of "+text.Plural(rules.Ante(), "chip"))
	}
	for _, rule := range HouseRules() {
		if hand.Rules(rules).Has(rule.Option) {
			terms = append(terms, rule.Meaning)
		}
	}
	return terms
}

// Ranking has an example of each category that the rules allow, best first.
// An example has wild dice only if there is no other.
func Ranking(rules sdk.Rules) []sdk.Hand {
	var examples []sdk.Hand
	for _, dice := range hand.Faces[:hand.Count] {
		h := rules.Rank(dice)
		i := slices.IndexFunc(examples, func(e sdk.Hand) bool { return e.Category() == h.Category() })
		if i < 0 {
			examples = append(examples, h)
		} else if !slices.Contains(dice[:], 6) && (sdk.Rules{}).Rank(dice).Category() == h.Category() {
			examples[i] = h
		}
	}
	slices.SortFunc(examples, func(a, b sdk.Hand) int { return cmp.Compare(b.Points(), a.Points()) })
	return examples
}
