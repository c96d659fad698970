package web

import (
	"slices"
	"sync"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

const (
	holdsHinted = 3
	costsListed = 5
)

// measure says what the worth of a [play.Choice] is.
func measure(rules sdk.Rules) string {
	if hand.Rules(rules).Aim() == hand.MostPoints {
		return play.Aim(rules)
	}
	return "chance " + play.Aim(rules)
}

// estimated is a note for rules whose hints and costs are not exact.
func estimated(rules sdk.Rules) string {
	if play.Solved(rules) {
		return ""
	}
	return play.Estimated
}

// mostSolved bounds the sets of rules that visitors can have solved in this
// process, where a solution stays for good.
const mostSolved = 128

// solvedRules are the rules that the solver has been asked about for visitors.
type solvedRules struct {
	mu    sync.Mutex
	rules []sdk.Rules
}

// admit reports whether the solver may be asked about these rules.
func (s *solvedRules) admit(rules sdk.Rules) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.rules) < mostSolved && !slices.Contains(s.rules, rules) {
		s.rules = append(s.rules, rules)
	}
	return slices.Contains(s.rules, rules)
}

// whyNot says why holds are not judged under these rules, or is empty if they are.
func (s *solvedRules) whyNot(rules sdk.Rules) string {
	if !s.admit(rules) {
		return "This server has solved as many different sets of rules as it keeps."
	}
	return ""
}

// A hint is the best holds of a position, or why it names none.
type hint struct {
	Measure string
	Holds   []hintedHold
	WhyNone string
	// Set means that the best hold replaces the visitor's, which only an exact one does.
	Set bool
}

type hintedHold struct {
	Keep  []int
	Worth string
}

func (s *server) hint(v sdk.View) *hint {
	h := &hint{Measure: measure(v.Rules), WhyNone: s.solved.whyNot(v.Rules)}
	if h.WhyNone != "" {
		return h
	}
	choices := play.Choices(v)
	h.WhyNone = play.Settled(v, choices)
	if h.WhyNone != "" {
		return h
	}
	h.Set = play.Solved(v.Rules)
	for _, c := range choices[:holdsHinted] {
		h.Holds = append(h.Holds, hintedHold{v.Dice.Kept(c.Hold), play.Figure(v.Rules, c.Worth)})
	}
	return h
}

// A cost is what one hold gave away against perfect play.
type cost struct {
	play.Entry
	Index           int // of its line in the log
	Keep, Best      []int
	ToBeat          []int // in Dice Poker, once a rival has played
	RollsLeft       int
	Amount, Measure string
}

// costs gives a match's mistakes, the costliest first, and marks their lines.
func costs(m *referee.Match, lines []line) []cost {
	type turn struct{ round, seat int }
	holds := map[turn][]int{}
	for _, l := range lines {
		if l.Kind == play.Hold {
			holds[turn{l.Round, l.Seat}] = append(holds[turn{l.Round, l.Seat}], l.Index)
		}
	}
	var found []cost
	for _, mistake := range play.Mistakes(m) {
		v := mistake.View
		i := holds[turn{v.Round, v.Seat}][v.RollsUsed-1]
		c := cost{
			Entry: lines[i].Entry, Index: i, Keep: v.Dice.Kept(mistake.Chosen.Hold), Best: v.Dice.Kept(mistake.Best.Hold),
			RollsLeft: v.RollsLeft, Amount: play.Figure(v.Rules, mistake.Loss()), Measure: measure(v.Rules),
		}
		if target, ok := play.ToBeat(v); ok {
			c.ToBeat = target.Dice().Kept(sdk.Stand())
		}
		found = append(found, c)
		lines[i].Cost = &c
	}
	return found
}

func costliest(all []cost) []cost { return all[:min(len(all), costsListed)] }
