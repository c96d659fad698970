package solver

import (
	"math"

	"github.com/dicearena/dicearena/internal/game/hand"
)

// An Outcome is what each seat makes of a match.
type Outcome [hand.MaxPlayers]Result

// A Result is what one seat makes of a match.
type Result struct {
	// Win and Forfeit are chances. A solitaire is won unless it is forfeited.
	Win, Forfeit float64
	// Points is the mean total in Pointy, in which a forfeit has none.
	Points float64
}

// CanEvaluate reports whether [Evaluate] takes the rules. Pointy for three or more has too many scores.
func CanEvaluate(rules hand.Rules) bool { return !rules.HasPoints() || rules.Players() <= 2 }

// Evaluate gives the exact outcome of a match between profiles, one for each seat.
//
// At a table of three or more a policy is taken to heed only the best hand so far, and must not fail.
func Evaluate(seats ...*Profile) Outcome {
	rules := rulesOf(seats)
	switch {
	case len(seats) == 1:
		return evaluateSolitaire(seats[0])
	case len(seats) > 2:
		return evaluateMany(seats)
	case rules.HasPoints():
		return evaluatePointy(seats[0], seats[1], nil)
	}
	return evaluatePoker(seats[0], seats[1])
}

func rulesOf(seats []*Profile) hand.Rules {
	rules := seats[0].rules
	if len(seats) != rules.Players() || !CanEvaluate(rules) {
		panic("solver: cannot evaluate these seats under " + rules.String())
	}
	return rules
}

// Meet gives what each of two profiles makes of a match, over both seats.
func Meet(a, b *Profile) [2]Result {
	aFirst := Evaluate(a, b)
	bFirst := Evaluate(b, a)
	results := [2]Result{mean(aFirst[0], bFirst[1]), mean(aFirst[1], bFirst[0])}
	// Without the rounding errors, equal profiles are exactly even.
	total := results[0].Win + results[1].Win
	results[0].Win /= total
	results[1].Win /= total
	return results
}

func mean(a, b Result) Result {
	return Result{Win: (a.Win + b.Win) / 2, Forfeit: (a.Forfeit + b.Forfeit) / 2, Points: (a.Points + b.Points) / 2}
}

func evaluateSolitaire(p *Profile) (o Outcome) {
	course := Opening().Follow(p.policy)
	rounds := float64(p.rules.Rounds())
	survives := max(1-course.Fails, 0)
	var points float64
	for earned, chance := range scoringOf(p.rules, course).points {
		points += float64(earned) * chance
	}
	o[0].Win = math.Pow(survives, rounds)
	o[0].Forfeit = 1 - o[0].Win
	// A turn's points count if no other turn fails.
	o[0].Points = rounds * points * math.Pow(survives, rounds-1)
	return o
}
