package web

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dicearena/dicearena/internal/game"
	"github.com/dicearena/dicearena/internal/hand"
	"github.com/dicearena/dicearena/internal/report"
	"github.com/dicearena/dicearena/internal/sdkview"
	"github.com/dicearena/dicearena/internal/solver"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

const (
	holdsHinted = 3
	costsListed = 5
	// A hold is costly from this chance of the match, or these points in solitaire.
	costlyChance = 0.001
	costlyPoints = 0.02

	notSolved = "Tables of three or more are not solved, so no hold is judged."
)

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
	compact := sdkview.Compact(&v)
	h, worth := &hint{Measure: "The chance to take the round, with perfect play"}, report.Percent
	switch players := v.Rules.Players(); {
	case v.Rules.Pointy() && players == 2:
		h.Measure = "The chance to win the match, with perfect play"
	case v.Rules.Pointy():
		h.Measure, worth = "The turn's points on average", func(points float64) string { return fmt.Sprintf("%.2f", points) }
	case players > 2:
		h.Measure = "An estimate of the chance to take the round: this table is not solved"
	}
	for _, best := range solver.For(hand.Rules(v.Rules)).Holds(&compact)[:holdsHinted] {
		h.Holds = append(h.Holds, hintedHold{v.Dice.Kept(hand.Unmask(best.Hold)), worth(best.Worth)})
	}
	return h
}

// A cost is what one hold gave away against perfect play.
type cost struct {
	game.Entry
	Index      int // of its line in the log
	Keep, Best []int
	RollsLeft  int
	Loss       float64
	// Amount is the loss in a few characters, and Of completes it.
	Amount, Of string
}

// costs finds the costly holds of a solved game, and marks their lines.
func costs(m *referee.Match, lines []line) []cost {
	solution, alone := solver.For(hand.Rules(m.Rules())), m.Rules().Players() == 1
	var views []sdk.View
	for _, round := range m.Rounds() {
		for _, turn := range round.Turns {
			for _, step := range turn.Steps {
				if step.Held {
					views = append(views, step.View)
				}
			}
		}
	}
	var found []cost
	for i, l := range lines {
		if l.Kind != game.Hold {
			continue
		}
		v := sdkview.Compact(&views[0])
		c := cost{
			Entry: l.Entry, Index: i, Keep: l.Dice.Kept(l.Hold), Best: l.Dice.Kept(hand.Unmask(solution.Best(&v))),
			RollsLeft: views[0].RollsLeft, Loss: solution.Loss(&v, hand.Mask((*[5]bool)(&l.Hold))),
		}
		views = views[1:]
		switch {
		case alone && c.Loss >= costlyPoints:
			c.Amount, c.Of = fmt.Sprintf("%.2f", c.Loss), "points on average"
		case !alone && c.Loss >= costlyChance:
			c.Amount, c.Of = report.Percent(c.Loss), "chance to win the match"
		default:
			continue
		}
		found, lines[i].Cost = append(found, c), &c
	}
	return found
}

func costliest(all []cost) []cost {
	slices.SortStableFunc(all, func(a, b cost) int { return cmp.Compare(b.Loss, a.Loss) })
	return all[:min(len(all), costsListed)]
}
