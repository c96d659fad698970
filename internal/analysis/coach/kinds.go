package coach

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/game/hand"
)

var (
	numberWords   = [...]string{"no", "one", "two", "three", "four", "five"}
	rollWords     = [...]string{1: "first", 2: "second"}
	standingWords = [...]string{behind: ", behind", level: ", level", ahead: ", ahead"}
)

// kind words a wrong hold so that wrong holds with one remedy read alike.
func (s wrongHold) kind(rules hand.Rules) string {
	switch {
	case s.last && s.standing == ahead && s.best < hand.Count:
		return "already ahead in the last seat: you roll on, best is to stand"
	case s.last && s.standing == behind && s.keep < hand.Count:
		return "behind in the last seat: you stand, best is to roll on"
	case s.standing == behind && s.keep < hand.Count:
		return "behind in a middle seat: you stand, best is to roll on"
	}
	category := strings.ReplaceAll(rules.Ranking().Category[s.hand].String(), "-", " ")
	where := rollWords[s.rolls] + " roll, " + category + standingWords[s.standing]
	keep := describe(rules, s.hand, s.keep)
	best := describe(rules, s.hand, s.best)
	did := "hold " + keep
	switch {
	case s.keep < hand.Count:
		did = "stand"
	case s.keep == hand.Nothing:
		did = "roll all five"
	}
	switch {
	case s.best < hand.Count:
		best = "to stand"
	case s.best == hand.Nothing:
		best = "to roll all five"
	case keep == best:
		best = "the same with other faces"
	}
	return fmt.Sprintf("%s: you %s, best is %s", where, did, best)
}

// faceCounts counts each face, and wild aces apart from them.
func faceCounts(rules hand.Rules, faces []int) (counts [7]int, wild int) {
	for _, face := range faces {
		counts[face]++
	}
	if rules.Has(hand.AcesWild) {
		wild = counts[6]
		counts[6] = 0
	}
	return counts, wild
}

// describe names some of a hand's dice by their part in it, not by their faces.
func describe(rules hand.Rules, h uint8, keep hand.Keep) string {
	has, wild := faceCounts(rules, hand.Faces[h][:])
	kept, keptWild := faceCounts(rules, keep.Faces())
	var parts []string
	switch {
	case keptWild == 0:
	case keptWild < wild:
		parts = append(parts, "only some wild aces")
	default:
		parts = append(parts, "the wild aces")
	}
	var singles []int
	for face, n := range kept {
		if n == 1 {
			singles = append(singles, face)
		}
	}
	groups := describeGroups(rules, has, kept)
	parts = append(parts, groups...)
	switch {
	case len(singles) == 0:
	case len(groups) == 0:
		parts = append(parts, describeSingles(has, singles))
	case len(singles) == 1:
		parts = append(parts, "a kicker")
	default:
		parts = append(parts, numberWords[len(singles)]+" kickers")
	}
	return strings.Join(parts, " and ")
}

// describeGroups names the kept dice that match each other.
func describeGroups(rules hand.Rules, has, kept [7]int) []string {
	var pairs []int
	for face, n := range has {
		if n == 2 {
			pairs = append(pairs, face)
		}
	}
	if len(pairs) == 2 {
		low := kept[pairs[0]] == 2
		high := kept[pairs[1]] == 2
		switch {
		case low && high:
			return []string{"both pairs"}
		case (low || high) && rules.HasPoints():
			return []string{"one of the pairs"}
		case low:
			return []string{"the lower pair"}
		case high:
			return []string{"the higher pair"}
		}
	}
	var groups []string
	for face, n := range kept {
		switch {
		case n < 2:
		case n < has[face]:
			groups = append(groups, numberWords[n]+" of the "+numberWords[has[face]]+" alike")
		case n == 2:
			groups = append(groups, "the pair")
		default:
			groups = append(groups, "the "+numberWords[n]+" of a kind")
		}
	}
	slices.Sort(groups)
	return groups
}

// describeSingles names ascending faces of which one die each is kept.
func describeSingles(has [7]int, faces []int) string {
	lowest := faces[0]
	span := faces[len(faces)-1] - lowest + 1
	switch {
	case len(faces) == 1 && highest(has[lowest+1:]) == 0:
		return "the highest die"
	case len(faces) == 1:
		return "one lower die"
	case len(faces) == 4 && span == 4 && lowest == 2:
		return "four in a row, open at both ends"
	case len(faces) == 4 && span == 4:
		return "four in a row, open at one end"
	case len(faces) == 4 && span == 5:
		return "a straight with a gap"
	case len(faces) == 3 && span == 3:
		return "three in a row"
	}
	return numberWords[len(faces)] + " unmatched dice"
}
