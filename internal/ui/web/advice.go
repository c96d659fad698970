package web

import (
	"github.com/dicearena/dicearena/internal/play"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

const (
	holdsHinted = 3
	costsListed = 5

	notSolved = "Only games for one or two players are solved, so this one has no hints and no hold is judged."
)

// measure says what the worth of a [play.Choice] is.
func measure(rules sdk.Rules) string {
	if rules.Players() == 1 {
		return play.Aim(rules)
	}
	return "chance " + play.Aim(rules)
}

// A hint is the best holds of a position.
type hint struct {
	Measure string
	Holds   []hintedHold
}

type hintedHold struct {
	Keep  []int
	Worth string
}

func newHint(v sdk.View) *hint {
	h := &hint{Measure: measure(v.Rules)}
	for _, c := range play.Choices(v)[:holdsHinted] {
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
		found, lines[i].Cost = append(found, c), &c
	}
	return found
}

func costliest(all []cost) []cost { return all[:min(len(all), costsListed)] }
