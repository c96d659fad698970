package play

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/solver"
	"github.com/dicearena/dicearena/internal/sdkview"
	"github.com/dicearena/dicearena/internal/text"
	"github.com/dicearena/dicearena/referee"
	"github.com/dicearena/dicearena/sdk"
)

// Estimated explains the hints and mistakes of rules that are not [Solved].
const Estimated = "With three players or more perfect play is not known, so hints and costs are estimates: they look at this round alone."

// Solved reports whether perfect play is known. Otherwise hints and mistakes are a heuristic's.
func Solved(rules sdk.Rules) bool { return rules.Players() <= 2 }

// ToBeat gives the best hand of the round so far, in a game where a turn has to beat it.
func ToBeat(v sdk.View) (sdk.Hand, bool) {
	target, ok := v.ToBeat()
	return target, ok && hand.Rules(v.Rules).HasHandToBeat()
}

// A Choice is a hold, and what perfect play makes of it: in Dice Poker the
// chance to take the round, in Pointy for two to win the match, and in other
// games of Pointy the turn's mean points.
type Choice struct {
	Hold  sdk.Hold
	Worth float64
}

// Choices ranks the holds of a view, best first. It is nil if no roll is left.
func Choices(v sdk.View) []Choice {
	if v.RollsLeft == 0 {
		return nil
	}
	compact := sdkview.Compact(&v)
	var choices []Choice
	for _, h := range solver.For(hand.Rules(v.Rules)).Holds(&compact) {
		choices = append(choices, Choice{hand.Unmask(h.Hold), h.Worth})
	}
	return choices
}

// Text describes a choice in its view, as in "keep 5 5: 44.1% to take the round".
func (c Choice) Text(v sdk.View, faces Faces) string {
	return action(v.Dice, c.Hold, faces) + ": " + Figure(v.Rules, c.Worth) + " " + Aim(v.Rules)
}

// A Mistake is a hold that perfect play would not have made.
type Mistake struct {
	View         sdk.View // which says whose, and when
	Chosen, Best Choice
}

// Loss is the worth that the hold gave away.
func (m Mistake) Loss() float64 { return m.Best.Worth - m.Chosen.Worth }

// Text says what was held, what was best, and what each was worth.
func (m Mistake) Text(faces Faces) string {
	v := m.View
	text := fmt.Sprintf("Round %d, roll %d, %s", v.Round, v.RollsUsed, faces.Dice(v.Dice[:]))
	if target, ok := ToBeat(v); ok {
		dice := target.Dice()
		text += " against " + faces.Dice(dice[:])
	}
	return fmt.Sprintf("%s: %s (%s %s), not %s (%s)", text,
		action(v.Dice, m.Best.Hold, faces), Figure(v.Rules, m.Best.Worth), Aim(v.Rules),
		action(v.Dice, m.Chosen.Hold, faces), Figure(v.Rules, m.Chosen.Worth))
}

// leastLoss is the smallest that shows in a figure as it is printed.
const leastLoss = 0.001

// Mistakes lists those of every seat, the costliest first.
func Mistakes(m *referee.Match) []Mistake {
	var mistakes []Mistake
	for _, round := range m.Rounds() {
		for _, turn := range round.Turns {
			for _, step := range turn.Steps {
				if mistake, ok := judge(step); ok {
					mistakes = append(mistakes, mistake)
				}
			}
		}
	}
	slices.SortStableFunc(mistakes, func(a, b Mistake) int { return cmp.Compare(b.Loss(), a.Loss()) })
	return mistakes
}

func judge(step referee.Step) (Mistake, bool) {
	if !step.Held {
		return Mistake{}, false
	}
	choices := Choices(step.View)
	kept := step.Dice.Kept(step.Hold)
	for _, c := range choices {
		if slices.Equal(step.Dice.Kept(c.Hold), kept) {
			m := Mistake{step.View, Choice{step.Hold, c.Worth}, choices[0]}
			return m, m.Loss() >= leastLoss
		}
	}
	return Mistake{}, false
}

func action(dice sdk.Dice, hold sdk.Hold, faces Faces) string {
	switch hold {
	case sdk.Stand():
		return "stand"
	case sdk.Hold{}:
		return "roll all five"
	}
	return "keep " + faces.Dice(dice.Kept(hold))
}

// Figure prints the worth of a [Choice], or a difference of two.
func Figure(rules sdk.Rules, value float64) string {
	if hand.Rules(rules).Aim() == hand.MostPoints {
		return fmt.Sprintf("%.3f", value)
	}
	return text.Percent(value)
}

// Aim says what such a figure measures, and whether it is an estimate.
func Aim(rules sdk.Rules) string {
	aim := [...]string{hand.TakeRound: "to take the round", hand.WinMatch: "to win the match", hand.MostPoints: "points on average"}[hand.Rules(rules).Aim()]
	if !Solved(rules) {
		aim += ", by estimate"
	}
	return aim
}
