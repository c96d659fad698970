package play

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

// A Verdict says how a round or a match ended, and why. Any part but the
// headline may be empty.
type Verdict struct {
	Headline string // such as "Ann won the round"
	Why      string // such as "sixes beat ones", to follow a colon
	Pot      string // a sentence on who takes it
	Totals   string // a sentence with everybody's score or chips
}

// String gives the verdict as whole sentences.
func (v Verdict) String() string {
	if v.Headline == "" {
		return ""
	}
	if v.Why != "" {
		v.Headline += ": " + v.Why
	}
	sentences := []string{v.Headline + ".", v.Pot, v.Totals}
	sentences = slices.DeleteFunc(sentences, func(s string) bool { return s == "" })
	return strings.Join(sentences, " ")
}

// Outcome says how a round ended. It is the zero verdict for one that is in
// play, or that a forfeit cut short.
func Outcome(m *referee.Match, round int, names []string, faces Faces) Verdict {
	r := m.Rounds()[round-1]
	if r.Scores == nil || round == len(m.Rounds()) && cutShort(m) {
		return Verdict{}
	}
	turns := slices.DeleteFunc(slices.Clone(r.Turns), func(t referee.Turn) bool { return t.Forfeited })
	var v Verdict
	switch {
	case r.RollOff:
		v = rollOffVerdict(turns, names, faces)
	case hand.Rules(m.Rules()).HasPoints():
		v = pointsVerdict(turns, r.Scores, names)
	default:
		v = handsVerdict(m.Rules(), turns, names, faces)
		v.Totals = "Score: " + byName(names, "%d", r.Scores) + "."
	}
	v.Pot = potSentence(m, round, names)
	return v
}

func rollOffVerdict(turns []referee.Turn, names []string, faces Faces) Verdict {
	slices.SortStableFunc(turns, func(a, b referee.Turn) int { return cmp.Compare(b.Die, a.Die) })
	if turns[0].Die == turns[1].Die {
		return Verdict{Headline: "The highest dice are equal, and roll again"}
	}
	return Verdict{Headline: names[turns[0].Seat] + " won the roll-off", Why: faces.one(turns[0].Die) + " beats " + faces.one(turns[1].Die)}
}

func pointsVerdict(turns []referee.Turn, totals []int, names []string) Verdict {
	if len(names) == 1 {
		return Verdict{Headline: text.Plural(turns[0].Hand.Points(), "point") + " this round", Totals: fmt.Sprintf("Total: %d.", totals[0])}
	}
	var players []string
	var earned []int
	for _, t := range turns {
		players = append(players, names[t.Seat])
		earned = append(earned, t.Hand.Points())
	}
	return Verdict{Headline: "Points this round: " + byName(players, "%d", earned), Totals: "Totals: " + byName(names, "%d", totals) + "."}
}

// handsVerdict compares the round's best hand with the next best.
func handsVerdict(rules sdk.Rules, turns []referee.Turn, names []string, faces Faces) Verdict {
	slices.SortStableFunc(turns, func(a, b referee.Turn) int { return cmp.Compare(b.Hand.Strength(), a.Hand.Strength()) })
	best := turns[0]
	next := turns[1]
	why := whyBetter(rules, best.Hand.Dice(), next.Hand.Dice(), faces)
	if best.Hand.Beats(next.Hand) {
		return Verdict{Headline: names[best.Seat] + " won the round", Why: cmp.Or(why, "equal hands; "+names[best.Seat]+" used fewer rolls")}
	}
	why = "equal hands"
	if len(turns) > 2 {
		var level []string
		for _, t := range turns {
			if !best.Hand.Beats(t.Hand) {
				level = append(level, names[t.Seat])
			}
		}
		why += " for " + text.Series(level, "and")
	}
	if hand.Rules(rules).Has(hand.FewerRolls) {
		why += ", in as many rolls"
	}
	if best.Hand.Category() == sdk.HighCard && hand.Rules(rules).Has(hand.DeadBusts) {
		why += ", since all busts are equal"
	}
	return Verdict{Headline: "A draw", Why: why}
}

// whyBetter is empty if the dice make equal hands.
func whyBetter(rules sdk.Rules, better, worse sdk.Dice, faces Faces) string {
	a, _ := hand.Of((*[5]int)(&better))
	b, _ := hand.Of((*[5]int)(&worse))
	category := rules.Rank(better).Category()
	ground, high, low := hand.Rules(rules).Difference(a, b)
	switch ground {
	case hand.ByCategory:
		return categoryName(category) + " beats " + categoryName(rules.Rank(worse).Category())
	case hand.ByRun:
		runs := [...]string{hand.ShortRun: "four in a row", hand.WrappedRun: "a straight that wraps around", hand.NaturalRun: "five in a row"}
		return runs[high] + " beats " + runs[low]
	case hand.ByTopOfRun:
		return "a run up to " + faces.one(high) + " beats a run up to " + faces.one(low)
	case hand.ByGroup:
		return faces.many(high) + " beat " + faces.many(low)
	case hand.ByLowerPair:
		equal := "equal top pairs; "
		if category == sdk.FullHouse {
			equal = "equal threes of a kind; "
		}
		return equal + faces.many(high) + " beat " + faces.many(low)
	case hand.BySingle:
		return "the odd dice decide, and " + faces.one(high) + " beats " + faces.one(low)
	}
	return ""
}

// chipsAt gives each seat's chips once it has paid for a round, and the pot.
func chipsAt(m *referee.Match, round int) (chips []int, pot int) {
	chips = make([]int, m.Rules().Players())
	if round > 1 {
		copy(chips, m.Rounds()[round-2].Chips)
	}
	for seat := range chips {
		if !m.Rounds()[round-1].RollOff {
			chips[seat] -= m.Rules().Ante()
		}
		pot -= chips[seat]
	}
	return chips, pot
}

func potSentence(m *referee.Match, round int, names []string) string {
	before, pot := chipsAt(m, round)
	if pot == 0 {
		return ""
	}
	r := m.Rounds()[round-1]
	size := text.Plural(pot, "chip")
	for seat, chips := range r.Chips {
		switch {
		case chips == before[seat]:
		case seat == r.Winner:
			return fmt.Sprintf("%s took the pot of %s.", names[seat], size)
		default:
			return fmt.Sprintf("%s took the pot of %s, as the match's winner.", names[seat], size)
		}
	}
	return "The pot of " + size + " stays."
}

// cutShort reports whether forfeits have left nobody to play against.
func cutShort(m *referee.Match) bool {
	forfeits := 0
	for _, round := range m.Rounds() {
		for _, turn := range round.Turns {
			if turn.Forfeited {
				forfeits++
			}
		}
	}
	return forfeits >= max(1, m.Rules().Players()-1)
}

// Result says how a match that is over ended.
func Result(m *referee.Match, names []string) Verdict {
	var v Verdict
	switch {
	case m.Winner() == referee.Nobody:
		return Verdict{Headline: names[0] + " forfeited, and scored nothing"}
	case len(names) == 1:
		return Verdict{Headline: names[0] + " scored " + text.Plural(m.Scores()[0], "point")}
	case cutShort(m):
		v = Verdict{Headline: names[m.Winner()] + " won the match by forfeit", Pot: potSentence(m, len(m.Rounds()), names)}
	default:
		v.Headline = names[m.Winner()] + " won the match"
	}
	if m.Rules().Ante() > 0 {
		v.Totals = "Chips: " + byName(names, "%+d", m.Chips()) + "."
	}
	return v
}

var endsInNumber = regexp.MustCompile(`\pN\)?$`)

// byName gives each player's figure, as in "Ann 3, Bo 1". Where that would run into
// the number of a name, the figures come first: "3 for Player 1, 1 for Player 2".
func byName(names []string, verb string, values []int) string {
	numbered := slices.ContainsFunc(names, endsInNumber.MatchString)
	parts := make([]string, len(names))
	for seat, name := range names {
		figure := fmt.Sprintf(verb, values[seat])
		parts[seat] = name + " " + figure
		if numbered {
			parts[seat] = figure + " for " + name
		}
	}
	return strings.Join(parts, ", ")
}
